#include "base/buffer.hpp"
#include "cli/commands/commands.hpp"
#include "io/rows/factor_rows.hpp"
#include "parallel/executor.hpp"

namespace sievekit::cli {
namespace {

using namespace detail;

void factor_all(Call& call) {
  constexpr size_t kPerTask = 256;
  Report report(call, Results::rows);
  const auto append = call.has("--exponents") ? append_prime_powers : append_factors;
  for_each_input_batch(call, report, [&](std::span<const u64> numbers) {
    std::vector<Bytes> texts(ceil_div(numbers.size(), kPerTask));
    Job job(call.options());
    execute(job, job.plan("factoring", {"factor", texts.size()}, {}, texts.size()), [&](const Task& task) {
      const size_t first = task.index * kPerTask;
      const auto mine = numbers.subspan(first, std::min(kPerTask, numbers.size() - first));
      for (const u64 n : mine) append(texts[task.index], report.format(), n, factor(n));
    });
    for (const Bytes& text : texts) report.line(view(text).substr(0, text.size() - 1));
  });
  report.finish();
}

}  // namespace

void add_factor(Commands& commands) {
  commands.push_back({"factor",
                      "[X...]",
                      "Factor each number; without any, read standard input",
                      "  sievekit factor 360 2^64-1\n"
                      "  sievekit factor --exponents 720\n"
                      "  seq 10 | sievekit factor",
                      factor_all,
                      {{"--exponents", nullptr, "Print a repeated factor once, as in 2^4"}},
                      Work::none});
}

}  // namespace sievekit::cli
