#include <set>

#include "games/graph/edge_list.hpp"

#include "base/errors.hpp"
#include "base/text.hpp"
#include "games/graph/column_names.hpp"
#include "games/graph/solved_graph.hpp"
#include "io/file.hpp"
#include "io/text/text_input.hpp"

namespace sievekit::detail::inline games_layer {
namespace {

constexpr std::string_view kArrow = "->";

bool separates_cells(char c) { return is_space(c) || c == ',' || c == ';' || c == '"'; }

void skip_separators(std::string_view& text) {
  while (!text.empty() && separates_cells(text[0])) text.remove_prefix(1);
}

// Takes a cell that is a whole number, and the separators after it.
std::optional<u64> take_vertex(std::string_view& text) {
  u64 vertex = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), vertex);
  std::string_view rest = text.substr(static_cast<size_t>(end - text.data()));
  const bool ends_cell = rest.empty() || separates_cells(rest[0]) || rest.starts_with(kArrow);
  if (error != std::errc{} || !ends_cell) return std::nullopt;
  skip_separators(rest);
  text = rest;
  return vertex;
}

// A line that begins with two whole numbers.
struct EdgeLine {
  Edge edge;
  bool has_arrow;
  bool has_third_number;  // which may be a weight, or one more successor

  static std::optional<EdgeLine> in(std::string_view line) {
    const std::optional<u64> from = take_vertex(line);
    const bool has_arrow = line.starts_with(kArrow);
    line.remove_prefix(has_arrow ? kArrow.size() : 0);
    skip_separators(line);
    const std::optional<u64> to = take_vertex(line);
    if (!from || !to || line.starts_with(kArrow)) return std::nullopt;
    const std::string_view third(line.begin(), std::ranges::find_if(line, separates_cells));
    return EdgeLine{{*from, *to}, has_arrow, !third.empty() && std::ranges::all_of(third, is_digit)};
  }
};

class EdgeReader {
 public:
  EdgeReader(Job& job, TextInput& input, GraphHeader header) : job_(job), input_(input), header_(header) {}

  // The first lines wait until one that begins with a number shows that they are titles.
  EdgeList read() {
    constexpr size_t kMaxTitles = 100;
    std::vector<std::pair<std::string, u64>> waiting;
    bool has_numbers = false;
    while (!has_numbers && waiting.size() <= kMaxTitles && next_line()) {
      waiting.emplace_back(text_, line_);
      std::string_view cells = cells_of(text_);
      has_numbers = take_vertex(cells) && !(header_ == GraphHeader::columns && waiting.size() == 1);
    }
    std::optional<NamedEdgeReader> named;
    if (has_numbers) {
      refuse_edges_among_titles(waiting);
    } else if (!waiting.empty()) {
      vertex_names_ = std::make_shared<VertexNames>();
      named.emplace(input_, header_, *vertex_names_);
    }
    const auto take = [&] {
      if (!named) return take_line(text_, cells_of(text_));
      if (const std::optional<Edge> edge = named->take_line(text_, line_)) add(*edge);
      if (!job_.allowance().fits(reading_memory(0)))
        job_.allowance().require(least_memory(), "this graph so far");
    };
    for (const auto& line : waiting) {
      std::tie(text_, line_) = line;
      take();
    }
    while (next_line()) take();
    if (named && line_with_touching_comment_) {
      input_.refuse_at(*line_with_touching_comment_,
                       "this # may be part of a name, or begin a comment; put the name in double quotes, or a "
                       "space before the comment");
    }
    if (named) named->finish();
    if (edge_count_ == 0 && first_title_ && counts_.empty())
      input_.refuse_at(*first_title_, "the file has words and no edge; a vertex is a whole number from 0");
    check_counts();
    if (edges_.size() != edge_count_) job_.allowance().require(least_memory(), "this graph");
    return {std::move(edges_), vertex_names_};
  }

 private:
  static std::string_view cells_of(std::string_view line) {
    skip_separators(line);
    return line;
  }

