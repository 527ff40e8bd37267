#include "cli/report.hpp"

#include "base/formatted.hpp"
#include "io/file.hpp"
#include "io/output/sink.hpp"

namespace sievekit::cli {

using namespace detail;

namespace {

std::string json_string(std::string_view text) {
  constexpr std::string_view kHex = "0123456789abcdef";
  std::string json(1, '"');
  for (const char c : text) {
    if (c == '"' || c == '\\') json += '\\';
    if (static_cast<u8>(c) >= ' ') {
      json += c;
    } else {
      json += {'\\', 'u', '0', '0', kHex[c / 16], kHex[c % 16]};
    }
  }
  return json + '"';
}

}  // namespace

JsonLine& JsonLine::raw(std::string_view key, std::string_view json) {
  fields_.append(fields_.empty() ? "" : ",").append(json_string(key)).append(":").append(json);
  return *this;
}

JsonLine& JsonLine::text(std::string_view key, std::string_view value) { return raw(key, json_string(value)); }

JsonLine& JsonLine::texts(std::string_view key, std::span<const std::string> values) {
  std::string list;
  for (const std::string& value : values) list.append(list.empty() ? "" : ",").append(json_string(value));
  return raw(key, formatted("[{}]", list));
}

JsonLine& JsonLine::bigs(std::string_view key, std::span<const u64> values) {
  std::vector<std::string> digits;
  for (const u64 value : values) digits.push_back(std::to_string(value));
  return texts(key, digits);
}

Report::Report(const Call& call, Output output, Results results, Formats formats) {
  output.resume = output.resume && !output.force && detail::status_of(output.path) &&
                  !is_written_in_place(output.path);  // to check it
  format_ = choose_format(output, formats, "this result");
  if (format_ == Format::json && results == Results::one) format_ = Format::jsonl;  // one line is a document
  if (call.is_dry_run()) output = {.writer = [](std::string_view /*bytes*/) {}};
  sink_ = Sink::open(output, {.format = format_, .job = "a report", .estimate = 0, .resumable = false});
}

Report::~Report() {
  if (sink_) sink_->abandon();
}

void Report::line(std::string_view text) {
  buffer_.append(text) += '\n';
  if (buffer_.size() >= 64 * kKiB) flush();
}

void Report::flush() {
  if (!buffer_.empty()) sink_->write({buffer_, 0, 0, 0});
  buffer_.clear();
}

void Report::finish() {
  flush();
  std::exchange(sink_, nullptr)->finish({});  // if only its naming fails, the whole result stays as .partial
}

std::string spaced(std::span<const u64> numbers) {
  std::string text;
  for (const u64 number : numbers) text.append(" ").append(std::to_string(number));
  return text;
}

}  // namespace sievekit::cli
