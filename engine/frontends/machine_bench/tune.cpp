// bench --tune: the plan's workloads under each pair of sizes for the tile and the block.
#include <set>

#include "base/formatted.hpp"
#include "machine_bench/modes.hpp"

namespace sievekit::cli {

using namespace detail;

namespace {

struct Sizes {
  u64 tile_bytes;
  u64 block_bytes;
};

// The sizes in use come first.
std::vector<Sizes> candidates(const Setup& current) {
  std::vector<Sizes> all{{current.tile_bytes, current.block_bytes}};
  for (const u64 tile :
       std::set<u64>{16 * kKiB, 32 * kKiB, 48 * kKiB, 64 * kKiB, 128 * kKiB, current.tile_bytes}) {
    for (u64 block = 128 * kKiB; block <= 2 * kMiB; block *= 2) {
      const bool is_current = tile == current.tile_bytes && block == current.block_bytes;
      if (tile <= block && !is_current) all.push_back({tile, block});
    }
  }
  return all;
}

std::string size_flag(u64 bytes) {
  return bytes % kKiB == 0 ? std::to_string(bytes / kKiB) + "K" : std::to_string(bytes);
}

// The group has the series of each tuning, one tuning after another.
Document tune_blocking(const BenchPlan& plan, const std::vector<Sizes>& tunings, Group group) {
  measure({&group, 1}, plan.options, false);
  std::vector<Estimate> times;  // of each tuning: the geometric mean over its workloads
  const size_t series_per_tuning = group.series.size() / tunings.size();
  for (size_t first = 0; first < group.series.size(); first += series_per_tuning) {
    std::vector<std::vector<double>> seconds;
    for (const Series& series : std::span(group.series).subspan(first, series_per_tuning))
      seconds.push_back(series.timing.seconds);
    times.push_back(median_of(geometric_means(seconds)));
  }

  Document document{.title = "sievekit bench --tune", .facts = plan.facts(times[0].rounds)};
  BarChart chart{"The speed of sievekit with each tile and block", "times as fast as the sizes in use"};
  Table table{"tunings",
              "Tiles and blocks",
              {{"tile", "Tile", Field::bytes},
               {"block", "Block", Field::bytes},
               {"seconds", "Seconds"},
               {"margin", "+/-", Field::percent},
               {"times_current", "Times as fast"}}};
  const auto gain = [&](size_t i) { return ratio_of(times[0], times[i]); };
  const auto flags = [&](size_t i) {
    return formatted("--tile {} --block {}", size_flag(tunings[i].tile_bytes),
                     size_flag(tunings[i].block_bytes));
  };
  size_t best = 0;
  for (size_t i = 0; i < tunings.size(); ++i) {
    table.rows.push_back(
        {tunings[i].tile_bytes, tunings[i].block_bytes, times[i].value, margin_of(times[i]), gain(i).value});
    chart.bars.push_back({flags(i), gain(i).value, times[i].margin});
    if (gain(i).value > gain(best).value) best = i;
  }
  document.add(Gallery{"", {chart}});
  document.add(table);
  document.facts.push_back({{"threads", "Threads used"}, u64{plan.threads.back()}});
  document.facts.push_back({{"best", ""}, flags(best)});
  const bool unsure = !gain(best).differs_from(1);
  document.summary.push_back(
      formatted("Best: {}{}", flags(best),
                best == 0 ? ", the sizes in use."
                          : formatted(", {} times as fast as the sizes in use{}", shown(gain(best).value),
                                      unsure ? ", which is within noise." : ".")));
  return document;
}

}  // namespace

Planned<Document> plan_tuning(const BenchPlan& plan) {
  const std::vector<Sizes> tunings = candidates(setup(plan.options));
  Group group{{}, plan.repeats.value_or(kMinRounds), plan.repeats ? 0 : plan.seconds};
  for (const Sizes sizes : tunings) {
    BenchPlan tried = plan;
    tried.threads = {plan.threads.back()};
    tried.options.tile_bytes = sizes.tile_bytes;
    tried.options.block_bytes = sizes.block_bytes;
    for (const Workload* workload : plan.workloads)
      std::ranges::move(tried.series_of(*workload, plan.threads.back()), std::back_inserter(group.series));
  }
  return {plan_of_round({&group, 1}, plan.options, false), [=] { return tune_blocking(plan, tunings, group); }};
}

}  // namespace sievekit::cli
