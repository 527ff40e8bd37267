#include "console/report.hpp"

#include "io/file.hpp"

namespace sievekit::cli {

using namespace detail;

namespace {

RowWriter open_report(Output output, Results results, Formats others) {
  // A report is never left half done, so all that --resume can do is to check a finished one.
  const bool is_finished = status_of(output.path) && !is_written_in_place(output.path);
  output.resume = output.resume && !output.force && is_finished;
  Form form = choose_form(output, others, "this result");
  if (form.format == Format::json && results == Results::one)
    form.format = Format::jsonl;  // one line is a document
  return {RowFormat(form, {}), output, {.form = form, .job = "a report", .resumable = false}};
}

}  // namespace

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

Json json_number(const WideSum& number) {
  const auto narrow = static_cast<i64>(number.low);
  const bool is_exact = WideSum(i128{narrow}) == number && narrow != std::numeric_limits<i64>::min() &&
                        static_cast<u64>(std::abs(narrow)) < kFirstInexactInteger;
  return is_exact ? Json(narrow) : Json(to_string(number));
}

Json json_number(u128 number, u128 bound) {
  return bound < kFirstInexactInteger ? json_number(number) : Json(digits(number));
}

Report::Report(const Output& output, Results results, Formats others)
    : writer_(open_report(output, results, others)) {}

void Report::line(std::string_view text, FunctionRef<Json()> make_json) {
  is_json() ? line(json_text(make_json())) : line(text);
}

}  // namespace sievekit::cli
