// Factoring many numbers, in parallel batches that are taken in order.
#include "arithmetic/factor.hpp"
#include "io/output/plan_output.hpp"
#include "io/rows/factor_rows.hpp"
#include "parallel/executor.hpp"
#include "sievekit/output.hpp"

namespace sievekit {

using namespace detail;

namespace {

// A few milliseconds of the hardest numbers.
constexpr size_t kNumbersPerTask = 256;

// About what the factors of a 64-bit number take, with room for their vector to double.
constexpr u64 kBytesPerNumber = 80;

// Calls produce(batch, slot) in parallel, and consume(slot) in order.
template <class Slot, class Produce, class Consume>
void in_batches(Job& job, std::span<const u64> numbers, const Produce& produce, const Consume& consume) {
  const u64 tasks = ceil_div(numbers.size(), kNumbersPerTask);
  const auto run_task = [&](const Task& task, Slot& slot) {
    const auto rest = numbers.subspan(task.index * kNumbersPerTask);
    produce(rest.first(std::min(rest.size(), kNumbersPerTask)), slot);
  };
  const Stage stage = job.plan("factoring each number", {"factor", tasks, numbers.size()}, {}, tasks);
  execute_in_order<Slot>(job, stage, run_task, [&](const Slot& slot) {
    consume(slot);
    return true;
  });
}

}  // namespace

Factorisations factor_each(std::span<const u64> numbers, const Options& options) {
  require_memory(saturating_mul(numbers.size(), kBytesPerNumber), "these factors");
  const auto factor_batch = [](std::span<const u64> batch, Factorisations& own) {
    own.offsets.clear();
    own.primes.clear();
    for (const u64 n : batch) {
      const Factors factors = factorize(n);
      own.primes.insert(own.primes.end(), factors.span().begin(), factors.span().end());
      own.offsets.push_back(own.primes.size());
    }
  };
  Factorisations all{{0}, {}};
  Job job(options);
  in_batches<Factorisations>(job, numbers, factor_batch, [&](const Factorisations& own) {
    for (const u64 end : own.offsets) all.offsets.push_back(all.primes.size() + end);
    all.primes.insert(all.primes.end(), own.primes.begin(), own.primes.end());
  });
  return all;
}

void write_each_factored(std::span<const u64> numbers, FactorStyle style, const Output& output,
                         const Options& options) {
  const Format format = choose_format(output, {Format::text, Format::json, Format::jsonl}, "factorisations");
  const auto append = style == FactorStyle::exponents ? append_prime_powers : append_factors;
  const auto encode_batch = [&](std::span<const u64> batch, Bytes& rows) {
    rows.clear();
    for (const u64 n : batch) append(rows, format, n, factorize(n).span());
  };
  const Layout layout{.format = format, .job = "factor", .estimate = 0, .resumable = false};
  Job job(options);
  plan_output(job, output, layout);
  const auto sink = Sink::open(output, layout);
  in_batches<Bytes>(job, numbers, encode_batch, [&](const Bytes& rows) { sink->write({view(rows), 0, 0, 0}); });
  sink->finish({});
}

}  // namespace sievekit
