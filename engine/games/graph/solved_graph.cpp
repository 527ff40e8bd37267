#include "games/graph/solved_graph.hpp"

#include <numeric>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "parallel/executor.hpp"

namespace sievekit::detail::inline games_layer {
namespace {

// Nodes and edges are numbered in 32 bits, and an edge may bring two nodes.
constexpr u64 kMaxEdges = kMax32 / 2 - 1;

// Enough to be worth handing to another worker.
constexpr u64 kNodesPerTask = 4096;

// Whether some of the vertices up to the largest surely have no edge.
bool is_sparse(u64 edges, u64 largest) { return largest >= 2 * edges; }

}  // namespace

// A counting sort.
SolvedGraph::Lists::Lists(std::span<const Edge> edges, size_t nodes, u64 Edge::*own, u64 Edge::*other)
    : starts_(nodes + 2), items_(edges.size() + 1) {
  std::fill_n(starts_.data(), starts_.size(), 0);
  for (const Edge& edge : edges) ++starts_[edge.*own + 2];
  std::partial_sum(starts_.data(), starts_.data() + starts_.size(), starts_.data());
  for (const Edge& edge : edges) items_[starts_[edge.*own + 1]++] = static_cast<u32>(edge.*other);
}

// Each edge with its two items and two names; for each node two starts, a value, a count and a place among the
// ready; and the workers' lists and the output's buffers.
Footprint SolvedGraph::memory_for(u64 edges, u64 largest) {
  const bool has_names = is_sparse(edges, largest);
  const u64 nodes = has_names ? 2 * edges : largest + 1;
  const u64 edge_bytes = sizeof(Edge) + 2 * sizeof(u32) + (has_names ? 2 * sizeof(u64) : 0);
  return {edge_bytes * edges + 5 * sizeof(u32) * nodes + 16 * kMiB};
}

SolvedGraph::SolvedGraph(Job& job, EdgeList list, Play play)
    : play_(play), vertex_names_(std::move(list.names)) {
  std::vector<Edge>& edges = list.edges;
  if (edges.empty()) return;
  if (edges.size() > kMaxEdges) reject("a graph has at most {} edges", kMaxEdges);
  number_nodes(edges);
  const Footprint memory =
      memory_for(edges.size(), vertices_.last) + Footprint{vertex_names_ ? vertex_names_->bytes() : 0};
  const Stage stage =
      job.plan("solving a graph from its sinks", {"solve", ceil_div(nodes_, kNodesPerTask), nodes_}, memory,
               1 + edges.size() / (16 * kNodesPerTask));
  successors_ = Lists(edges, nodes_, &Edge::from, &Edge::to);
  const Lists predecessors(edges, nodes_, &Edge::to, &Edge::from);
  edges = std::vector<Edge>();
  solve(job, predecessors, stage.workers);
}

void SolvedGraph::number_nodes(std::vector<Edge>& edges) {
  vertices_ = {0, 0};
  for (const auto [from, to] : edges) vertices_.last = std::max({vertices_.last, from, to});
  nodes_ = vertices_.size();
  if (!is_sparse(edges.size(), vertices_.last)) return;

  names_.reserve(2 * edges.size());
  for (const auto [from, to] : edges) names_.insert(names_.end(), {from, to});
  std::ranges::sort(names_);
  names_.erase(std::unique(names_.begin(), names_.end()), names_.end());
  nodes_ = names_.size();
  for (Edge& edge : edges) edge = {node_of(edge.from).value_or(0), node_of(edge.to).value_or(0)};
}

std::optional<size_t> SolvedGraph::node_of(u64 vertex) const {
  if (!vertices_.contains(vertex))
    reject("there is no vertex {}; {}", vertex,
           vertices_.empty() ? "the graph is empty" : formatted("the largest is {}", vertices_.last));
  if (names_.empty()) return vertex;
  const auto found = std::ranges::lower_bound(names_, vertex);
  return *found == vertex ? std::optional<size_t>(found - names_.begin()) : std::nullopt;
}

u32 SolvedGraph::value(u64 vertex) const {
  const auto node = node_of(vertex);
  return node ? values_[*node] : sink_value();
}

std::vector<u64> SolvedGraph::successors(u64 vertex) const {
  std::vector<u64> found;
  if (const auto node = node_of(vertex)) {
    for (const u32 next : successors_[*node]) found.push_back(vertex_of(next));
  }
  return found;
}

void SolvedGraph::solve(Job& job, const Lists& predecessors, unsigned workers) {
  values_.room(nodes_);
  const Buffer<u32> unsolved(nodes_);  // each node's successors that are
  const Buffer<u32> order(nodes_);
  std::atomic<size_t> ordered = 0;
  for (u32 node = 0; node < nodes_; ++node) {
    unsolved[node] = static_cast<u32>(successors_[node].size());
    if (unsolved[node] == 0) order[ordered++] = node;
  }

  struct Worker {
    Array<char> is_reached;  // the mex is at most the number of moves
    Array<u32> ready;
  };
  PerWorker<Worker> states(workers);
  const auto solve_nodes = [&](Range places, Worker& worker) {
    for (const u32 node : std::span(&order[places.first], places.size())) {
      const std::span<const u32> moves = successors_[node];
      worker.is_reached.assign(moves.size() + 1, 0);
      for (const u32 next : moves) {
        if (values_[next] < moves.size()) worker.is_reached[values_[next]] = 1;
      }
      values_[node] = static_cast<u32>(std::ranges::find(worker.is_reached, 0) - worker.is_reached.begin());
      if (moves.empty()) values_[node] = sink_value();
      for (const u32 before : predecessors[node]) {
        if (std::atomic_ref(unsolved[before]).fetch_sub(1, std::memory_order_relaxed) == 1)
          worker.ready.push_back(before);
      }
    }
    std::ranges::copy(worker.ready, order.data() + ordered.fetch_add(worker.ready.size()));
    worker.ready.clear();
  };

  for (size_t solved = 0; solved < ordered;) {
    const Range level{solved, ordered - 1};
    const Partition parts(level, kNodesPerTask);
    if (parts.count() == 1) {
      solve_nodes(level, states.get(0));
      job.advance(level.size());
    } else {
      execute_part(job, workers, {"solve", parts.count(), level.size()},
                   [&](const Task& task) { solve_nodes(parts[task.index], states.get(task.worker)); });
    }
    solved += level.size();
  }
  if (ordered != nodes_) refuse_cycle({unsolved.data(), nodes_});
}

// Every unsolved node has an unsolved successor, so a walk among them comes back to one that it has passed.
void SolvedGraph::refuse_cycle(std::span<u32> unsolved) const {
  constexpr u32 kPassed = kMax32;
  const auto is_unsolved = [&](u32 node) { return unsolved[node] != 0; };
  u32 node = 0;
  while (!is_unsolved(node)) ++node;
  while (unsolved[node] != kPassed) {
    unsolved[node] = kPassed;
    node = *std::ranges::find_if(successors_[node], is_unsolved);
  }
  fail(ErrorKind::bad_data, "the graph has a cycle through vertex {}, so play need not end",
       vertex_names_ ? quote((*vertex_names_)[vertex_of(node)]) : std::to_string(vertex_of(node)));
}

}  // namespace sievekit::detail::inline games_layer
