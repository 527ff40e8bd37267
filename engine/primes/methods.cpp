#include "primes/methods.hpp"

#include "base/named.hpp"
#include "parallel/method.hpp"
#include "primes/run_sums.hpp"
#include "primes/sieve_run.hpp"
#include "sieve/registry.hpp"

namespace sievekit::detail::inline primes_layer {
namespace {

using TotalMethod = Method<TotalQuestion, WideSum>;

Query query_for(const Job& job, const TotalQuestion& question) {
  const Request request = question.total == Total::count ? Request(CountRequest()) : MatchRequest();
  return {.range = question.range, .request = request, .pattern = question.pattern, .frame = job.frame()};
}

bool is_of_every_prime(const TotalQuestion& question) {
  return question.pattern == nullptr || is_every_prime(*question.pattern);
}

bool is_of_single_primes(const TotalQuestion& question) {
  return question.pattern == nullptr || question.pattern->members() == 1;
}
u64 modulus_of(const TotalQuestion& question) {
  return question.pattern != nullptr ? question.pattern->modulus() : 1;
}

Work<WideSum> plan_one_total_by_formula(Job& job, const TotalQuestion& question) {
  const u64 residue = question.pattern != nullptr ? question.pattern->residue() : 0;
  return [totals = plan_totals_by_formula(job, question.total, question.range, modulus_of(question)), residue] {
    return WideSum(totals()[residue]);
  };
}

[[noreturn]] void refuse_to_visit(std::string_view algorithm) {
  reject(
      "the {} algorithm only counts or adds the primes of a range or of a residue class, and finds the nth; "
      "choose a sieve",
      algorithm);
}

// One pass gives the totals at any number of points.
double price_of_sieve(Job& job, const TotalQuestion& question, u64 /*points*/) {
  const Query query = query_for(
      job, {question.total, question.range, is_of_every_prime(question) ? nullptr : question.pattern});
  if (question.range.empty()) return 0;
  double nanoseconds = 0;
  for (const SieveStage& stage : variant_named(job.algorithm()).plan(query, {job.tuning(), 1, kMax64}))
    nanoseconds += stage.nanoseconds;
  return nanoseconds;
}

Work<WideSum> plan_by_sieve(Job& job, const TotalQuestion& question) {
  return [question, sieve = SieveRun(job, query_for(job, question))]() mutable {
    const size_t members = question.pattern != nullptr ? question.pattern->members() : 1;
    PerWorker<WideSum> totals(sieve.workers());
    sieve.for_each([&](const SieveTask& task) {
      WideSum& total = totals.get(task.worker);
      if (question.total == Total::count) {
        total += task.count();
        return;
      }
      task.read([&](std::span<const u64> run) {
        total += task.frame.sum(run.size() / members, sum_of_first_members(run, members));
      });
    });
    return totals.sum();
  };
}

double price_of_ends(Total total, Range range, u64 modulus, u64 points) {
  // At no height does a sieve take longer than this for a number of a wide range.
  constexpr double kMaxSieveNanoseconds = 4;
  if (range.empty()) return kNoOffer;
  const double both_ends = formula_nanoseconds(total, range.last, modulus) +
                           formula_nanoseconds(total, saturating_sub(range.first, 1), modulus);
  const double price = real(points) * both_ends;
  // Small jobs are so spared the pricing of a sieve that they will run anyway.
  return price < kMaxSieveNanoseconds * real(range.size()) ? price : kNoOffer;
}

double price_of_formula(Job& job, const TotalQuestion& question, u64 points) {
  if (!is_of_single_primes(question) || job.frame().is_wide()) return kNoOffer;
  return price_of_ends(question.total, question.range, modulus_of(question), points);
}

void require_narrow_frame(const Job& job) {
  if (job.frame().is_wide())
    reject("the {} algorithm reaches 2^64-1; use the algorithm auto or sieve", job.algorithm());
}

Work<WideSum> plan_by_formula(Job& job, const TotalQuestion& question) {
  if (!is_of_single_primes(question)) refuse_to_visit(job.algorithm());
  require_narrow_frame(job);
  return plan_one_total_by_formula(job, question);
}

// The formula reaches 2^64-1, and a sieve can go on from there.
std::pair<Range, TotalQuestion> split_at_64_bits(const Job& job, const TotalQuestion& question) {
  const WideRange numbers = job.frame().numbers(question.range);
  return {Frame().offsets(numbers),
          {question.total, job.frame().offsets(numbers.above(kMax64)), question.pattern}};
}

double price_of_both(Job& job, const TotalQuestion& question, u64 points) {
  if (!job.frame().is_wide() || !is_of_single_primes(question)) return kNoOffer;
  const auto [below, above] = split_at_64_bits(job, question);
  const double formula = price_of_ends(question.total, below, modulus_of(question), points);
  return formula == kNoOffer ? kNoOffer : formula + real(points) * price_of_sieve(job, above, 1);
}

Work<WideSum> plan_by_both(Job& job, const TotalQuestion& question) {
  const auto [below, above] = split_at_64_bits(job, question);
  return [formula = plan_one_total_by_formula(job, {question.total, below, question.pattern}),
          sieve = plan_by_sieve(job, above)] {
    WideSum total = formula();
    return total += sieve();
  };
}

constexpr TotalMethod kSieveMethod{price_of_sieve, plan_by_sieve};
constexpr TotalMethod kFormulaMethod{price_of_formula, plan_by_formula};
constexpr TotalMethod kBothMethod{price_of_both, plan_by_both};

struct PrimeAlgorithm {
  const char* name;
  const char* summary;
  bool threaded;
  const Variant& sieve;
  std::vector<const TotalMethod*> methods;

