// Runs that ship with the program, among which a report places its own.
#include <algorithm>
#include <array>

#include "base/formatted.hpp"
#include "machine_bench/run.hpp"

namespace sievekit::cli {

using namespace detail;

namespace {

struct ReferenceRun {
  std::string_view engine;
  u64 workloads_version;
  const char* date;
  const char* machine;
  u64 threads;
  std::array<double, 3> scores;  // in the order of headlines()
};

// Each is copied from the output of a plain `sievekit bench` that could be quoted, with no flag but --isa.
constexpr std::array kReferenceRuns{
    ReferenceRun{"2.1.0", 3, "2027-01-02", "Zen 5 EPYC, virtual, AVX-512", 2, {2951.7, 5828.8, 9446.6}},
    ReferenceRun{"2.1.0", 3, "2027-01-02", "Zen 5 EPYC, virtual, --isa avx2", 2, {2716.3, 5369.6, 8513.1}},
    ReferenceRun{"2.1.0", 3, "2027-01-02", "Zen 5 EPYC, virtual, --isa portable", 2, {1821.7, 3644.0, 6629.2}},
};

}  // namespace

void add_reference_runs(Document& document, const Run& run) {
  if (run.scores.empty() || run.size < 1) return;
  Gallery gallery{"Among other runs of this engine"};
  for (size_t kind = 0; kind < headlines().size(); ++kind) {
    const Score* const own = headlines()[kind].of(run);
    if (own == nullptr) continue;
    BarChart chart{formatted("The {} score of sievekit {}", headlines()[kind].name, run.engine()),
                   "millions a second; higher is better"};
    for (const ReferenceRun& other : kReferenceRuns) {
      if (other.engine != run.engine() || other.workloads_version != run.workloads_version) continue;
      chart.bars.push_back(
          {formatted("{}, {}, {}", other.machine, threads_text(kind == 0 ? 1 : other.threads), other.date),
           other.scores.at(kind), 0, 0});
    }
    if (chart.bars.empty()) return;
    chart.bars.push_back({formatted("This run: {}, {}", run.name(), threads_text(own->threads)),
                          own->estimate.value, own->estimate.margin, 1});
    std::ranges::stable_sort(chart.bars, std::greater(), &BarChart::Bar::value);
    gallery.bar_charts.push_back(chart);
  }
  document.add(gallery);
}

}  // namespace sievekit::cli
