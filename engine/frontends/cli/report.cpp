#include "cli/report.hpp"

#include "io/file.hpp"

namespace sievekit::cli {

using namespace detail;

std::string json_text(const Json& json) {
  constexpr int kNoIndent = -1;
  constexpr bool kEscapesBeyondAscii = true;
  return json.dump(kNoIndent, ' ', kEscapesBeyondAscii, Json::error_handler_t::replace);
}

std::vector<std::string> digits(std::span<const u64> numbers) {
  std::vector<std::string> words;
  for (const u64 number : numbers) words.push_back(digits(number));
  return words;
}

Json number_or_digits(u64 number) {
  constexpr u64 kFirstUnsafe = u64{1} << 53;
  return number < kFirstUnsafe ? Json(number) : Json(digits(number));
}

Report::Report(Output output, Results results, Formats formats) {
  // A report is never left half done, so all that --resume can do is to check a finished one.
  const bool is_finished = status_of(output.path) && !is_written_in_place(output.path);
  output.resume = output.resume && !output.force && is_finished;
  format_ = choose_format(output, formats, "this result");
  if (format_ == Format::json && results == Results::one) format_ = Format::jsonl;  // one line is a document
  sink_ = Sink::open(output, {.format = format_, .job = "a report", .estimate = 0, .resumable = false});
}

Report::~Report() {
  if (sink_) sink_->abandon();
}

void Report::write(std::string_view bytes) {
  constexpr size_t kMaxWaitingBytes = 64 * kKiB;
  buffer_ += bytes;
  if (buffer_.size() >= kMaxWaitingBytes) flush();
}

void Report::line(std::string_view text) {
  buffer_ += text;
  write("\n");
}

void Report::line(std::string_view text, FunctionRef<Json()> make_json) {
  is_json() ? line(json_text(make_json())) : line(text);
}

void Report::row(const NumberRows& encoder, std::initializer_list<WideSum> numbers) {
  row_.clear();
  encoder.append(row_, 0, numbers);
  write(view(row_));
}

void Report::flush() {
  if (!buffer_.empty()) sink_->write({buffer_, 0, 0, 0});
  buffer_.clear();
}

void Report::finish() {
  flush();
  const std::unique_ptr<Sink> sink =
      std::move(sink_);  // if only its naming fails, the result stays as .partial
  sink->finish({});
}

}  // namespace sievekit::cli
