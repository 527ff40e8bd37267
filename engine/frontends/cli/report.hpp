// The results of a command that the library does not encode itself: lines of text, or JSON objects.
#pragma once

#include <nlohmann/json.hpp>

#include "base/function_ref.hpp"
#include "cli/call.hpp"
#include "io/output/sink.hpp"
#include "io/rows/number_rows.hpp"

namespace sievekit::cli {

using Json = nlohmann::ordered_json;

// On one line.
std::string json_text(const Json& json);

// A number that can pass 2^53 goes into JSON as a string of digits, since many readers would round it.
template <class Integer>
std::string digits(Integer number) requires std::is_convertible_v<Integer, u128> {
  return formatted("{}", number);
}
std::vector<std::string> digits(std::span<const u64> numbers);

// For a field that is nearly always small: a number if that is safe, and otherwise digits.
Json number_or_digits(u64 number);

using Formats = std::initializer_list<detail::Format>;
inline constexpr Formats kReportFormats{detail::Format::text, detail::Format::json, detail::Format::jsonl};
inline constexpr Formats kRowFormats{detail::Format::text, detail::Format::csv, detail::Format::json,
                                     detail::Format::jsonl, detail::Format::npy};

// As one JSON document, a single result is an object, and any number of rows are an array.
enum class Results { one, rows };

class Report {
 public:
  // Opens the output at once, so that a file in the way is refused before the work.
  explicit Report(const Call& call, Results results = Results::one, Formats formats = kReportFormats)
      : Report(call.output(), results, formats) {}
  Report(Output output, Results results, Formats formats);
  Report(const Report&) = delete;
  Report& operator=(const Report&) = delete;
  ~Report();

  [[nodiscard]] detail::Format format() const { return format_; }
  [[nodiscard]] bool is_json() const { return detail::is_json(format_); }

  void write(std::string_view bytes);
  void line(std::string_view text);
  void row(const detail::NumberRows& encoder, std::initializer_list<WideSum> numbers);
  // The text or the object, as the format has it.
  void line(std::string_view text, detail::FunctionRef<Json()> make_json);

  void flush();
  void finish();

 private:
  detail::Format format_;
  std::unique_ptr<detail::Sink> sink_;
  std::string buffer_;
  detail::Bytes row_;
};

}  // namespace sievekit::cli
