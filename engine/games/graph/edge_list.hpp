#pragma once

#include "games/graph/named_edges.hpp"
#include "parallel/job.hpp"
#include "sievekit/graph.hpp"

namespace sievekit::detail::inline games_layer {

struct EdgeList {
  std::vector<Edge> edges;
  std::shared_ptr<const VertexNames> names{};  // null if the vertices are numbers
};

// Each line is FROM TO, perhaps below titles, a header, or the counts of vertices and edges. Anything else is
// refused, and so is a file that could be read in two ways.
EdgeList read_edge_list(Job& job, const std::string& path, GraphHeader header);

}  // namespace sievekit::detail::inline games_layer
