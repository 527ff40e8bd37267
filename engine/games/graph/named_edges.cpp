#include "games/graph/named_edges.hpp"

#include "base/errors.hpp"
#include "base/text.hpp"

namespace sievekit::detail::inline games_layer {

namespace {

std::vector<std::string_view> split_outside_quotes(std::string_view line, std::string_view separator) {
  std::vector<std::string_view> cells;
  bool is_quoted = false;
  size_t begin = 0;
  for (size_t at = 0; at < line.size(); ++at) {
    is_quoted = is_quoted != (line[at] == '"');
    if (is_quoted || !line.substr(at).starts_with(separator)) continue;
    cells.push_back(trim(line.substr(begin, at - begin)));
    begin = at + separator.size();
  }
  cells.push_back(trim(line.substr(begin)));
  if (separator == " ") std::erase(cells, std::string_view());
  return cells;
}

std::string_view without_last_separators(std::string_view line) {
  line = trim(line);
  while (line.ends_with(';') || line.ends_with(',')) line = trim(line.substr(0, line.size() - 1));
  return line;
}

std::string without_quotes(std::string_view cell) {
  if (cell.size() < 2 || cell.front() != '"' || cell.back() != '"') return std::string(cell);
  std::string text;
  for (size_t at = 1; at + 1 < cell.size(); at += cell[at] == '"' ? 2 : 1) text += cell[at];
  return text;
}

// The columns of a move's start and of its end, if the cells name both.
std::optional<std::pair<size_t, size_t>> named_ends_in(const std::vector<std::string>& cells) {
  const ColumnNames known = ColumnNames::in(joined(cells, ";"));
  if (!known.source || !known.target || known.source == known.target) return std::nullopt;
  if (std::max(*known.source, *known.target) >= cells.size()) return std::nullopt;
  return std::pair(*known.source, *known.target);
}

// The line without what stands in double quotes or in parentheses.
std::string bare_part_of(std::string_view line) {
  std::string bare;
  bool is_quoted = false;
  int depth = 0;
  for (const char c : line) {
    is_quoted = is_quoted != (c == '"');
    if (!is_quoted) depth += (c == '(' ? 1 : 0) - (c == ')' ? 1 : 0);
    if (!is_quoted && depth <= 0) bare += c;
  }
  return bare;
}

// Other programs write graphs with longer arrows, lists of successors, or labels. Read as two names, such a
// line would give vertices that no other line has.
bool has_other_notation(std::string_view line) {
  const std::string bare = bare_part_of(without_last_separators(line));
  const auto has = [](std::string_view text, std::string_view mark) {
    return text.find(mark) != std::string_view::npos;
  };
  for (const std::string_view mark : {"-->", "->>", "<->", ".->", "->|", ": ", ":\t"}) {
    if (has(bare, mark)) return true;
  }
  const std::vector<std::string_view> ends = split_outside_quotes(bare, "->");
  const auto is_at_one_end = [&](std::string_view mark) { return has(ends[0], mark) != has(ends[1], mark); };
  return ends.size() == 2 && std::ranges::any_of(std::array{",", ";", ":", "[", "{"}, is_at_one_end);
}

// Such as 7, -1, 2.0 or 1e+03.
bool looks_like_number(std::string_view cell) {
  return cell.find_first_not_of("0123456789+-.eE") == std::string_view::npos &&
         std::ranges::any_of(cell, is_digit) && cell.find_first_of("eE") != 0 &&
         cell.find_last_of("eE") != cell.size() - 1;
}

}  // namespace

u64 VertexNames::add(const std::string& name) {
  constexpr u64 kBytesBesideText = 112;  // its string, and its node and bucket of the map
  if (const std::optional<u64> known = find(name)) return *known;
  bytes_ += kBytesBesideText + name.size();
  numbers_.emplace(names_.emplace_back(name), numbers_.size());
  return names_.size() - 1;
}

std::optional<u64> VertexNames::find(std::string_view name) const {
  const auto found = numbers_.find(name);
  return found == numbers_.end() ? std::nullopt : std::optional(found->second);
}

std::vector<std::string> named_cells_in(std::string_view line, std::string_view& own_separator) {
  line = without_last_separators(line);
  std::vector<std::string_view> cells;
  if (!own_separator.empty()) cells = split_outside_quotes(line, own_separator);
  for (const std::string_view separator : {"->", "\t", ";", ",", " "}) {
    if (cells.size() >= 2) break;
    cells = split_outside_quotes(line, separator);
    if (cells.size() >= 2 && own_separator.empty() && separator != " ") own_separator = separator;
  }
  std::vector<std::string> names(cells.size());
  std::ranges::transform(cells, names.begin(), without_quotes);
  return names;
}

std::optional<Edge> NamedEdgeReader::take_line(std::string_view line, u64 number) {
  const std::vector<std::string> cells = named_cells_in(line, separator_);
  if (names_.size() == 0 && header_line_ == 0 && take_header(line, cells, number)) return std::nullopt;
  if (title_) refuse_line(title_->first, title_->second);
  if (cells.size() <= std::max(source_, target_) || cells.size() > std::max<size_t>(columns_.size(), 2))
    refuse_line(line, number);
  if (std::ranges::count(line, '"') % 2 != 0)
    input_.refuse_at(number, formatted("{} has a quote that is not closed", quote(trim(line))));
  const bool is_in_table = header_line_ != 0 && separator_ != "->" && !separator_.empty();
  if (!is_in_table && has_other_notation(line)) {
    input_.refuse_at(number,
                     formatted("{} may have another kind of arrow, a label or several successors; write one "
                               "move on each line as FROM -> TO, or put the names in double quotes",
                               quote(trim(line))));
  }
  const u64 known = names_.size();
  const u64 left = vertex_named(cells[std::min(source_, target_)], number);
  const u64 right = vertex_named(cells[std::max(source_, target_)], number);
  watch_for_header(cells, {left, right}, names_.size() == known + 2, number);
  return source_ < target_ ? Edge{left, right} : Edge{right, left};
}

bool NamedEdgeReader::take_header(std::string_view line, const std::vector<std::string>& cells, u64 number) {
  if (header_ == GraphHeader::none) return false;
  if (const auto ends = named_ends_in(cells)) {
    std::tie(source_, target_) = *ends;
  } else if (header_ != GraphHeader::columns) {
    if (cells.size() != 2 && !title_) title_ = {std::string(line), number};
    return title_.has_value();
  }
  title_.reset();
  columns_ = cells;
  header_line_ = number;
  return true;
}

void NamedEdgeReader::watch_for_header(const std::vector<std::string>& cells, Edge edge, bool are_ends_new,
                                       u64 line) {
  const auto is_suspected = [&](u64 vertex) {
    return suspect_ && (vertex == suspect_->edge.from || vertex == suspect_->edge.to);
  };
  if (is_suspected(edge.from) || is_suspected(edge.to)) suspect_.reset();
  if (!suspect_ && are_ends_new && header_ != GraphHeader::none && named_ends_in(cells))
    suspect_ = {edge, line};
}

u64 NamedEdgeReader::vertex_named(const std::string& name, u64 line) {
  if (looks_like_number(name))
    input_.refuse_at(
        line,
        formatted("{} is not an edge's end: the vertices are either all names or all whole numbers from 0",
                  quote(name)));
  const auto is_control = [](char c) { return static_cast<u8>(c) < ' ' || c == '\x7f'; };
  if (name.empty() || std::ranges::any_of(name, is_control))
    input_.refuse_at(line, formatted("{} cannot name a vertex", quote(name)));
  return names_.add(name);
}

void NamedEdgeReader::refuse_line(std::string_view line, u64 number) const {
  input_.refuse_at(
      number,
      formatted("{} is not an edge, which is two names FROM TO; put # before a title, quotes around a "
                "name that has a separator, and a header such as 'from to weight' above further columns",
                quote(trim(line))));
}

void NamedEdgeReader::finish() const {
  if (title_) refuse_line(title_->first, title_->second);
  if (suspect_)
    input_.refuse_at(suspect_->line,
                     "this line may name the columns; put # before any title above it, or give --header none");
  if (header_line_ == 0 || header_ != GraphHeader::detected) return;
  if (names_.size() != 0 && !names_.find(columns_[source_]) && !names_.find(columns_[target_])) return;
  input_.refuse_at(header_line_,
                   "this line may be an edge, or name the columns; give --header none or --header columns");
}

}  // namespace sievekit::detail::inline games_layer
