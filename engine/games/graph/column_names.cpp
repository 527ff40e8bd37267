#include "games/graph/column_names.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace sievekit::detail::inline games_layer {
namespace {

constexpr std::array<std::string_view, 9> kSourceWords{"from",  "source", "src",    "origin",     "start",
                                                       "begin", "parent", "before", "predecessor"};
constexpr std::array<std::string_view, 11> kTargetWords{
    "to", "target", "tgt", "destination", "dest", "dst", "end", "child", "next", "after", "successor"};

std::vector<std::string_view> cells_in(std::string_view line) {
  line = trim(line);
  const size_t delimiter = line.find_first_of(",;\t");
  std::vector<std::string_view> cells =
      split(line, delimiter != std::string_view::npos ? line[delimiter] : ' ');
  if (delimiter == std::string_view::npos) std::erase(cells, std::string_view());
  return cells;
}

// "ToNode", "to_node" and "To Node" all have the words "to" and "node".
std::vector<std::string> words_in(std::string_view cell) {
  const auto is_lower = [](char c) { return c >= 'a' && c <= 'z'; };
  const auto is_upper = [](char c) { return c >= 'A' && c <= 'Z'; };
  std::string spaced;
  for (const char c : cell) {
    if (is_upper(c) && !spaced.empty() && is_lower(spaced.back())) spaced += ' ';
    spaced += is_lower(c) || is_upper(c) ? c : ' ';
  }
  std::vector<std::string> words;
  for (const std::string_view word : split(spaced, ' ')) words.push_back(lower_case(word));
  return words;
}

}  // namespace

ColumnNames ColumnNames::in(std::string_view line) {
  ColumnNames names;
  for (const std::string_view cell : cells_in(line)) {
    for (const std::string& word : words_in(cell)) {
      if (!names.source && std::ranges::count(kSourceWords, word) != 0) names.source = names.count;
      if (!names.target && std::ranges::count(kTargetWords, word) != 0) names.target = names.count;
    }
    ++names.count;
  }
  return names;
}

size_t count_cells_in(std::string_view line) { return cells_in(line).size(); }

}  // namespace sievekit::detail::inline games_layer
