// bench --tune: the plan's workloads under each pair of sizes for the tile and the block.
#include <set>

#include "base/formatted.hpp"
#include "machine/tuning.hpp"
#include "machine_bench/modes.hpp"
#include "services/services.hpp"

namespace sievekit::cli {

using namespace detail;

namespace {

// The sizes in use come first.
std::vector<Tuning> candidates(const Tuning& current) {
  std::vector<Tuning> all{Tuning::for_sizes(current.tile_bytes, current.block_bytes)};
  for (const u64 tile :
       std::set<u64>{16 * kKiB, 32 * kKiB, 48 * kKiB, 64 * kKiB, 128 * kKiB, current.tile_bytes}) {
    for (u64 block = 128 * kKiB; block <= 2 * kMiB; block *= 2) {
      if (tile <= block && (tile != current.tile_bytes || block != current.block_bytes))
        all.push_back(Tuning::for_sizes(tile, block));
    }
  }
  return all;
}

std::string size_flag(u64 bytes) {
  return bytes % kKiB == 0 ? std::to_string(bytes / kKiB) + "K" : std::to_string(bytes);
}

}  // namespace

Document tune_blocking(const BenchPlan& plan) {
  const Tuning current = services::setup_of(plan.options).tuning;
  std::vector<Tuning> tunings = candidates(current);
  for (Tuning& tuning : tunings) tuning.pinned_cpus = current.pinned_cpus;
  std::vector<Series> all;
  for (const Tuning& tuning : tunings) {
    BenchPlan tried = plan;
    tried.threads = {plan.threads.back()};
    tried.options.tuning = &tuning;
    for (const Workload* workload : plan.workloads)
      std::ranges::move(tried.series_of(*workload), std::back_inserter(all));
  }
  measure(all, plan.schedule, plan.options, false);

  // For each tuning, the time of all its workloads in each round.
  std::vector<std::vector<double>> totals(tunings.size(), std::vector<double>(all.front().seconds.size()));
  for (const Series& series : all) {
    auto& total = totals[series.options.tuning - tunings.data()];
    std::ranges::transform(total, series.seconds, total.begin(), std::plus<>());
  }

  Document document{"sievekit bench --tune", plan.facts()};
  document.ratios.title = "Times as fast as the sizes in use";
  Table table{"tunings",
              "Tiles and blocks",
              {{"tile", "Tile", Field::bytes},
               {"block", "Block", Field::bytes},
               {"seconds", "Seconds"},
               {"spread", "Spread", Field::percent},
               {"times_current", "Times as fast"}}};
  const auto gain = [&](size_t i) { return median(totals[0]) / median(totals[i]); };
  const auto flags = [&](size_t i) {
    return formatted("--tile {} --block {}", size_flag(tunings[i].tile_bytes),
                     size_flag(tunings[i].block_bytes));
  };
  size_t best = 0;
  for (size_t i = 0; i < tunings.size(); ++i) {
    table.rows.push_back({u64{tunings[i].tile_bytes}, u64{tunings[i].block_bytes}, median(totals[i]),
                          spread(totals[i]), gain(i)});
    document.ratios.bars.emplace_back(flags(i), gain(i));
    if (gain(i) > gain(best)) best = i;
  }
  document.tables.push_back(table);
  document.facts.push_back({{"threads", "Threads"}, u64{plan.threads.back()}});
  document.facts.push_back({{"best", ""}, flags(best)});
  const bool unsure = within_noise(gain(best), spread(totals[0]) + spread(totals[best]));
  document.summary.push_back(
      formatted("Best: {}{}", flags(best),
                best == 0 ? ", the sizes in use."
                          : formatted(", {} times as fast as the sizes in use{}", shown(gain(best)),
                                      unsure ? ", which is within noise." : ".")));
  return document;
}

}  // namespace sievekit::cli
