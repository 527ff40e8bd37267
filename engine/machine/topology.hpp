// Which caches and which NUMA node each hardware thread has, from hwloc. That takes milliseconds to load, so
// only long jobs ask. In a build without hwloc the topology is empty.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "kernels/types.hpp"

namespace sievekit::detail::inline machine_layer {

// The bytes of L1 data, L2 and L3 cache; 0 if unknown.
using Caches = std::array<u64, 3>;

// Some processors have no L3.
constexpr u64 last_level_of(const Caches& caches) { return caches[2] != 0 ? caches[2] : caches[1]; }

class Topology {
 public:
  // Loads it afresh, for the hardware threads that this process may use. HWLOC_SYNTHETIC can describe a
  // machine.
  static Topology load();
  static const Topology& detected();

  [[nodiscard]] bool empty() const { return threads_.empty(); }

  // The least part of each cache that a worker has when so many are spread over the machine. Where cores
  // differ, sizes that suit the smallest are safe on all.
  [[nodiscard]] Caches share(unsigned workers) const;

  // Nodes are numbered from 0, among those in use.
  [[nodiscard]] unsigned nodes() const { return nodes_; }
  [[nodiscard]] unsigned node_of(unsigned cpu) const;
  [[nodiscard]] unsigned current_node() const;  // of the calling thread

  enum class Group { core, l3, socket };
  [[nodiscard]] unsigned count(Group group) const;
  [[nodiscard]] std::optional<unsigned> group_of(unsigned cpu, Group group) const;

  // The hardware threads core by core or, with `cores_first`, one of each core before a second of any.
  [[nodiscard]] std::vector<unsigned> cpus(bool cores_first) const;

  [[nodiscard]] bool has_mixed_cores() const { return mixed_cores_; }

 private:
  struct Thread {
    unsigned cpu;
    unsigned node;
    Caches bytes;
    std::array<u64, 3> sharers;        // the threads in use that have each of these caches
    std::array<unsigned, 3> groups{};  // the number of its core, L3 cache and socket
  };

  std::vector<Thread> threads_;  // by cpu
  unsigned nodes_ = 1;
  bool mixed_cores_ = false;
};

}  // namespace sievekit::detail::inline machine_layer
