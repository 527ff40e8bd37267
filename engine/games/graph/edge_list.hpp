#pragma once

#include "parallel/job.hpp"
#include "sievekit/graph.hpp"

namespace sievekit::detail {

// Each line is FROM TO, with spaces, a comma, a semicolon or an arrow between. Empty lines and what follows a #
// are skipped, and so are lines without a digit before the first edge, such as a table's header. Anything else
// is refused.
std::vector<Edge> read_edge_list(Job& job, const std::string& path);

}  // namespace sievekit::detail
