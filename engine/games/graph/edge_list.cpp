#include "games/graph/edge_list.hpp"

#include "base/errors.hpp"
#include "base/text.hpp"
#include "io/file.hpp"
#include "io/text/text_input.hpp"

namespace sievekit::detail {
namespace {

bool separates_cells(char c) { return is_space(c) || c == ',' || c == ';' || c == '"'; }

void skip_separators(std::string_view& text) {
  while (!text.empty() && separates_cells(text[0])) text.remove_prefix(1);
}

// Whether a header has the column in which a move ends before the one in which it begins.
bool names_target_first(std::string_view header) {
  const auto take_name_among = [&header](std::initializer_list<std::string_view> names) {
    const std::string name = lower_case({header.begin(), std::ranges::find_if(header, separates_cells)});
    header.remove_prefix(name.size());
    skip_separators(header);
    return std::ranges::find(names, name) != names.end();
  };
  return take_name_among({"to", "target", "destination", "dest", "dst"}) &&
         take_name_among({"from", "source", "src"}) && header.empty();
}

std::optional<u64> take_vertex(std::string_view& text) {
  skip_separators(text);
  u64 vertex = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), vertex);
  if (error != std::errc{}) return std::nullopt;
  text.remove_prefix(static_cast<size_t>(end - text.data()));
  skip_separators(text);
  return vertex;
}

std::optional<Edge> edge_in(std::string_view line) {
  const std::optional<u64> from = take_vertex(line);
  if (line.starts_with("->")) line.remove_prefix(2);
  const std::optional<u64> to = take_vertex(line);
  return from && to && line.empty() ? std::optional(Edge{*from, *to}) : std::nullopt;
}

}  // namespace

std::vector<Edge> read_edge_list(Job& job, const std::string& path) {
  const File file(path, OpenMode::read);
  TextInput input(file.descriptor(), path);
  input.forbid_nul();
  std::vector<Edge> edges;
  std::optional<u64> first_title;
  bool is_target_first = false;
  while (input.has_word()) {
    std::string_view line = input.take_until([](char c) { return c == '#'; });
    skip_separators(line);
    if (const std::optional<Edge> edge = edge_in(line)) {
      if (edges.size() == edges.capacity()) {
        job.require(3 * edges.size() * sizeof(Edge), "this graph");  // while the vector doubles
        job.poll();
      }
      edges.push_back(is_target_first ? Edge{edge->to, edge->from} : *edge);
    } else if (!line.empty()) {
      if (!edges.empty() || std::ranges::any_of(line, is_digit))
        input.refuse(formatted(
            "{} is not an edge, which is two whole numbers FROM TO; if it is a remark, put # before it",
            quote(trim(line))));
      first_title = first_title.value_or(input.line());
      is_target_first = is_target_first || names_target_first(line);
    }
    input.skip_comment();
  }
  if (edges.empty() && first_title)
    input.refuse_at(*first_title, "the file has words and no edge; a vertex is a whole number from 0");
  return edges;
}

}  // namespace sievekit::detail
