// The results of a command that the library does not encode itself: lines of text, or JSON objects.
#pragma once

#include <nlohmann/json.hpp>

#include "base/function_ref.hpp"
#include "console/call.hpp"
#include "io/rows/row_writer.hpp"

namespace sievekit::cli {

using Json = nlohmann::ordered_json;

// On one line.
std::string json_text(const Json& json);

template <class Integer>
std::string digits(Integer number) requires std::is_convertible_v<Integer, u128> {
  return formatted("{}", number);
}
std::vector<std::string> digits(std::span<const u64> numbers);

// A number if every reader of JSON gets it exactly, and otherwise a string of its digits. A single result goes
// by its own value, and one of a column by the column's bound.
Json json_number(const WideSum& number);
Json json_number(u128 number, u128 bound);

// As one JSON document, a single result is an object, and any number of rows are an array.
enum class Results { one, rows };

class Report {
 public:
  // Opens the output at once, so that a file in the way is refused before the work. It can be text, JSON, or in
  // one of the `other` formats.
  explicit Report(const Call& call, Results results = Results::one, detail::Formats others = {})
      : Report(call.output(), results, others) {}
  Report(const Output& output, Results results, detail::Formats others = {});

  [[nodiscard]] detail::Format format() const { return writer_.format().format(); }
  [[nodiscard]] bool is_json() const { return detail::is_json(format()); }

  // Part of a single result.
  void write(std::string_view bytes) { writer_.add_text(bytes); }

  void line(std::string_view text) { writer_.add_line(text); }
  // The text or the object, as the format has it.
  void line(std::string_view text, detail::FunctionRef<Json()> make_json);

  void flush() { writer_.flush(); }
  void finish() { writer_.finish(); }

 private:
  detail::RowWriter writer_;
};

}  // namespace sievekit::cli
