#include "primes/methods.hpp"

#include "base/named.hpp"
#include "sieve/registry.hpp"

namespace sievekit::detail {
namespace {

// At no height does a sieve take longer than this for a number of a wide range.
constexpr double kMaxNanosecondsPerNumber = 4;

double sieve_nanoseconds(const Job& job, const Variant& sieve, Total total, Range range) {
  const Query query{range, total == Total::count ? Request(CountRequest()) : MatchRequest()};
  double nanoseconds = 0;
  for (const SieveStage& stage : sieve.plan(query, {job.tuning(), 1, kMax64})) nanoseconds += stage.nanoseconds;
  return nanoseconds;
}

}  // namespace

std::span<const PrimeMethod> prime_methods() {
  static const std::vector<PrimeMethod> all = [] {
    std::vector<PrimeMethod> methods{
        {"auto", "the cheapest method, a formula included", true, &kCheapestSieve, true}};
    for (const Variant& sieve : variants())
      methods.push_back({sieve.name, sieve.summary, sieve.threaded, &sieve, false});
    methods.push_back({"combinatorial", "a formula, in about x^(2/3) steps", true, nullptr, true});
    return methods;
  }();
  return all;
}

const PrimeMethod& prime_method_named(std::string_view name) {
  return find_named(prime_methods(), name, "algorithm");
}

const Variant& variant_named(std::string_view name) {
  const PrimeMethod& method = prime_method_named(name);
  if (method.sieve == nullptr)
    reject("the {} algorithm only counts or adds all the primes of a range, and finds the nth; choose a sieve",
           name);
  return *method.sieve;
}

bool takes_formula(const Job& job, Total total, Range range, const Pattern* pattern, u64 points) {
  const PrimeMethod& method = prime_method_named(job.algorithm());
  if (!method.has_formula || (pattern != nullptr && !is_every_prime(*pattern))) return false;
  if (job.frame().is_wide() && method.sieve == nullptr)
    reject("the {} algorithm reaches 2^64-1; use the algorithm auto or sieve", method.name);
  if (job.frame().is_wide() || method.sieve == nullptr) return method.sieve == nullptr;
  const double formula = real(points) * (formula_nanoseconds(total, range.last) +
                                         formula_nanoseconds(total, saturating_sub(range.first, 1)));
  // Small jobs are spared the planning of a sieve that they will run anyway.
  if (range.empty() || formula >= kMaxNanosecondsPerNumber * real(range.size())) return false;
  return formula < sieve_nanoseconds(job, *method.sieve, total, range);
}

}  // namespace sievekit::detail

std::vector<sievekit::Algorithm> sievekit::sieve_algorithms() {
  return detail::describe(detail::prime_methods(), [](const auto& method) { return method.sieve != nullptr; });
}

std::vector<sievekit::Algorithm> sievekit::formula_algorithms() {
  return detail::describe(detail::prime_methods(), [](const auto& method) { return method.has_formula; });
}
