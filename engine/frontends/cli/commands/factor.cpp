#include "cli/commands/commands.hpp"

namespace sievekit::cli {
namespace {

using namespace detail;

void factor_all(Call& call) {
  constexpr size_t kPerTask = 256;
  Report report(call.output());
  for_each_input_batch(call, report, [&](std::span<const u64> numbers) {
    std::vector<Bytes> texts(ceil_div(numbers.size(), kPerTask));
    Job job(call.options(), numbers.size());
    job.for_each(texts.size(), job.lanes(texts.size()), [&](u64 task, unsigned /*lane*/) {
      const auto mine = numbers.subspan(task * kPerTask, std::min(kPerTask, numbers.size() - task * kPerTask));
      for (const u64 n : mine) append_factors(texts[task], report.format(), n, factor(n));
    });
    for (const Bytes& text : texts) report.line(view(text).substr(0, text.size() - 1));
  });
  report.finish();
}

}  // namespace

void add_factor(Commands& commands) {
  commands.push_back({"factor", "[X...]", "Factor each number; without any, read standard input",
                      "  sievekit factor 360 2^64-1\n"
                      "  seq 10 | sievekit factor",
                      factor_all});
}

}  // namespace sievekit::cli
