// Any finite impartial game, given as a graph: a vertex is a position, and an edge a move.
#pragma once

#include "sievekit/games.hpp"
#include "sievekit/output.hpp"

namespace sievekit {

namespace detail::inline games_layer {
class SolvedGraph;
}

struct Edge {
  std::uint64_t from;
  std::uint64_t to;
};

/// What the first line of a graph's file is.
enum class GraphHeader {
  detected,  ///< Whatever it shows itself to be. A line that could be either counts or an edge is refused.
  counts,    ///< The numbers of vertices and of edges.
  columns,   ///< The names of the columns.
  none,      ///< The first edge.
};

/// The vertices run from 0 to the largest that an edge has. Copies share what has been solved.
class SIEVEKIT_API GameGraph {
 public:
  /// Solves the game, in time and memory that grow with the edges. Throws ErrorKind::bad_data for a cycle, and
  /// names a vertex on it.
  explicit GameGraph(std::vector<Edge> edges, const Options& options = {});
  /// Misere play has only one token, and no values to write.
  GameGraph(std::vector<Edge> edges, Play play, const Options& options);

  /// The same for a text file that has FROM TO on each line.
  static GameGraph read(const std::string& path, const Options& options = {});
  static GameGraph read(const std::string& path, GraphHeader header, const Options& options = {});
  static GameGraph read(const std::string& path, GraphHeader header, Play play, const Options& options);

  /// A file may name its vertices, which are then numbered in the order of their first appearance. Without
  /// names, these two take and give a number's digits.
  [[nodiscard]] bool has_names() const;
  [[nodiscard]] std::uint64_t vertex_named(std::string_view name) const;
  [[nodiscard]] std::string name_of(checked::Whole vertex) const;

  /// The vertices run from 0 to this.
  [[nodiscard]] std::uint64_t last_vertex() const;

  [[nodiscard]] std::uint32_t value(checked::Whole vertex) const;

  /// VERTEX VALUE for every vertex, in the formats of a table.
  void write_values(const Output& output, const Options& options = {}) const;

  /// These are for tokens on some vertices, of which a move takes one along an edge. A move is the list of
  /// vertices after it.
  [[nodiscard]] Outcome solve(std::span<const std::uint64_t> tokens) const;
  void for_each_winning_move(std::span<const std::uint64_t> tokens, const MoveVisitor& visit) const;

 private:
  GameGraph() = default;

  std::shared_ptr<const detail::SolvedGraph> solved_;
};

}  // namespace sievekit