  [[nodiscard]] bool has(const TotalMethod& method) const { return std::ranges::count(methods, &method) != 0; }
};

std::span<const PrimeAlgorithm> prime_algorithms() {
  static const std::vector<PrimeAlgorithm> all = [] {
    std::vector<PrimeAlgorithm> algorithms{{"auto",
                                            "the cheapest method, a formula included",
                                            true,
                                            kCheapestSieve,
                                            {&kSieveMethod, &kFormulaMethod, &kBothMethod}}};
    for (const Variant& sieve : variants())
      algorithms.push_back({sieve.name, sieve.summary, sieve.threaded, sieve, {&kSieveMethod}});
    algorithms.push_back(
        {"combinatorial", "a formula, in about x^(2/3) steps", true, kCheapestSieve, {&kFormulaMethod}});
    return algorithms;
  }();
  return all;
}

const PrimeAlgorithm& prime_algorithm_named(std::string_view name) {
  return find_named(prime_algorithms(), name, "algorithm");
}

std::vector<Algorithm> algorithms_with(const TotalMethod& method) {
  return describe(prime_algorithms(), [&](const PrimeAlgorithm& algorithm) { return algorithm.has(method); });
}

}  // namespace

Work<WideSum> plan_total(Job& job, const TotalQuestion& question) {
  return cheapest(prime_algorithm_named(job.algorithm()).methods, job, question).plan(job, question);
}

bool takes_formula_for_classes(Job& job, const TotalQuestion& question, u64 modulus, u64 points) {
  const PrimeAlgorithm& algorithm = prime_algorithm_named(job.algorithm());
  if (!algorithm.has(kFormulaMethod) || !is_of_every_prime(question)) return false;
  if (!algorithm.has(kSieveMethod)) {
    require_narrow_frame(job);
    return true;
  }
  const double formula =
      job.frame().is_wide() ? kNoOffer : price_of_ends(question.total, question.range, modulus, points);
  return formula != kNoOffer && formula < price_of_sieve(job, question, points);
}

double price_without_sieve(const Options& options, Total total, u64 x) {
  return prime_algorithm_named(options.algorithm).has(kFormulaMethod) ? formula_nanoseconds(total, x)
                                                                      : kNoOffer;
}

bool is_cheaper_point_by_point(Job& job, const TotalQuestion& question, u64 points) {
  return &cheapest(prime_algorithm_named(job.algorithm()).methods, job, question, points) != &kSieveMethod;
}

const Variant& variant_named(std::string_view name) {
  const PrimeAlgorithm& algorithm = prime_algorithm_named(name);
  if (!algorithm.has(kSieveMethod)) refuse_to_visit(name);
  return algorithm.sieve;
}

Options for_walking(Options options) {
  options.algorithm = prime_algorithm_named(options.algorithm).sieve.name;
  return options;
}

}  // namespace sievekit::detail::inline primes_layer

std::vector<sievekit::Algorithm> sievekit::sieve_algorithms() {
  return detail::algorithms_with(detail::kSieveMethod);
}

std::vector<sievekit::Algorithm> sievekit::formula_algorithms() {
  return detail::algorithms_with(detail::kFormulaMethod);
}
