#include "games/tally.hpp"

namespace sievekit::detail::inline games_layer {

void ValueTally::make_room(size_t values) {
  if (values <= counts.size()) return;
  counts.resize(values);
  first_heaps.resize(values, kMax64);
}

// Each heap of the table's last period stands for those after it.
ValueTally tally_of(Job& job, const SgValues& values, u64 last) {
  const ValueTable& table = values.table();
  constexpr u64 kHeapsPerTask = 65536;
  const Partition parts({0, table.size() - 1}, kHeapsPerTask);
  const unsigned workers = table.width() > sizeof(u16) ? 1 : values.workers();
  PerWorker<ValueTally> tallies(workers);
  execute_part(job, workers, {"count the values", parts.count()}, [&](const Task& task) {
    ValueTally& own = tallies.get(task.worker);
    const Range heaps = parts[task.index];
    table.visit([&](const auto* value) {
      for (u64 heap = heaps.first; heap <= heaps.last; ++heap) {
        if (value[heap] >= own.counts.size()) own.make_room(value[heap] + size_t{1});
        if (own.counts[value[heap]][heap % 2]++ == 0)
          own.first_heaps[value[heap]] = std::min(own.first_heaps[value[heap]], heap);
      }
    });
  });
  ValueTally all;
  tallies.each([&](const ValueTally& own) {
    all.make_room(own.counts.size());
    for (size_t value = 0; value < own.counts.size(); ++value) {
      for (size_t parity = 0; parity < 2; ++parity) all.counts[value][parity] += own.counts[value][parity];
      all.first_heaps[value] = std::min(all.first_heaps[value], own.first_heaps[value]);
    }
  });
  const u64 period = values.period() ? values.period()->period : 0;
  for (u64 heap = table.size() - period; heap < table.size(); ++heap) {
    const u64 repeats = (last - heap) / period;
    const u64 same_parity = period % 2 == 0 ? repeats : repeats / 2;
    all.counts[table[heap]][heap % 2] += same_parity;
    all.counts[table[heap]][1 - heap % 2] += repeats - same_parity;
  }
  return all;
}

}  // namespace sievekit::detail::inline games_layer
