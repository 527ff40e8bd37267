// The results of a command that the library does not encode itself: lines of text, or JSON objects.
#pragma once

#include <concepts>

#include "base/formatted.hpp"
#include "cli/call.hpp"
#include "io/output/sink.hpp"

namespace sievekit::cli {

// One JSON object on one line. Numbers that can pass 2^53 go in as decimal strings.
class JsonLine {
 public:
  JsonLine& text(std::string_view key, std::string_view value);
  JsonLine& big(std::string_view key, detail::i128 value) { return text(key, to_string(value)); }
  JsonLine& small(std::string_view key, u64 value) { return raw(key, std::to_string(value)); }
  JsonLine& truth(std::string_view key, bool value) { return raw(key, value ? "true" : "false"); }
  JsonLine& bigs(std::string_view key, std::span<const u64> values);
  JsonLine& texts(std::string_view key, std::span<const std::string> values);
  JsonLine& raw(std::string_view key, std::string_view json);

  [[nodiscard]] std::string str() const { return formatted("{{{}}}", fields_); }

 private:
  std::string fields_;
};

using Formats = std::initializer_list<detail::Format>;

inline constexpr Formats kReportFormats{detail::Format::text, detail::Format::json, detail::Format::jsonl};
inline constexpr Formats kRowFormats{detail::Format::text, detail::Format::csv, detail::Format::json,
                                     detail::Format::jsonl};

// As one JSON document, a single result is an object, and any number of rows are an array.
enum class Results { one, rows };

class Report {
 public:
  // Opens the output at once, so that a file in the way is refused before the work. A dry run writes nothing.
  explicit Report(const Call& call, Results results = Results::one, Formats formats = kReportFormats)
      : Report(call, call.output(), results, formats) {}
  Report(const Call& call, Output output, Results results, Formats formats);
  Report(const Report&) = delete;
  Report& operator=(const Report&) = delete;
  ~Report();

  [[nodiscard]] detail::Format format() const { return format_; }
  [[nodiscard]] char separator() const { return format_ == detail::Format::csv ? ',' : ' '; }
  [[nodiscard]] bool is_json() const { return detail::is_json(format_); }

  void line(std::string_view text);

  // The text or the object, as the format has it.
  template <class MakeJson>
  void line(std::string_view text, const MakeJson& make_json) {
    is_json() ? line(make_json(JsonLine()).str()) : line(text);
  }

  // The same options, with which lines that come seldom are shown as they come.
  Options flushing(Options options) {
    options.progress = [this, inner = options.progress](const Progress& progress) {
      flush();
      inner(progress);
    };
    return options;
  }

  void flush();
  void finish();

 private:
  detail::Format format_;
  std::unique_ptr<detail::Sink> sink_;
  std::string buffer_;
};

// Prints the one number that `compute` returns, under `key` in JSON.
template <std::invocable Compute>
void report_number(const Call& call, std::string_view key, const Compute& compute) {
  Report report(call);
  const auto value = static_cast<detail::i128>(compute());
  report.line(to_string(value), [&](JsonLine json) { return json.big(key, value); });
  report.finish();
}

// The numbers with a space before each.
std::string spaced(std::span<const u64> numbers);

}  // namespace sievekit::cli
