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

// `all` has the series of each tuning, one tuning after another.
Document tune_blocking(const BenchPlan& plan, const std::vector<Sizes>& tunings, std::vector<Series> all) {
  measure(all, plan.schedule, plan.options, false);

  // For each tuning, the time of all its workloads in each round.
  std::vector<std::vector<double>> totals(tunings.size(), std::vector<double>(all.front().seconds.size()));
  const size_t series_per_tuning = all.size() / tunings.size();
  for (size_t i = 0; i < all.size(); ++i) {
    auto& total = totals[i / series_per_tuning];
    std::ranges::transform(total, all[i].seconds, total.begin(), std::plus<>());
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
    table.rows.push_back(
        {tunings[i].tile_bytes, tunings[i].block_bytes, median(totals[i]), spread(totals[i]), gain(i)});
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

}  // namespace

Planned<Document> plan_tuning(const BenchPlan& plan) {
  const std::vector<Sizes> tunings = candidates(setup(plan.options));
  std::vector<Series> all;
  for (const Sizes sizes : tunings) {
    BenchPlan tried = plan;
    tried.threads = {plan.threads.back()};
    tried.options.tile_bytes = sizes.tile_bytes;
    tried.options.block_bytes = sizes.block_bytes;
    for (const Workload* workload : plan.workloads)
      std::ranges::move(tried.series_of(*workload), std::back_inserter(all));
  }
  return {plan_of_round(all, plan.options, false), [=] { return tune_blocking(plan, tunings, all); }};
}

}  // namespace sievekit::cli
