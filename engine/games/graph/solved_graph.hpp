// The Sprague-Grundy values of an acyclic graph, by Kahn's topological order from the sinks: a vertex is ready
// once all its successors are solved. Those that are ready together are shared among the workers.
#pragma once

#include "base/range.hpp"
#include "games/graph/edge_list.hpp"
#include "machine/buffer.hpp"
#include "parallel/job.hpp"
#include "sievekit/graph.hpp"

namespace sievekit::detail::inline games_layer {

class SolvedGraph {
 public:
  // In misere play a vertex without a move is won, and so has the value 1.
  SolvedGraph(Job& job, EdgeList list, Play play);

  [[nodiscard]] Play play() const { return play_; }
  [[nodiscard]] const VertexNames* vertex_names() const { return vertex_names_.get(); }

  // At least what solving takes, whichever vertices up to `largest` the edges have.
  static Footprint memory_for(u64 edges, u64 largest);

  // Empty without edges.
  [[nodiscard]] Range vertices() const { return vertices_; }

  [[nodiscard]] u32 value(u64 vertex) const;
  [[nodiscard]] std::vector<u64> successors(u64 vertex) const;

 private:
  // The neighbours of every node on one side, one list after another.
  class Lists {
   public:
    Lists() = default;
    Lists(std::span<const Edge> edges, size_t nodes, u64 Edge::*own, u64 Edge::*other);
    std::span<const u32> operator[](size_t node) const {
      return {&items_[starts_[node]], &items_[starts_[node + 1]]};
    }

   private:
    Buffer<u32> starts_;
    Buffer<u32> items_;
  };

  void number_nodes(std::vector<Edge>& edges);
  [[nodiscard]] std::optional<size_t> node_of(u64 vertex) const;
  [[nodiscard]] u64 vertex_of(size_t node) const { return names_.empty() ? node : names_[node]; }
  void solve(Job& job, const Lists& predecessors, unsigned workers);
  [[noreturn]] void refuse_cycle(std::span<u32> unsolved) const;

  [[nodiscard]] u32 sink_value() const { return play_ == Play::misere ? 1 : 0; }

  Play play_;
  std::shared_ptr<const VertexNames> vertex_names_;
  Range vertices_ = Range::none();
  // A node is a vertex, unless most vertices have no edge. Then it is a place in this list of those that have.
  std::vector<u64> names_;
  size_t nodes_ = 0;
  Lists successors_;
  Buffer<u32> values_;
};

}  // namespace sievekit::detail::inline games_layer
