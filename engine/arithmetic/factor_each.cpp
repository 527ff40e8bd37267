// Factoring many numbers, in parallel batches that are taken in order.
#include "arithmetic/factor.hpp"
#include "io/output/plan_output.hpp"
#include "io/rows/factor_rows.hpp"
#include "parallel/executor.hpp"
#include "sievekit/wide.hpp"

namespace sievekit {

using namespace detail;

namespace {

// A few milliseconds of the hardest 64-bit numbers. A single larger one can take longer.
size_t numbers_per_task(u128 largest) { return largest <= kMax64 ? 256 : 1; }

Factors factors_of(u64 n) { return factorize(n); }
BasicFactors<u128> factors_of(u128 n) { return factorize_wide(n); }

// About what the factors of a 64-bit number take, with room for their vector to double.
constexpr u64 kBytesPerNumber = 80;

// Calls produce(batch, slot) in parallel, and consume(slot) in order.
template <class Slot, class Word, class Produce, class Consume>
void in_batches(Job& job, std::span<const Word> numbers, const Produce& produce, const Consume& consume) {
  const size_t batch_size = numbers_per_task(numbers.empty() ? 0 : std::ranges::max(numbers));
  const u64 tasks = ceil_div(numbers.size(), batch_size);
  const auto run_task = [&](const Task& task, Slot& slot) {
    const auto rest = numbers.subspan(task.index * batch_size);
    produce(rest.first(std::min(rest.size(), batch_size)), slot);
  };
  const Stage stage = job.plan("factoring each number", {"factor", tasks, numbers.size()}, {}, tasks);
  execute_in_order<Slot>(job, stage, run_task, [&](const Slot& slot) {
    consume(slot);
    return true;
  });
}

template <class Word>
BasicFactorisations<Word> factor_all(std::span<const Word> numbers, const Options& options) {
  using Found = BasicFactorisations<Word>;
  require_memory(saturating_mul(numbers.size(), kBytesPerNumber * sizeof(Word) / sizeof(u64)), "these factors");
  const auto factor_batch = [](std::span<const Word> batch, Found& own) {
    own.offsets.clear();
    own.primes.clear();
    for (const Word n : batch) {
      const auto factors = factors_of(n);
      own.primes.insert(own.primes.end(), factors.span().begin(), factors.span().end());
      own.offsets.push_back(own.primes.size());
    }
  };
  Found all{{0}, {}};
  Job job(options);
  in_batches<Found>(job, numbers, factor_batch, [&](const Found& own) {
    for (const u64 end : own.offsets) all.offsets.push_back(all.primes.size() + end);
    all.primes.insert(all.primes.end(), own.primes.begin(), own.primes.end());
  });
  return all;
}

}  // namespace

Factorisations factor_each(std::span<const u64> numbers, const Options& options) {
  return factor_all(numbers, options);
}

BasicFactorisations<u128> wide::factor_each(std::span<const u128> numbers, const Options& options) {
  return factor_all(numbers, options);
}

void write_each_factored(std::span<const u64> numbers, FactorStyle style, const Output& output,
                         const Options& options) {
  wide::write_each_factored(std::vector<u128>(numbers.begin(), numbers.end()), style, output, options);
}

void wide::write_each_factored(std::span<const u128> numbers, FactorStyle style, const Output& output,
                               const Options& options) {
  const Format format = choose_format(output, {Format::text, Format::json, Format::jsonl}, "factorisations");
  const auto append = style == FactorStyle::exponents ? append_prime_powers : append_factors<u128>;
  const auto encode_batch = [&](std::span<const u128> batch, Bytes& rows) {
    rows.clear();
    for (const u128 n : batch) append(rows, format, n, factorize_wide(n).span());
  };
  const Layout layout{.format = format, .job = "factor", .estimate = 0, .resumable = false};
  Job job(options);
  plan_output(job, output, layout);
  const auto sink = Sink::open(output, layout);
  in_batches<Bytes>(job, numbers, encode_batch, [&](const Bytes& rows) { sink->write({view(rows), 0, 0, 0}); });
  sink->finish({});
}

}  // namespace sievekit
