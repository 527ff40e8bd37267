#include "base/text.hpp"
#include "cli/bench/modes.hpp"
#include "services/services.hpp"
#include "sievekit/info.hpp"

namespace sievekit::cli {
namespace {

#ifdef __clang__
constexpr std::string_view kCompiler = "clang " __clang_version__;
#else
constexpr std::string_view kCompiler = "g++ " __VERSION__;
#endif

}  // namespace

std::vector<Series> BenchPlan::series_of(const Workload& workload) const {
  std::vector<Series> all;
  for (const auto& [name, threaded] : workload.known()) {
    if (algorithms.empty() ? name != workload.algorithm : std::ranges::count(algorithms, name) == 0) continue;
    for (const unsigned count : threaded ? threads : std::vector{1U}) {
      all.push_back({&workload, workload.task(size), {count, name, options.isa, options.memory}});
      all.back().options.tuning = options.tuning;
    }
  }
  return all;
}

std::vector<Fact> BenchPlan::facts() const {
  const Machine here = machine();
  const auto [isa, tuning] = services::setup_of(options);
  return {{{"cpu", "CPU"}, here.cpu},
          {{"cores", "Cores"}, u64{here.threads}},
          {{"l1_bytes", "L1 cache", Field::bytes}, here.l1_bytes},
          {{"l2_bytes", "L2 cache", Field::bytes}, here.l2_bytes},
          {{"l3_bytes", "L3 cache", Field::bytes}, here.l3_bytes},
          {{"tile_bytes", "Tile", Field::bytes}, u64{tuning.tile_bytes}},
          {{"block_bytes", "Block", Field::bytes}, u64{tuning.block_bytes}},
          {{"isa", "Kernels"}, isa},
          {{"compiler", "Compiler"}, std::string(detail::trim(kCompiler))},
          {{"version", "Version"}, version()},
          {{"workloads_version", "Workload set"}, kWorkloadsVersion},
          {{"size", "Size"}, size}};
}

}  // namespace sievekit::cli
