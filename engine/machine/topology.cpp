#include "machine/topology.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/math.hpp"
#include "machine/platform.hpp"

#ifdef SIEVEKIT_WITH_HWLOC
#include <hwloc.h>

#endif

namespace sievekit::detail::inline machine_layer {

#ifdef SIEVEKIT_WITH_HWLOC

Topology Topology::load() {
  hwloc_topology_t machine = nullptr;
  if (hwloc_topology_init(&machine) != 0) return {};
  Topology found;
#if HWLOC_API_VERSION >= 0x20500
  hwloc_topology_set_flags(machine, HWLOC_TOPOLOGY_FLAG_DONT_CHANGE_BINDING);
#endif

  if (hwloc_topology_load(machine) == 0) {
    hwloc_bitmap_t usable = hwloc_bitmap_alloc();
    if (hwloc_get_cpubind(machine, usable, HWLOC_CPUBIND_PROCESS) == 0)
      hwloc_topology_restrict(machine, usable, 0);
    hwloc_bitmap_free(usable);

    std::map<int, unsigned> nodes;
    const int depth = hwloc_get_type_depth(machine, HWLOC_OBJ_PU);
    for (hwloc_obj_t unit = hwloc_get_obj_by_depth(machine, depth, 0); unit != nullptr;
         unit = unit->next_cousin) {
      const int node = hwloc_bitmap_first(unit->nodeset);
      Thread thread{unit->os_index, nodes.try_emplace(node, nodes.size()).first->second, {}, {1, 1, 1}};
      for (hwloc_obj_t above = unit; above != nullptr; above = above->parent) {
        constexpr std::array kGroups{HWLOC_OBJ_CORE, HWLOC_OBJ_L3CACHE, HWLOC_OBJ_PACKAGE};
        if (const auto* const group = std::ranges::find(kGroups, above->type); group != kGroups.end())
          thread.groups.at(group - kGroups.begin()) = above->logical_index;
        if (above->type < HWLOC_OBJ_L1CACHE || above->type > HWLOC_OBJ_L3CACHE) continue;
        thread.bytes.at(above->type - HWLOC_OBJ_L1CACHE) = above->attr->cache.size;
        thread.sharers.at(above->type - HWLOC_OBJ_L1CACHE) = hwloc_bitmap_weight(above->cpuset);
      }
      found.threads_.push_back(thread);
    }
    found.nodes_ = std::max(static_cast<unsigned>(nodes.size()), 1U);
    const auto has_other_l2 = [&](const Thread& thread) {
      return thread.bytes[1] != found.threads_[0].bytes[1];
    };
    found.mixed_cores_ = std::ranges::any_of(found.threads_, has_other_l2);
#if HWLOC_API_VERSION >= 0x20400
    found.mixed_cores_ = found.mixed_cores_ || hwloc_cpukinds_get_nr(machine, 0) > 1;
#endif

    std::ranges::sort(found.threads_, {}, &Thread::cpu);
  }
  hwloc_topology_destroy(machine);
  return found;
}

#else

Topology Topology::load() { return {}; }

#endif

const Topology& Topology::detected() {
  static const Topology topology = load();
  return topology;
}

// The system gives each core one worker before it gives any a second. Workers beyond the hardware threads take
// turns, and so do not add to the sharing.
Caches Topology::share(unsigned workers) const {
  Caches least{};
  const u64 busy = std::min<u64>(workers, threads_.size());
  for (const Thread& thread : threads_) {
    for (size_t level = 0; level < least.size(); ++level) {
      const u64 part = thread.bytes[level] / ceil_div(busy * thread.sharers[level], threads_.size());
      least[level] = &thread == threads_.data() ? part : std::min(least[level], part);
    }
  }
  return least;
}

unsigned Topology::node_of(unsigned cpu) const {
  const auto thread = std::ranges::lower_bound(threads_, cpu, {}, &Thread::cpu);
  return thread != threads_.end() && thread->cpu == cpu ? thread->node : 0;
}

unsigned Topology::current_node() const { return node_of(platform::current_cpu()); }

unsigned Topology::count(Group group) const {
  std::set<unsigned> numbers;
  for (const Thread& thread : threads_) numbers.insert(thread.groups.at(static_cast<size_t>(group)));
  return static_cast<unsigned>(numbers.size());
}

std::optional<unsigned> Topology::group_of(unsigned cpu, Group group) const {
  const auto thread = std::ranges::find(threads_, cpu, &Thread::cpu);
  return thread == threads_.end() ? std::nullopt : std::optional(thread->groups.at(static_cast<size_t>(group)));
}

std::vector<unsigned> Topology::cpus(bool cores_first) const {
  std::map<unsigned, unsigned> seen;  // threads of each core
  std::set<std::array<unsigned, 3>> order;
  for (const Thread& thread : threads_) {
    const unsigned core = thread.groups[static_cast<size_t>(Group::core)];
    order.insert({cores_first ? seen[core]++ : 0, core, thread.cpu});
  }
  std::vector<unsigned> ordered;
  ordered.reserve(order.size());
  for (const auto& entry : order) ordered.push_back(entry[2]);
  return ordered;
}

}  // namespace sievekit::detail::inline machine_layer
