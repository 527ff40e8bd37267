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
body { font: 15px/1.45 system-ui, sans-serif; color: #1c2430; background: #fff; max-width: 1840px; margin: 1.5em auto; padding: 0 16px }
h1 { font-size: 1.6em } h1, p, dd, .figures { overflow-wrap: anywhere }
dl { display: grid; grid-template-columns: repeat(auto-fill, minmax(150px, 1fr)); gap: .5em 1em }
dt, .legend, .figures span { color: #5b6675; font-size: 13px } dd { margin: 0 }
.figures { display: flex; flex-wrap: wrap; gap: 12px; margin-bottom: 12px }
.figures div { flex: 1 1 130px; border: 1px solid #dfe4ea; border-radius: 8px; padding: .6em 1em }
.figures b { display: block; font-size: clamp(1.6em, 3.5vw, 3em); line-height: 1.2; color: #2563b0; white-space: nowrap }
.summary { background: #f1f5fa; border-left: 4px solid #2563b0; padding: .5em 1em } .summary p { margin: .2em 0 }
.gallery { display: flex; flex-wrap: wrap; gap: 24px; margin: 24px 0; align-items: flex-start; justify-content: center }
svg { flex: 1 1 420px; min-width: 0; max-width: max(600px, 40vw); height: auto }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .2em .6em; text-align: right; border-bottom: 1px solid #dfe4ea }
.words { text-align: left; overflow-wrap: anywhere; min-width: 5.5em }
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
  page += "<div class=\"figures\">\n";
  for (const auto& [name, value, detail] : document.figures)
    page += formatted("<div>{}{}{}</div>\n", escaped(name), element("b", value), element("span", detail));
  page += "</div>\n";
  std::string summary;
  for (const std::string& line : document.summary) summary += element("p", line) + "\n";
  if (!summary.empty()) page += formatted("<div class=\"summary\">\n{}</div>\n", summary);
  for (const auto& part : document.parts)
    page += std::visit([](const auto& own) { return markup_of_part(own); }, part);
  std::string facts;
  for (const auto& [field, value] : document.facts) {
    if (!field.title.empty())
      facts +=
          formatted("<div>{}{}</div>\n", element("dt", field.title), element("dd", shown(value, field.style)));
  }
  if (!facts.empty()) page += formatted("<h2>The machine</h2>\n<dl>\n{}</dl>\n", facts);
  for (const std::string& note : document.notes) page += element("p", note, "legend") + "\n";
  return page + "</body></html>";
}

}  // namespace sievekit::cli
