// The terms that need only pi(v): the easy leaves, and P2.
//
// For p above sqrt(y), the m of a leaf is a prime q. If v = x / (p q) is below p^2, then phi(v, b - 1) is
// 1 + pi(v) - pi(p - 1), or just 1 once v is below p. With n = x / p, the sum of pi(n / q) counts the pairs of
// primes with q r <= n. So, as Gourdon saw, the q above sqrt(n) can be traded for the far fewer r below it.
#pragma once

#include "primes/formula/hard_leaves.hpp"
#include "sieve/eratosthenes/plane_sieve.hpp"

namespace sievekit::detail::inline primes_layer {

// The leaves of one prime p above sqrt(y), by their q.
struct EasyFactors {
  EasyFactors(u64 x, u64 y, u64 p)
      : n(x / p),
        all{std::max(p, last_hard_factor(x, y, p)) + 1, y},
        easy(all.up_to(n / p)),
        direct(easy.up_to(isqrt(n))),
        traded(easy.above(isqrt(n))),
        partners(traded.empty() ? Range::none() : Range{n / traded.last + 1, n / traded.first}) {}

  u64 n;
  Range all;       // those that are not hard
  Range easy;      // those with v >= p
  Range direct;    // those whose pi(n / q) is looked up
  Range traded;    // the others
  Range partners;  // the r that pair with some of the traded q, but not with all
};

// The sum of pi(n / q) over the direct q and the partners, as far as n / q lies in the tally's range.
template <class Tally>
auto look_up(const LeafTables& tables, const EasyFactors& factors, const Tally& tally, Range range) {
  const Range window = divisors_for(factors.n, range);
  const Range direct = factors.direct & window;
  const Range partners = factors.partners & window;
  const Range both = direct & partners;
  Part<typename Tally::Value> part;
  const auto add = [&](Range primes, unsigned times) {
    if (!primes.empty())
      part.add(tally.leaves(factors.n, tables.primes_in(primes)), typename Tally::Value{times});
  };
  add(both, 2);
  for (const Range primes : {direct, partners}) {
    add(both.empty() ? primes : primes.up_to(both.first - 1), 1);
    if (!both.empty()) add(primes.above(both.last), 1);
  }
  return part;
}

// All that can be found from the table of the primes up to y.
template <class Tally>
class LowLeaves {
 public:
  using Value = typename Tally::Value;

  LowLeaves(const LeafTables& tables, const Tally& model)
      : tables_(tables), tally_(model.fresh()), bitless_(model.weight(2) + model.weight(3) + model.weight(5)) {
    tally_.tally(tables.prime_bits(), 0);
  }

  // The weight of the primes up to v, for 5 <= v <= y.
  [[nodiscard]] Value pi(u64 v) const { return bitless_ + tally_.up_to(v); }

  [[nodiscard]] Value of_prime(u64 p) const {
    const EasyFactors factors(tables_.x, tables_.y, p);
    const Part<Value> found = look_up(tables_, factors, tally_, {0, tables_.y});
    Value total =
        found.total + bitless_ * found.weight + within(factors.all) - within(factors.easy) * pi(p - 1);
    if (const Range traded = factors.traded; !traded.empty())
      total += pi(factors.n / traded.last) * within(traded) - within(factors.partners) * pi(traded.first - 1);
    return tally_.weight(p) * total;
  }

  // The primes above the cube root of x have only leaves that are 1. Those count the pairs of such primes.
  [[nodiscard]] Value of_primes_above(u64 bound) const {
    const Divisors primes = tables_.primes_in({bound + 1, tables_.y});
    Value all = 0;
    Value squares = 0;
    for (const u64 p : std::span(primes.values, primes.count)) {
      tally_.add_weight(all, p);
      tally_.add_weight(squares, p * p);
    }
    return (all * all - squares) / 2;
  }

 private:
  [[nodiscard]] Value within(Range range) const {
    return range.empty() ? Value{} : pi(range.last) - pi(range.first - 1);
  }

  const LeafTables& tables_;
  Tally tally_;
  Value bitless_;  // the weight of 2, 3 and 5
};

// One worker's means to sieve the primes between y and x / y, and to look up the terms that fall among them.
template <class Tally>
class HighLeaves {
 public:
  using Value = typename Tally::Value;

  struct Result {
    Part<Value> terms{};
    Value primes = 0;    // the weight of those in the task's range
    Value divisors = 0;  // ... of the p of P2 that it has met
    Value squares = 0;   // the sum of the squares of the latter's weights
  };

  HighLeaves(Job& job, const LeafTables& tables, const Tally& model,
             const std::shared_ptr<const SievingPrimes>& primes, u64 root)
      : job_(job), tables_(tables), sieve_(job, primes, root), divisor_sieve_(job), tally_(model.fresh()) {}

  Result run(Range range) {
    Result result;
    const Partition segments(range, 30 * max_segment_rows(job_.tuning()), 30);
    for (u64 index = 0; index < segments.count(); ++index) {
      const Segment segment = sieve_.segment(segments[index]);
      const size_t size = words_for(30 * segment.bits().size());
      const std::span words(words_.room(size), size);
      std::ranges::fill(words.last(RankedBits::kWordsAtOnce), 0);
      std::memcpy(words.data(), segment.bits().data(), segment.bits().size());
      tally_.tally(words, segment.origin());
      Part<Value> part = easy_leaves(segment.range());
      subtract_p2(segment.range(), part, result);
      part.total += part.weight * result.primes;
      result.terms.add(part, 1);
      result.primes += tally_.total();
      job_.poll();
    }
    return result;
  }

 private:
  [[nodiscard]] Part<Value> easy_leaves(Range segment) const {
    const Range candidates{std::max({kLastPeriodicPrime, isqrt(tables_.y), isqrt(segment.first)}) + 1,
                           std::min(tables_.y, isqrt(tables_.x / segment.first))};
    const Divisors primes = tables_.primes_in(candidates);
    Part<Value> part;
    for (const u32 p : std::span(primes.values, primes.count))
      part.add(look_up(tables_, EasyFactors(tables_.x, tables_.y, p), tally_, segment), tally_.weight(p));
    return part;
  }

  void subtract_p2(Range segment, Part<Value>& part, Result& result) {
    const Range divisors = divisors_for(tables_.x, segment) & Range{tables_.y + 1, isqrt(tables_.x)};
    if (divisors.empty()) return;
    Part<Value> taken;
    visit_primes(job_, divisor_sieve_, divisors, [&](std::span<const u64> primes) {
      for (const u64 p : primes) {
        tally_.add_leaf(taken.total, tables_.x / p, p);
        tally_.add_weight(taken.weight, p);
        tally_.add_weight(result.squares, p * p);
      }
    });
    part.add(taken, Value{0} - 1);
    result.divisors += taken.weight;
  }

  Job& job_;
  const LeafTables& tables_;
  PlaneSieve sieve_;
  PlaneSieve divisor_sieve_;
  Buffer<u64> words_;
  Tally tally_;
};

}  // namespace sievekit::detail::inline primes_layer
