// A document as aligned text, and as CSV.
#include <cmath>
#include <map>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "io/rows/row_format.hpp"
#include "machine_bench/document.hpp"

namespace sievekit::cli {

using namespace detail;

namespace {

std::string text_of_part(const Table& table) {
  if (table.title.empty()) return "";
  std::vector<std::string> lines(table.rows.size() + 1);
  for (size_t column = 0; column < table.columns.size(); ++column) {
    const Field& field = table.columns[column];
    if (field.title.empty()) continue;
    std::vector<std::string> cells{printable(field.title)};
    for (const auto& row : table.rows) cells.push_back(printable(shown(row[column], field.style)));
    const size_t width = std::ranges::max(cells, {}, &std::string::size).size();
    const bool words = std::holds_alternative<std::string>(table.rows.front()[column]);
    for (size_t line = 0; line < lines.size(); ++line) {
      lines[line] +=
          words ? formatted("  {:<{}}", cells[line], width) : formatted("  {:>{}}", cells[line], width);
    }
  }
  std::string text = "\n\n" + table.title;
  for (const std::string& line : lines) text += "\n" + line.substr(0, line.find_last_not_of(' ') + 1);
  if (!table.legend.empty()) text += "\n";
  for (const std::string& line : table.legend) text += formatted("\n  {}", printable(line));
  return text;
}

std::string text_of_part(const Gallery& gallery) {
  constexpr double kLongestBar = 40;
  std::string text;
  for (const BarChart& chart : gallery.bar_charts) {
    const double most =
        std::max(chart.least_scale, std::ranges::max(chart.bars, {}, &BarChart::Bar::value).value);
    text += "\n\n" + printable(chart.title);
    for (const BarChart::Bar& bar : chart.bars) {
      const std::string stroke(static_cast<size_t>(std::lround(kLongestBar * bar.value / most)), '#');
      text += formatted("\n  {:<{}} {:>7}  {}", stroke, static_cast<size_t>(kLongestBar), shown(bar.value),
                        printable(bar.name));
    }
  }
  return text;
}

std::string csv_cell(const Value& value) {
  if (const auto* number = std::get_if<double>(&value)) return formatted("{:.6g}", *number);
  const auto* text = std::get_if<std::string>(&value);
  if (text == nullptr) return shown(value);
  return quoted_cell(printable(*text));
}

}  // namespace

std::string as_summary(const Document& document) {
  std::vector<std::string> lines;
  for (const std::string& line : document.summary) lines.push_back(printable(line));
  for (const std::string& line : document.harness_lines) lines.push_back(printable(line));
  return joined(lines, "\n");
}

std::string as_text(const Document& document) {
  std::string text = printable(document.title);
  if (!document.summary.empty()) text += formatted("\n\n{}\n", as_summary(document));
  for (const auto& [field, value] : document.facts) {
    if (field.title.empty()) continue;
    text += formatted("\n{:14}{}", field.title, printable(shown(value, field.style)));
  }
  for (const auto& part : document.parts)
    text += std::visit([](const auto& own) { return text_of_part(own); }, part);
  if (!document.notes.empty()) text += "\n";
  for (const std::string& note : document.notes) text += "\n" + printable(note);
  return text;
}

// One sheet: every table's columns, and then the facts, so that the rows of many runs can be joined.
std::string as_csv(const Document& document) {
  std::vector<std::string> keys{"table"};
  const auto add_key = [&](const Field& field, const Value& value) {
    if (!std::holds_alternative<std::vector<double>>(value) && std::ranges::count(keys, field.key) == 0)
      keys.emplace_back(field.key);
  };
  for (const Table* table : document.data_tables()) {
    for (size_t i = 0; i < table->columns.size(); ++i) add_key(table->columns[i], table->rows.front()[i]);
  }
  for (const auto& [field, value] : document.facts) add_key(field, value);

  std::string text = joined(keys, ",");
  for (const Table* table : document.data_tables()) {
    for (const auto& row : table->rows) {
      std::map<std::string, Value> cells{{"table", table->key}};
      for (size_t i = 0; i < row.size(); ++i) cells.emplace(table->columns[i].key, row[i]);
      for (const auto& [field, value] : document.facts) cells.emplace(field.key, value);
      for (const std::string& key : keys) text += (key == keys.front() ? "\n" : ",") + csv_cell(cells[key]);
    }
  }
  return text;
}

}  // namespace sievekit::cli
