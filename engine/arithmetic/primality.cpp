// Single numbers: trial division by a few primes, then the Baillie-PSW kernel.
#include <array>

#include "arithmetic/divisors.hpp"
#include "base/errors.hpp"
#include "base/range.hpp"
#include "parallel/executor.hpp"
#include "sievekit/primes.hpp"

namespace sievekit {

using namespace detail;

namespace {

enum class Verdict { composite, prime, unknown };

// The first divisors are tried without branches, which would be mispredicted more often than not. The others
// pay only for as long as each is likelier to spare a test than to delay it.
template <size_t kTried>
Verdict trial_divide(u64 n) {
  constexpr auto kFirst = std::span<const Divisor, 8>(kDivisors.data(), 8);
  bool has_factor = n % 2 == 0;
#pragma GCC unroll 8
  for (const Divisor& divisor : kFirst) has_factor |= divisor.divides(n);
  if (n <= kFirst.back().prime)
    return n == 2 || std::ranges::count(kFirst, n, &Divisor::prime) != 0 ? Verdict::prime : Verdict::composite;
  if (has_factor) return Verdict::composite;
#pragma GCC unroll 8
  for (const Divisor& divisor : std::span(kDivisors.data() + 8, kTried - 8)) {
    if (divisor.divides(n)) return n == divisor.prime ? Verdict::prime : Verdict::composite;
  }
  return n < kDivisors[kTried].prime * kDivisors[kTried].prime ? Verdict::prime : Verdict::unknown;
}

constexpr size_t kBatch = 2048;

void test_batch(const Kernels& kernels, std::span<const u64> numbers, bool* out) {
  std::array<u64, kBatch> doubtful;
  size_t count = 0;
  for (size_t i = 0; i < numbers.size(); ++i) {
    const Verdict verdict = trial_divide<32>(numbers[i]);
    out[i] = verdict == Verdict::prime;
    if (verdict == Verdict::unknown) doubtful[count++] = numbers[i];
  }
  count = kernels.keep_primes({doubtful.data(), count});
  for (size_t i = 0, next = 0; next < count; ++i) {  // the primes are a subsequence of the numbers
    if (numbers[i] != doubtful[next]) continue;
    out[i] = true;
    ++next;
  }
}

}  // namespace

bool is_prime(u64 n) noexcept {
  const Verdict verdict = n <= kMax32 ? trial_divide<32>(n) : trial_divide<80>(n);
  if (verdict != Verdict::unknown) return verdict == Verdict::prime;
  return supported_kernels().back()->keep_primes({&n, 1}) == 1;
}

void is_prime(std::span<const u64> numbers, std::span<bool> out, const Options& options) {
  if (numbers.size() != out.size()) reject("is_prime needs as many results as numbers");
  Job job(options);

  if (numbers.empty()) return;
  const Partition batches({0, numbers.size() - 1}, kBatch);
  const Stage stage =
      job.plan("a primality test", {"test", batches.count(), numbers.size()}, {}, batches.count() / 16);
  execute(job, stage, [&](const Task& task) {
    const Range batch = batches[task.index];
    test_batch(job.kernels(), numbers.subspan(batch.first, batch.size()), &out[batch.first]);
  });
}

u64 next_prime(u64 x) {
  if (x >= kLargestPrime) {
    fail(ErrorKind::not_found, "there is no prime after {} below 2^64", x);
  }
  while (!is_prime(++x)) {
  }
  return x;
}

u64 prev_prime(u64 x) {
  if (x <= 2) fail(ErrorKind::not_found, "there is no prime before {}", x);
  while (!is_prime(--x)) {
  }
  return x;
}

}  // namespace sievekit
