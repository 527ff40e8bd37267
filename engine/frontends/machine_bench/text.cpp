// A document as aligned text, and as CSV.
#include <map>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "machine_bench/document.hpp"

namespace sievekit::cli {

using namespace detail;

namespace {

std::string aligned(const Table& table) {
  std::vector<std::string> lines(table.rows.size() + 1);
  for (size_t column = 0; column < table.columns.size(); ++column) {
    const Field& field = table.columns[column];
    if (field.title.empty()) continue;
    std::vector<std::string> cells{field.title};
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

// A spreadsheet would take text that starts with one of these for a formula.
std::string csv_cell(const Value& value) {
  if (const auto* number = std::get_if<double>(&value)) return formatted("{:.6g}", *number);
  const auto* text = std::get_if<std::string>(&value);
  if (text == nullptr) return shown(value);
  const std::string plain = printable(*text);
  std::string cell = trim(plain).find_first_of("=+-@") == 0 ? "\"'" : "\"";
  for (const char c : plain) cell.append(c == '"' ? 2 : 1, c);
  return cell + '"';
}

}  // namespace

std::string shown(const Value& value, Field::Style style) {
  if (const auto* text = std::get_if<std::string>(&value)) return *text;
  if (const auto* truth = std::get_if<bool>(&value)) return *truth ? "true" : "false";
  if (const auto* count = std::get_if<u64>(&value))
    return style != Field::bytes ? std::to_string(*count) : *count == 0 ? "unknown" : size_text(*count);
  const auto* number = std::get_if<double>(&value);
  if (number == nullptr) return {};
  if (style == Field::percent) return formatted("{:.1f}%", 100 * *number);
  return formatted("{:.{}f}", *number,
                   *number < 0.1   ? 4
                   : *number < 1   ? 3
                   : *number < 10  ? 2
                   : *number < 100 ? 1
                                   : 0);
}

std::string brief(double number) {
  const std::string text = formatted("{:.{}g}", number, number < 1e4 ? 4 : 3);
  const size_t e = text.find("e+");
  return e == std::string::npos ? text : formatted("{}e{}", text.substr(0, e), std::stoi(text.substr(e + 2)));
}

std::string as_summary(const Document& document) {
  std::vector<std::string> lines;
  for (const std::string& line : document.summary) lines.push_back(printable(line));
  return joined(lines, "\n");
}

std::string as_text(const Document& document) {
  std::string text = formatted("{}\n\n{}\n", document.title, as_summary(document));
  for (const auto& [field, value] : document.facts) {
    if (field.title.empty()) continue;
    text += formatted("\n{:14}{}", field.title, printable(shown(value, field.style)));
  }
  for (const Table& table : document.tables) text += aligned(table);
  if (!document.notes.empty()) text += "\n";
  for (const std::string& note : document.notes) {
    if (std::ranges::count(document.summary, note) == 0) text += "\n" + printable(note);
  }
  return text;
}

// One sheet: every table's columns, and then the facts, so that the rows of many runs can be joined.
std::string as_csv(const Document& document) {
  std::vector<std::string> keys{"table"};
  const auto add_key = [&](const Field& field, const Value& value) {
    if (!std::holds_alternative<std::vector<double>>(value) && std::ranges::count(keys, field.key) == 0)
      keys.emplace_back(field.key);
  };
  for (const Table& table : document.tables) {
    for (size_t i = 0; i < table.columns.size(); ++i) add_key(table.columns[i], table.rows.front()[i]);
  }
  for (const auto& [field, value] : document.facts) add_key(field, value);

  std::string text = joined(keys, ",");
  for (const Table& table : document.tables) {
    for (const auto& row : table.rows) {
      std::map<std::string, Value> cells{{"table", table.key}};
      for (size_t i = 0; i < row.size(); ++i) cells.emplace(table.columns[i].key, row[i]);
      for (const auto& [field, value] : document.facts) cells.emplace(field.key, value);
      for (const std::string& key : keys) text += (key == keys.front() ? "\n" : ",") + csv_cell(cells[key]);
    }
  }
  return text;
}

}  // namespace sievekit::cli