  // Reads the next line that has a cell, without its comment.
  bool next_line() {
    while (input_.has_word()) {
      line_ = input_.line();
      bool is_quoted = false;
      text_ = input_.take_until([&](char c) {
        is_quoted = is_quoted != (c == '"');
        return c == '#' && !is_quoted;
      });
      const bool touches_cell = input_.peek() == '#' && !text_.empty() && !separates_cells(text_.back());
      if (touches_cell && !line_with_touching_comment_) line_with_touching_comment_ = line_;
      input_.skip_comment();
      if (!cells_of(text_).empty()) return true;
    }
    return false;
  }

  // Two pairs of words that share one are edges, and no titles.
  void refuse_edges_among_titles(std::span<const std::pair<std::string, u64>> lines) const {
    std::set<std::string> words;
    for (const auto& [text, number] : lines.first(lines.size() - 1)) {
      std::string_view separator;
      const std::vector<std::string> cells = named_cells_in(text, separator);
      if (cells.size() != 2) continue;
      if (words.contains(cells[0]) || words.contains(cells[1]))
        input_.refuse_at(lines.back().second,
                         "this line has numbers, and those above it have names; use only one kind");
      words.insert(cells.begin(), cells.end());
    }
  }

  // `cells` is the line from its first cell on.
  void take_line(std::string_view line, std::string_view cells) {
    const std::optional<EdgeLine> edge = EdgeLine::in(cells);
    if (edge_count_ == 0 && take_header(line, cells, edge)) return;
    if (!edge)
      input_.refuse_at(
          line_,
          formatted(
              "{} is not an edge, which is two whole numbers FROM TO; if it is a remark, put # before it{}",
              quote(trim(line)),
              edge_count_ == 0 ? ", and if it names the columns, give --header columns" : ""));
    if (edge_count_ == 0) begin_edges(line, *edge);
    check_width(line, *edge);
    add(is_target_first_ && !edge->has_arrow ? Edge{edge->edge.to, edge->edge.from} : edge->edge);
  }

  // Returns whether the line is a title, the header, or counts.
  bool take_header(std::string_view line, std::string_view cells, const std::optional<EdgeLine>& edge) {
    if (header_ == GraphHeader::none) return false;
    const bool is_stated_header = header_ == GraphHeader::columns && !first_title_;
    if (is_stated_header || std::ranges::none_of(line, is_digit)) {
      take_names(line);
      return true;
    }
    if (counts_.empty()) counts_line_ = line_;
    if (edge && header_ == GraphHeader::counts && counts_.empty()) {
      counts_ = {edge->edge.from, edge->edge.to};
      return true;
    }
    const std::optional<u64> count = take_vertex(cells);
    const bool may_be_damaged_row = count_cells_in(line) != 1 || (names_.source && names_.target);
    if (!count || may_be_damaged_row || counts_.size() == 2) return false;
    counts_.push_back(*count);
    return true;
  }

  void take_names(std::string_view line) {
    first_title_ = first_title_.value_or(line_);
    names_line_ = line_;
    names_ = ColumnNames::in(line);
    if (names_.target != 0) return;
    // Without a delimiter, a name may have several words.
    const bool has_delimiter = line.find_first_of(",;\t") != std::string_view::npos;
    if (!names_.source || names_.source == 0 || (has_delimiter && names_.source != 1)) refuse_names();
    is_target_first_ = true;
  }

  [[noreturn]] void refuse_names() const {
    input_.refuse_at(names_line_,
                     "this line does not put the two ends of a move first; name the first two columns 'from' "
                     "and 'to', in their real order, or put # before a title");
  }

  void begin_edges(std::string_view line, const EdgeLine& first) {
    const size_t cells = count_cells_in(line);
    const bool is_under_names = names_.count == cells;
    const bool has_end_elsewhere = names_.source.value_or(0) != 0 || names_.target.value_or(1) != 1;
    if (is_under_names && has_end_elsewhere && !is_target_first_) refuse_names();
    if (is_under_names || counts_.size() == 2) stated_cells_ = cells;

    const bool names_an_end = is_under_names && (names_.source || names_.target);
    const bool is_bare_pair = cells == 2 && !first.has_arrow;
    if (header_ == GraphHeader::detected && counts_.empty() && is_bare_pair && !names_an_end) {
      possible_counts_ = first.edge;
      counts_line_ = line_;
    }
  }

