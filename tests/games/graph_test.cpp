#include "sievekit/graph.hpp"

#include <set>

#include "support/support.hpp"

namespace sievekit::test {
namespace {

// Edges lead to lower vertices, so one pass upwards solves the game.
TEST(Graph, ValuesAreTheMexOfTheSuccessors) {
  Random random(40);
  for (int round = 0; round < rounds(20); ++round) {
    const u64 vertices = 2 + random.magnitude(100'000);
    const u64 reach = 1 + random.magnitude(vertices);
    std::vector<Edge> edges{{vertices - 1, 0}};
    std::vector<u32> values(vertices);
    for (u64 from = 1; from < vertices; ++from) {
      std::set<u32> seen;
      if (from == vertices - 1) seen.insert(values[0]);
      for (u64 moves = random.between(0, 6); moves != 0; --moves) {
        const u64 to = from - random.between(1, std::min(from, reach));
        edges.push_back({from, to});
        seen.insert(values[to]);
      }
      while (seen.contains(values[from])) ++values[from];
    }
    const GameGraph graph(edges, {.threads = static_cast<unsigned>(random.between(1, 4))});
    for (u64 vertex = 0; vertex < vertices; ++vertex) ASSERT_EQ(graph.value(vertex), values[vertex]) << vertex;
  }
}

TEST(Graph, ACycleIsNamedByAVertexOnIt) {
  EXPECT_TRUE(fails(ErrorKind::bad_data, "vertex 7", [] { GameGraph({{0, 1}, {1, 7}, {7, 7}, {7, 2}}); }));
}

}  // namespace
}  // namespace sievekit::test
