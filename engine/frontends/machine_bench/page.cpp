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
body { font: 15px/1.45 system-ui, sans-serif; color: #1c2430; background: #fff; max-width: 1140px; margin: 2em auto; padding: 0 1em }
dl { display: grid; grid-template-columns: repeat(auto-fill, minmax(150px, 1fr)); gap: .5em 1em }
dt, .legend { color: #5b6675; font-size: 13px } dd { margin: 0; overflow-wrap: anywhere }
.gallery { display: flex; flex-wrap: wrap; gap: 1.5em; align-items: flex-start } svg { max-width: 100%; height: auto }
.summary p:first-child { font-size: 1.3em; font-weight: 600 }
.summary { background: #f1f5fa; border-left: 4px solid #2563b0; padding: .1em 1em } p { overflow-wrap: anywhere }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .2em .6em; text-align: right; border-bottom: 1px solid #dfe4ea }
.words { text-align: left } td.words { overflow-wrap: anywhere }
/* In a narrow window each row becomes a card, in which every value stands under its column's title. */
@media (max-width: 860px) {
  table, tbody { display: block } thead, td:empty { display: none }
  tr { display: flex; flex-wrap: wrap; border-bottom: 1px solid #dfe4ea; padding: .3em 0 }
  td { border: 0; text-align: left; padding: .1em 1em .1em 0 }
  td::before { content: attr(data-title); display: block; color: #5b6675; font-size: 12px }
}
</style>
)";

std::string element(const std::string& name, std::string_view text, const std::string& kind = "") {
  return formatted("<{}{}>{}</{}>", name, kind.empty() ? "" : formatted(" class=\"{}\"", kind), escaped(text),
                   name);
}

std::string markup_of_part(const Table& table) {
  if (table.title.empty()) return "";
  std::string titles;
  std::vector<std::string> rows(table.rows.size());
  for (size_t column = 0; column < table.columns.size(); ++column) {
    const Field& field = table.columns[column];
    if (field.title.empty()) continue;
    const std::string kind =
        std::holds_alternative<std::string>(table.rows.front()[column]) ? "words" : "number";
    titles += element("th", field.title, kind);
    for (size_t row = 0; row < rows.size(); ++row) {
      rows[row] += formatted(R"(<td class="{}" data-title="{}">{}</td>)", kind, escaped(field.title),
                             escaped(shown(table.rows[row][column], field.style)));
    }
  }
  std::string markup =
      formatted("{}\n<table><thead><tr>{}</tr></thead><tbody>\n", element("h2", table.title), titles);
  for (const std::string& row : rows) markup += formatted("<tr>{}</tr>\n", row);
  markup += "</tbody></table>\n<p class=\"legend\">";
  for (const std::string& line : table.legend) markup += escaped(line) + "<br>\n";
  return markup + "</p>\n";
}

std::string markup_of_part(const Gallery& gallery) {
  std::string markup = gallery.title.empty() ? "" : element("h2", gallery.title);
  markup += "\n<div class=\"gallery\">\n";
  for (const BarChart& chart : gallery.bar_charts) markup += as_svg(chart);
  for (const LineChart& chart : gallery.line_charts) markup += as_svg(chart);
  return markup + "</div>\n";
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
  page += element("h1", document.title) + "\n";
  std::string summary;
  for (const std::string& line : document.summary) summary += element("p", line) + "\n";
  if (!summary.empty()) page += formatted("<div class=\"summary\">\n{}</div>\n", summary);
  page += "<dl>\n";
  for (const auto& [field, value] : document.facts) {
    if (!field.title.empty())
      page +=
          formatted("<div>{}{}</div>\n", element("dt", field.title), element("dd", shown(value, field.style)));
  }
  page += "</dl>\n";
  for (const auto& part : document.parts)
    page += std::visit([](const auto& own) { return markup_of_part(own); }, part);
  for (const std::string& note : document.notes) page += element("p", note, "legend") + "\n";
  return page + "</body></html>";
}

}  // namespace sievekit::cli
