// Single numbers: trial division by a few primes, then the kernels' tests.
#include "arithmetic/primality.hpp"

#include <array>

#include "arithmetic/divisors.hpp"
#include "base/errors.hpp"
#include "base/range.hpp"
#include "parallel/executor.hpp"
#include "sievekit/wide.hpp"

namespace sievekit {

using namespace detail;

namespace {

enum class Verdict { composite, prime, unknown };

// The first divisors are tried without branches, which would be mispredicted more often than not. The others
// pay only for as long as each is likelier to spare a test than to delay it.
template <size_t kTried, class Word>
Verdict trial_divide(Word n) {
  constexpr auto kFirst = std::span<const Divisor, 8>(kDivisors.data(), 8);
  bool has_factor = n % 2 == 0;
#pragma GCC unroll 8
  for (const Divisor& divisor : kFirst) has_factor |= divisor.divides(n);
  if (n <= kFirst.back().prime)
    return n == 2 || std::ranges::count(kFirst, static_cast<u64>(n), &Divisor::prime) != 0 ? Verdict::prime
                                                                                           : Verdict::composite;
  if (has_factor) return Verdict::composite;
#pragma GCC unroll 8
  for (const Divisor& divisor : std::span(kDivisors.data() + 8, kTried - 8)) {
    if (divisor.divides(n)) return n == divisor.prime ? Verdict::prime : Verdict::composite;
  }
  return n < kDivisors[kTried].prime * kDivisors[kTried].prime ? Verdict::prime : Verdict::unknown;
}

constexpr size_t kBatch = 2048;

template <class Word>
void test_batch(const Kernels& kernels, std::span<const Word> numbers, bool* out) {
  std::array<Word, kBatch> doubtful;
  size_t count = 0;
  for (size_t i = 0; i < numbers.size(); ++i) {
    const Verdict verdict = trial_divide<32>(numbers[i]);
    out[i] = verdict == Verdict::prime;
    if (verdict == Verdict::unknown) doubtful[count++] = numbers[i];
  }
  count = keep_primes(kernels, std::span(doubtful).first(count));
  for (size_t i = 0, next = 0; next < count; ++i) {  // the primes are a subsequence of the numbers
    if (numbers[i] != doubtful[next]) continue;
    out[i] = true;
    ++next;
  }
}

template <class Word>
void test_each(std::span<const Word> numbers, std::span<bool> out, const Options& options) {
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

template <class Word>
Word prime_after(Word x) {
  if (const auto prime = first_prime_in(BasicRange<Word>{0, ~Word{0}}.above(x)))
    return static_cast<Word>(*prime);
  fail(ErrorKind::not_found, "there is no prime after {} below 2^{}", x, 8 * sizeof x);
}

}  // namespace

std::optional<u128> detail::first_prime_in(WideRange range) {
  for (; !range.empty(); range = range.above(range.first)) {
    if (wide::is_prime(range.first)) return range.first;
  }
  return std::nullopt;
}

std::optional<u128> detail::last_prime_in(WideRange range) {
  for (; !range.empty(); range = range.below(range.last)) {
    if (wide::is_prime(range.last)) return range.last;
  }
  return std::nullopt;
}

bool is_prime(Whole given) noexcept {
  u64 n = given;
  const Verdict verdict = n <= kMax32 ? trial_divide<32>(n) : trial_divide<80>(n);
  if (verdict != Verdict::unknown) return verdict == Verdict::prime;
  return supported_kernels().back()->keep_primes({&n, 1}) == 1;
}

bool wide::is_prime(WideWhole given) noexcept {
  u128 n = given;
  if (n <= kMax64) return sievekit::is_prime(static_cast<u64>(n));
  return trial_divide<80>(n) == Verdict::unknown && supported_kernels().back()->keep_wide_primes({&n, 1}) == 1;
}

void is_prime(std::span<const u64> numbers, std::span<bool> out, const Options& options) {
  test_each(numbers, out, options);
}

void wide::is_prime(std::span<const u128> numbers, std::span<bool> out, const Options& options) {
  if (std::ranges::any_of(numbers, [](u128 n) { return n > kMax64; })) return test_each(numbers, out, options);
  test_each<u64>(std::vector<u64>(numbers.begin(), numbers.end()), out,
                 options);  // which is several times as fast
}

u64 next_prime(Limit x) { return prime_after<u64>(x); }

u128 wide::next_prime(WideLimit x) { return prime_after<u128>(x); }

u64 prev_prime(Whole x) { return static_cast<u64>(wide::prev_prime(x)); }

u128 wide::prev_prime(WideWhole x) {
  if (const auto prime = last_prime_in(WideRange{0, kMax128}.below(x))) return *prime;
  fail(ErrorKind::not_found, "there is no prime before {}", x);
}

}  // namespace sievekit
