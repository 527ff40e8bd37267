// The calls for sums of a multiplicative function: they check it, ask it for its values, and choose the moduli.
#include "sievekit/multiplicative.hpp"

#include <cmath>

#include "base/errors.hpp"
#include "base/estimates.hpp"
#include "sieve/eratosthenes/sieving_primes.hpp"
#include "sievekit/info.hpp"
#include "sievekit/primes.hpp"
#include "tables/multiplicative/modular_sums.hpp"
#include "tables/multiplicative/moduli.hpp"

namespace sievekit {

using namespace detail;

namespace {

constexpr size_t kMaxDegree = 8;
// A quotient is worked out in signed words. Memory ends well before this.
constexpr u64 kMaxSummed = u64{1} << 62;
// The polynomial is checked at the primes up to here, which are many more than its degree.
constexpr u64 kLastCheckedPrime = 1000;

i128 ask(const Multiplicative& function, u64 prime, unsigned exponent) {
  const HostFloatMode mode;
  return function.at(prime, exponent);
}

// An exact value is compared modulo 2^128, in which `at` gives it too.
void check_polynomial(const Multiplicative& function) {
  if (!function.at) reject("the function needs its values at prime powers");
  for (const u64 exception : function.exceptions) {
    if (!is_prime(exception)) reject("an exception must be a prime, and {} is not", exception);
  }
  const auto reduced = [modulus = i128{function.modulus}](i128 n) {
    return static_cast<u128>(modulus != 0 ? (n % modulus + modulus) % modulus : n);
  };
  for (const u64 prime : small_primes({0, kLastCheckedPrime})) {
    if (std::ranges::count(function.exceptions, prime) != 0) continue;
    u128 expected = 0;
    for (auto coefficient = function.at_primes.rbegin(); coefficient != function.at_primes.rend();
         ++coefficient)
      expected = reduced(static_cast<i128>(expected * prime + reduced(*coefficient)));
    if (const u128 given = reduced(ask(function, prime, 1)); given != expected) {
      reject("at({}, 1) is {}, but at_primes gives {}; mend it, or name {} as an exception", prime,
             to_string(static_cast<i128>(given)), to_string(static_cast<i128>(expected)), prime);
    }
  }
}

void ask_for_values(Job& job, const Multiplicative& function, u64 x, PrimePowerValues& values) {
  for (const u64 prime : function.exceptions) {
    if (prime <= x) values.exceptions.emplace_back(prime, ask(function, prime, 1));
  }
  std::ranges::sort(values.exceptions);
  values.exceptions.erase(std::unique(values.exceptions.begin(), values.exceptions.end()),
                          values.exceptions.end());
  Array<i128>& higher = values.at_higher_powers.emplace();
  higher.reserve(values.primes.size() + 2 * max_primes({0, icbrt(x)}) + 512);
  for (const u64 prime : values.primes) {
    unsigned exponent = 2;
    for (u64 rest = x / prime; rest >= prime; rest /= prime) higher.push_back(ask(function, prime, exponent++));
    if (prime % 1024 == 1) job.poll();
  }
}

// By Rankin's trick, with s the degree plus 1: the sum of |f| is at most x^s times the Euler product of |f| at
// s.
double bits_of_bound(const PrimePowerValues& values, u64 x) {
  const auto size = [](i128 n) { return std::abs(static_cast<double>(n)); };
  const double s = real(values.polynomial.size() + (values.polynomial.empty() ? 1 : 0));
  double coefficients = 0;
  for (const i128 coefficient : values.polynomial) coefficients += size(coefficient);
  double bits = s * std::log2(real(x));
  if (!values.at_higher_powers) return bits + std::log2(1 + coefficients);

  // A number has at most one prime above the root, and the reciprocals of those add up to less than 2.
  bits += std::log2(1 + 2 * coefficients);
  for (const auto& [prime, value] : values.exceptions)
    bits += std::log2(1 + size(value) / std::pow(real(prime), s));
  auto higher = values.at_higher_powers->begin();
  for (const u64 prime : values.primes) {
    const double shrinking = std::pow(real(prime), -s);
    double factor = 1 + coefficients / real(prime);
    double weight = shrinking;
    for (u64 rest = x / prime; rest >= prime; rest /= prime) {
      weight *= shrinking;
      factor += size(*higher++) * weight;
    }
    bits += std::log2(factor);
  }
  return bits;
}

// The sums at all the quotients or only at x, which is at least 1. Without a function they are over the primes.
std::vector<i128> find_sums(const Multiplicative* function, std::vector<i128> polynomial, u64 x, u64 modulus,
                            bool at_all, const Options& options) {
  while (!polynomial.empty() && polynomial.back() == 0) polynomial.pop_back();
  if (polynomial.size() > kMaxDegree + 1)
    reject("the degree must be at most {}, not {}", kMaxDegree, polynomial.size() - 1);
  if (x > kMaxSummed) reject("these sums reach 2^62, not {}", x);
  const u64 scale = function != nullptr ? kExponentialScale : kLogarithmScale;
  std::optional<Moduli> moduli;
  if (modulus != 0) moduli = Moduli::for_residue(modulus, scale);

  Job job(options);
  if (function != nullptr) check_polynomial(*function);
  if (x == 0) return std::vector<i128>(at_all ? 0 : 1);
  const Quotients quotients(x);
  const Range indices{at_all ? 1 : quotients.size() - 1, quotients.size() - 1};
  require_memory(indices.size() * (sizeof(i128) + sizeof(u64)), "the sums at all the quotients");
  const Stage stage = job.plan([&](const Resources& machine) {
    const u64 widest = moduli && moduli->passes() == 1 ? moduli->of_pass(0) : kMax64;
    const u64 values_bytes = max_primes({0, quotients.root()}) * (sizeof(u32) + sizeof(i128));
    const Footprint memory = modular_sums_footprint(x, widest) + Footprint{values_bytes};
    const double nanoseconds = modular_sums_nanoseconds(x, polynomial);
    const u64 wanted =
        1 + saturating_cast(nanoseconds / (kNanosecondsPerNumber * real(machine.tuning.thread_grain)) / 8);
    return Stage{.method = "Dirichlet series of rough numbers",
                 .workers = machine.workers(wanted, memory),
                 .memory = memory,
                 .nanoseconds = nanoseconds};
  });

  PrimePowerValues values{.polynomial = std::move(polynomial),
                          .primes = primes_up_to(job, quotients.root(), stage.workers)};
  if (function != nullptr) ask_for_values(job, *function, x, values);
  if (!moduli) moduli = Moduli::for_integer(bits_of_bound(values, x), scale);
  job.expect(moduli->passes() * modular_sums_work(values.polynomial));

  std::vector<i128> sums(indices.size());
  for (size_t pass = 0; pass < moduli->passes(); ++pass) {
    find_modular_sums(job, stage.workers, values, x, moduli->of_pass(pass), indices, [&](u64 index, u64 found) {
      const std::optional<i128> sum = moduli->take(sums[index - indices.first], pass, found);
      if (!sum)
        fail(ErrorKind::overflow, "the sum up to {} does not fit int128; give a modulus", quotients[index]);
      sums[index - indices.first] = *sum;
    });
  }
  return sums;
}

QuotientSums with_quotients(u64 x, std::vector<i128> sums) {
  const Quotients quotients(x);
  QuotientSums found{std::vector<u64>(sums.size()), std::move(sums)};
  for (size_t i = 0; i < found.quotients.size(); ++i) found.quotients[i] = quotients[i + 1];
  return found;
}

}  // namespace

int128 sum_multiplicative(const Multiplicative& function, Limit x, const Options& options) {
  return find_sums(&function, function.at_primes, x, function.modulus, false, options)[0];
}

QuotientSums multiplicative_sums_at_quotients(const Multiplicative& function, Limit x, const Options& options) {
  return with_quotients(x, find_sums(&function, function.at_primes, x, function.modulus, true, options));
}

QuotientSums prime_sums_at_quotients(Whole power, Limit x, Whole modulus, const Options& options) {
  if (power > kMaxDegree) reject("the power must be at most {}, not {}", kMaxDegree, u64{power});
  std::vector<i128> polynomial(power + 1);
  polynomial.back() = 1;
  return with_quotients(x, find_sums(nullptr, polynomial, x, modulus, true, options));
}

}  // namespace sievekit
