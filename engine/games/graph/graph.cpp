#include "sievekit/graph.hpp"

#include "base/number.hpp"
#include "base/text.hpp"
#include "games/graph/edge_list.hpp"
#include "games/graph/solved_graph.hpp"
#include "games/rule.hpp"
#include "io/output/plan_output.hpp"
#include "io/rows/value_rows.hpp"
#include "parallel/executor.hpp"

namespace sievekit {

using namespace detail;

namespace {

struct TokenMove {
  size_t token;
  u64 to;

  bool operator==(const TokenMove&) const = default;
};

// In the order of the lists after them: the moves that lower a vertex, first token first, and then the others,
// last token first.
std::vector<TokenMove> winning_token_moves(const SolvedGraph& graph, std::span<const u64> tokens) {
  refuse_misere_sum(graph.play(), tokens.size());
  u32 total = 0;
  for (const u64 vertex : tokens) total ^= graph.value(vertex);
  std::vector<TokenMove> moves;
  for (size_t token = 0; token < tokens.size(); ++token) {
    const u32 wanted = total ^ graph.value(tokens[token]);
    for (const u64 to : graph.successors(tokens[token])) {
      if (graph.value(to) == wanted) moves.push_back({token, to});
    }
  }
  std::ranges::sort(moves, {}, [&](TokenMove move) {
    const bool rises = move.to > tokens[move.token];
    return std::tuple(rises, rises ? tokens.size() - move.token : move.token, move.to);
  });
  moves.erase(std::unique(moves.begin(), moves.end()), moves.end());  // an edge may be repeated
  return moves;
}

std::vector<u64> after(TokenMove move, std::span<const u64> tokens) {
  std::vector<u64> moved(tokens.begin(), tokens.end());
  moved[move.token] = move.to;
  return moved;
}

void write_named_values(const SolvedGraph& graph, const VertexNames& names, const Output& output) {
  const RowFormat format(choose_form(output, {Format::csv, Format::tsv}, "vertices that have names"),
                         {{"vertex", names.size()}, {.name = "value", .type = WordType::of<u32>()}});
  Layout layout = format.layout("sg graph", 0, 0);
  layout.resumable = false;
  RowWriter writer(format, output, layout);
  for (u64 vertex = 0; vertex < names.size(); ++vertex) {
    writer.add_row([&](Bytes& bytes, u64 /*rows_before*/) {
      bytes.append(formatted("{}{}{}{}{}", format.before(0), format.text_cell(names[vertex]), format.before(1),
                             graph.value(vertex), format.after()));
    });
  }
  writer.finish();
}

}  // namespace

GameGraph::GameGraph(std::vector<Edge> edges, const Options& options)
    : GameGraph(std::move(edges), Play::normal, options) {}

GameGraph::GameGraph(std::vector<Edge> edges, Play play, const Options& options) {
  Job job(options);
  solved_ = std::make_shared<const SolvedGraph>(job, EdgeList{std::move(edges)}, play);
}

GameGraph GameGraph::read(const std::string& path, const Options& options) {
  return read(path, GraphHeader::detected, options);
}

GameGraph GameGraph::read(const std::string& path, GraphHeader header, const Options& options) {
  return read(path, header, Play::normal, options);
}

GameGraph GameGraph::read(const std::string& path, GraphHeader header, Play play, const Options& options) {
  EdgeList list = [&] {
    Job reading(options);
    return read_edge_list(reading, path, header);
  }();
  Job job(options);
  GameGraph graph;
  graph.solved_ = std::make_shared<const SolvedGraph>(job, std::move(list), play);
  return graph;
}

bool GameGraph::has_names() const { return solved_->vertex_names() != nullptr; }

u64 GameGraph::vertex_named(std::string_view name) const {
  if (!has_names()) return parse_number(name);
  const std::optional<u64> vertex = solved_->vertex_names()->find(name);
  if (!vertex) reject("there is no vertex {}", quote(name));
  return *vertex;
}

std::string GameGraph::name_of(Whole vertex) const {
  static_cast<void>(value(vertex));  // which rejects one that is not there
  return has_names() ? (*solved_->vertex_names())[vertex] : std::to_string(vertex);
}

u64 GameGraph::last_vertex() const { return solved_->vertices().last; }

u32 GameGraph::value(Whole vertex) const { return solved_->value(vertex); }

void GameGraph::write_values(const Output& output, const Options& options) const {
  constexpr u64 kRowsAtOnce = 16384;
  constexpr u64 kLikelyDigits = 2;
  if (solved_->play() == Play::misere) reject("misere play has no values that add");
  if (has_names()) return write_named_values(*solved_, *solved_->vertex_names(), output);
  const Range vertices = solved_->vertices();
  const ValueRows encoder(output, "vertex", vertices.last, {{.name = "value", .type = WordType::of<u32>()}});
  Layout layout = encoder.layout("sg graph", vertices, kLikelyDigits);
  layout.resumable = false;
  Job job(options);
  plan_output(job, output, layout);
  const Partition parts(vertices, kRowsAtOnce);
  const Footprint memory{.per_slot = kRowsAtOnce * encoder.row_bytes(vertices.last, kLikelyDigits)};
  const Stage stage = job.plan("writing", {"encode", parts.count(), vertices.size()}, memory, parts.count());

  RowWriter writer(encoder.format(), output, layout);
  writer.write(StageTasks{job, stage}, [&](const Task& task, RowWriter::Batch& batch) {
    const Range part = parts[task.index];
    std::vector<u32> values(part.size());
    for (size_t i = 0; i < values.size(); ++i) values[i] = solved_->value(part.first + i);
    encoder.encode(part, std::array{IntegerSpan(std::span(values))}, batch);
  });
  writer.finish();
}

Outcome GameGraph::solve(std::span<const u64> tokens) const {
  const std::vector<TokenMove> moves = winning_token_moves(*solved_, tokens);
  const bool wins_without_move = solved_->play() == Play::misere && value(tokens[0]) != 0;
  return moves.empty() ? Outcome{wins_without_move, {}} : Outcome{true, after(moves.front(), tokens)};
}

void GameGraph::for_each_winning_move(std::span<const u64> tokens, const MoveVisitor& visit) const {
  for (const TokenMove move : winning_token_moves(*solved_, tokens)) visit(after(move, tokens));
}

}  // namespace sievekit