  // A third number is passed over only in a table that has a header, and whose rows all have its width.
  void check_width(std::string_view line, const EdgeLine& edge) {
    const bool has_stated_width = stated_cells_ > 2 && count_cells_in(line) == stated_cells_;
    has_other_width_ = has_other_width_ || !has_stated_width;
    has_third_number_ = has_third_number_ || edge.has_third_number;
    if (!has_third_number_ || !has_other_width_) return;
    input_.refuse_at(
        line_,
        formatted("{} may be an edge with a weight, or a vertex with its successors. If the lines are edges, "
                  "give them all "
                  "the same columns, and put a header such as 'from to weight' above them, or give --header "
                  "counts if they "
                  "follow a line of counts. Otherwise write one move on each line",
                  quote(trim(line))));
  }

  // Once the edges have outgrown the memory they are only counted, so that the refusal can name all that is
  // needed.
  void add(Edge edge) {
    constexpr u64 kEdgesBetweenPolls = 65536;
    if (edge_count_ % kEdgesBetweenPolls == 0) job_.poll();
    const bool must_grow = edges_.size() == edges_.capacity();
    if (edges_.size() == edge_count_ && (!must_grow || job_.allowance().fits(reading_memory(edge_count_))))
      edges_.push_back(edge);
    if (edge_count_ != 0) largest_after_first_ = std::max({largest_after_first_, edge.from, edge.to});
    largest_ = std::max({largest_, edge.from, edge.to});
    ++edge_count_;
  }

  // While the vector doubles.
  [[nodiscard]] u64 reading_memory(u64 edges) const {
    return Footprint{2 * edges * sizeof(Edge) + name_bytes()}.total(1);
  }
  [[nodiscard]] u64 name_bytes() const { return vertex_names_ ? vertex_names_->bytes() : 0; }

  [[nodiscard]] u64 least_memory() const {
    return std::max(reading_memory(edge_count_),
                    SolvedGraph::memory_for(edge_count_, largest_).total(1) + name_bytes());
  }

  void check_counts() const {
    const auto refuse = [&](const std::string& cause) { input_.refuse_at(counts_line_, cause); };
    if (possible_counts_ && possible_counts_->to == edge_count_ - 1 &&
        largest_after_first_ <= possible_counts_->from) {
      refuse(formatted(
          "'{0} {1}' may be an edge, or say that {0} vertices and {1} edges follow; give --header counts, "
          "--header columns or --header none",
          possible_counts_->from, possible_counts_->to));
    }
    if (counts_.empty()) return;
    if (edge_count_ == 0 && names_line_ > counts_line_ && !names_.source)
      refuse("counts can stand only above vertices that are numbers; put # before this line");
    const bool counts_vertices = largest_ <= counts_.front();
    const bool counts_edges = edge_count_ == counts_.back();
    if (counts_.size() == 2 ? counts_vertices && counts_edges : counts_vertices || counts_edges) return;
    refuse(formatted(
        "this cannot be the count of the vertices and edges: {} edges follow, and the largest vertex is {}",
        edge_count_, largest_));
  }

  Job& job_;
  TextInput& input_;
  GraphHeader header_;
  std::string text_;
  u64 line_ = 0;                                   // the number of that text
  std::optional<u64> line_with_touching_comment_;  // the first, such as one with the name C#
  std::shared_ptr<VertexNames> vertex_names_;      // null if the vertices are numbers

  // What stands above the edges.
  std::optional<u64> first_title_;
  ColumnNames names_;  // in the last line of words
  u64 names_line_ = 0;
  bool is_target_first_ = false;
  std::vector<u64> counts_;              // of the vertices, of the edges, or of both
  std::optional<Edge> possible_counts_;  // the first edge, if it looks like them
  u64 counts_line_ = 0;
  size_t stated_cells_ = 0;

  std::vector<Edge> edges_;
  u64 edge_count_ = 0;
  u64 largest_ = 0;
  u64 largest_after_first_ = 0;
  bool has_third_number_ = false;
  bool has_other_width_ = false;
};

}  // namespace

EdgeList read_edge_list(Job& job, const std::string& path, GraphHeader header) {
  const File file(path, OpenMode::read);
  TextInput input(file.descriptor(), path);
  input.forbid_nul();
  return EdgeReader(job, input, header).read();
}

}  // namespace sievekit::detail::inline games_layer
