#include "sievekit/graph.hpp"

#include "games/graph/edge_list.hpp"
#include "games/graph/solved_graph.hpp"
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

}  // namespace

GameGraph::GameGraph(std::vector<Edge> edges, const Options& options) {
  Job job(options);
  solved_ = std::make_shared<const SolvedGraph>(job, std::move(edges));
}

GameGraph GameGraph::read(const std::string& path, const Options& options) {
  return read(path, GraphHeader::detected, options);
}

GameGraph GameGraph::read(const std::string& path, GraphHeader header, const Options& options) {
  const auto edges = [&] {
    Job job(options);
    return read_edge_list(job, path, header);
  };
  return GameGraph(edges(), options);
}

u64 GameGraph::last_vertex() const { return solved_->vertices().last; }

u32 GameGraph::value(Whole vertex) const { return solved_->value(vertex); }

void GameGraph::write_values(const Output& output, const Options& options) const {
  constexpr u64 kRowsAtOnce = 16384;
  constexpr u64 kLikelyDigits = 2;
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
  return moves.empty() ? Outcome{false, {}} : Outcome{true, after(moves.front(), tokens)};
}

void GameGraph::for_each_winning_move(std::span<const u64> tokens, const MoveVisitor& visit) const {
  for (const TokenMove move : winning_token_moves(*solved_, tokens)) visit(after(move, tokens));
}

}  // namespace sievekit
