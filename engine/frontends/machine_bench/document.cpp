#include "machine_bench/document.hpp"

#include <algorithm>
#include <cmath>

#include "base/formatted.hpp"
#include "base/text.hpp"

namespace sievekit::cli {

using namespace detail;

void Document::add(Table table) {
  if (!table.rows.empty()) parts.emplace_back(std::move(table));
}

void Document::add(Gallery gallery) {
  std::erase_if(gallery.bar_charts, [](const BarChart& chart) { return chart.bars.empty(); });
  const auto is_curve = [](const LineChart::Line& line) { return line.points.size() > 1; };
  std::erase_if(gallery.line_charts,
                [&](const LineChart& chart) { return std::ranges::none_of(chart.lines, is_curve); });
  if (!gallery.bar_charts.empty() || !gallery.line_charts.empty()) parts.emplace_back(std::move(gallery));
}

std::vector<const Table*> Document::data_tables() const {
  std::vector<const Table*> tables;
  for (const auto& part : parts) {
    const Table* const table = std::get_if<Table>(&part);
    if (table != nullptr && table->key != nullptr) tables.push_back(table);
  }
  return tables;
}

std::string shown(const Value& value, Field::Style style) {
  if (const auto* text = std::get_if<std::string>(&value)) return *text;
  if (const auto* truth = std::get_if<bool>(&value)) return *truth ? "true" : "false";
  if (const auto* count = std::get_if<u64>(&value))
    return style != Field::bytes ? std::to_string(*count) : *count == 0 ? "unknown" : size_text(*count);
  const auto* number = std::get_if<double>(&value);
  if (number == nullptr) return {};
  if (style == Field::percent) return formatted("{:.1f}%", 100 * *number);
  const double decimals = *number > 0 ? 2 - std::floor(std::log10(*number)) : 0;
  return formatted("{:.{}f}", *number, static_cast<int>(std::clamp(decimals, 0.0, 9.0)));
}

std::string brief(double number) {
  const std::string text = formatted("{:.{}g}", number, number < 1e4 ? 4 : 3);
  const size_t e = text.find("e+");
  return e == std::string::npos ? text : formatted("{}e{}", text.substr(0, e), std::stoi(text.substr(e + 2)));
}

}  // namespace sievekit::cli
