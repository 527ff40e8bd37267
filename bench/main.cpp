#include "sievekit/options.hpp"
#include "suites.hpp"

namespace sievekit::bench {

void add(const std::string& name, u64 items, std::function<u64()> work) {
  const auto run = [items, work = std::move(work)](benchmark::State& state) {
    for ([[maybe_unused]] const auto turn : state) benchmark::DoNotOptimize(work());
    state.SetItemsProcessed(state.iterations() * static_cast<i64>(items));
  };
  benchmark::RegisterBenchmark(name.c_str(), run)->UseRealTime()->Unit(benchmark::kMicrosecond);
}

std::vector<unsigned> thread_counts() {
  std::vector<unsigned> counts;
  for (unsigned threads = 1; threads < worker_count(); threads *= 2) counts.push_back(threads);
  counts.push_back(worker_count());
  return counts;
}

u64 power_of_ten(int exponent) { return exponent == 0 ? 1 : 10 * power_of_ten(exponent - 1); }

}  // namespace sievekit::bench

int main(int argc, char** argv) {
  using namespace sievekit::bench;
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  for (const auto add_suite : {add_kernels, add_jobs, add_library, add_numbers, add_sums}) add_suite();
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
}
