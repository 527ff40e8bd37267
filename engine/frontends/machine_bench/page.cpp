// A document as one HTML page, which loads nothing and runs nothing.
#include <algorithm>

#include "base/errors.hpp"
#include "machine_bench/document.hpp"

namespace sievekit::cli {

using detail::formatted;

namespace {

constexpr std::string_view kPageHead = R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
body { font: 15px/1.45 system-ui, sans-serif; color: #1c2430; background: #fff; max-width: 980px; margin: 2em auto; padding: 0 1em }
dl { display: grid; grid-template-columns: repeat(auto-fill, minmax(150px, 1fr)); gap: .5em 1em }
dt, .legend { color: #5b6675; font-size: 13px } dd { margin: 0; overflow-wrap: anywhere }
.gallery { display: flex; flex-wrap: wrap; gap: 1em .5em; align-items: flex-start }
.summary p:first-child { font-size: 1.3em; font-weight: 600 }
.summary { overflow-wrap: anywhere; background: #f1f5fa; border-left: 4px solid #2563b0; padding: .1em 1em }
.wide { overflow-x: auto } svg { max-width: 100%; height: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .2em .7em; text-align: right; border-bottom: 1px solid #dfe4ea; white-space: nowrap } .words { text-align: left }
</style>
)";

std::string element(const std::string& name, std::string_view text, const std::string& kind = "") {
  return formatted("<{}{}>{}</{}>", name, kind.empty() ? "" : formatted(" class=\"{}\"", kind), escaped(text),
                   name);
}

std::string table_markup(const Table& table) {
  std::vector<std::string> rows(table.rows.size() + 1);
  for (size_t column = 0; column < table.columns.size(); ++column) {
    const Field& field = table.columns[column];
    if (field.title.empty()) continue;
    const std::string kind = std::holds_alternative<std::string>(table.rows.front()[column]) ? "words" : "";
    rows[0] += element("th", field.title, kind);
    for (size_t row = 0; row < table.rows.size(); ++row)
      rows[row + 1] += element("td", shown(table.rows[row][column], field.style), kind);
  }
  std::string markup = formatted("{}\n<div class=\"wide\"><table>\n", element("h2", table.title));
  for (const std::string& row : rows) markup += formatted("<tr>{}</tr>\n", row);
  markup += "</table></div>\n<p class=\"legend\">";
  for (const std::string& line : table.legend) markup += escaped(line) + "<br>\n";
  return markup + "</p>\n";
}

}  // namespace

std::string escaped(std::string_view text) {
  std::string markup;
  for (const char c : detail::printable(text)) {
    const bool special = std::string_view("&<>\"'").find(c) != std::string_view::npos;
    markup += special ? formatted("&#{};", int{c}) : std::string(1, c);
  }
  return markup;
}

std::string as_page(const Document& document) {
  std::string page = formatted("{}{}</head><body>\n", kPageHead, element("title", document.title));
  page += element("h1", document.title) + "\n<div class=\"summary\">\n";
  for (const std::string& line : document.summary) page += element("p", line) + "\n";
  page += "</div>\n<dl>\n";
  for (const auto& [field, value] : document.facts) {
    if (!field.title.empty())
      page +=
          formatted("<div>{}{}</div>\n", element("dt", field.title), element("dd", shown(value, field.style)));
  }
  page += "</dl>\n";
  for (const std::string& note : document.notes) {
    if (std::ranges::count(document.summary, note) == 0) page += element("p", note, "legend") + "\n";
  }
  for (const auto& [title, caption, charts] : document.galleries) {
    if (charts.empty()) continue;
    page +=
        formatted("{}\n{}\n<div class=\"gallery\">\n", element("h2", title), element("p", caption, "legend"));
    for (const LineChart& chart : charts) page += as_svg(chart);
    page += "</div>\n";
  }
  if (!document.ratios.bars.empty())
    page += formatted("{}\n{}", element("h2", document.ratios.title), as_svg(document.ratios));
  for (const Table& table : document.tables) page += table_markup(table);
  return page + "</body></html>";
}

}  // namespace sievekit::cli
