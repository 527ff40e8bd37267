// Dirichlet series, each held as the sums of its coefficients up to every quotient of x, and the two products
// that modular_sums.cpp makes of them. Every step is shared among the workers.
#pragma once

#include <numeric>

#include "base/array.hpp"
#include "parallel/executor.hpp"
#include "tables/multiplicative/quotients.hpp"
#include "tables/multiplicative/residues.hpp"

namespace sievekit::detail::inline tables_layer {

template <class Word>
class SeriesArithmetic {
 public:
  using Series = Buffer<Word>;

  // The coefficients up to the root that are not 0.
  struct Terms {
    Array<u32> numbers;
    Array<Word> values;
  };

  // A rough number has no prime factor up to `smooth_limit`.
  SeriesArithmetic(Job& job, unsigned workers, Quotients quotients, Residues<Word> ring, u64 smooth_limit)
      : job_(job), workers_(workers), quotients_(quotients), ring_(ring), smooth_limit_(smooth_limit) {}

  // Calls work(part) for parts of the range, which have at least so many indices.
  template <class Work>
  void share(Range indices, const Work& work, u64 min_size = kMinTaskSize) const {
    const Partition parts(indices, std::max(min_size, ceil_div(indices.size(), kTasksPerWorker * workers_)));
    execute_part(job_, workers_, {"series", parts.count()}, [&](const Task& task) { work(parts[task.index]); });
  }

  template <class Set>
  void for_each_index(const Set& set) const {
    share({0, quotients_.size() - 1}, [&](Range part) {
      for (u64 index = part.first; index <= part.last; ++index) set(index);
    });
  }

  // Adds `times` a series to another.
  void add(Series& sum, const Series& added, Word times) const {
    for_each_index([ring = ring_, to = sum.data(), from = added.data(), factor = ring_.factor(times)](
                       u64 index) { to[index] = ring.add(to[index], ring.mul(factor, from[index])); });
  }

  // Turns the coefficients at some indices from 0 on, each added up since the quotient before, into their sums.
  void accumulate(Series& series, Range indices) const {
    const Partition parts(indices,
                          std::max(kMinTaskSize, ceil_div(indices.size(), kTasksPerWorker * workers_)));
    execute_part(job_, workers_, {"series", parts.count()}, [&](const Task& task) {
      const Range part = parts[task.index];
      const Residues<Word> ring = ring_;
      Word sum = 0;
      for (u64 index = part.first; index <= part.last; ++index)
        series[index] = sum = ring.add(sum, series[index]);
    });
    std::vector<Word> before(parts.count());
    for (u64 part = 1; part < parts.count(); ++part)
      before[part] = ring_.add(before[part - 1], series[parts[part - 1].last]);
    execute_part(job_, workers_, {"series", parts.count()},
                 [&](const Task& task) { add_to_each(series, parts[task.index], before[task.index]); });
  }

  // Multiplies by 1 + c[0] / p^s + c[1] / p^2s + ..., in place. A sum gains what lies at or below its quotient
  // by p, so all those above the highest one's quotient can change at once, and then the next such layer.
  void multiply_by_prime(Series& series, u64 prime, std::span<const Word> coefficients) const {
    std::vector<typename Residues<Word>::Factor> factors;
    for (const Word coefficient : coefficients) factors.push_back(ring_.factor(coefficient));
    for (u64 top = quotients_.size() - 1; quotients_[top] >= prime;) {
      const u64 below = quotients_.index_of(quotients_[top] / prime);
      share({std::max(below + 1, quotients_.index_of(prime)), top},
            [&](Range part) { add_multiples(series, prime, factors, part); });
      top = below;
    }
  }

  [[nodiscard]] Terms terms_of(const Series& series) const {
    const Partition parts({1, quotients_.root()},
                          std::max(kMinTaskSize, ceil_div(quotients_.root(), workers_)));
    std::vector<size_t> starts(parts.count() + 1);
    execute_part(job_, workers_, {"series", parts.count()}, [&](const Task& task) {
      size_t count = 0;
      for (u64 n = parts[task.index].first, last = parts[task.index].last; n <= last; ++n)
        count += series[n] != series[n - 1] ? 1 : 0;
      starts[task.index + 1] = count;
    });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    Terms terms{Array<u32>(starts.back()), Array<Word>(starts.back())};
    execute_part(job_, workers_, {"series", parts.count()}, [&](const Task& task) {
      u64 n = parts[task.index].first;
      for (size_t at = starts[task.index]; at < starts[task.index + 1];
           ++n) {  // a 0 is overwritten, which spares a branch
        terms.numbers[at] = static_cast<u32>(n);
        terms.values[at] = ring_.sub(series[n], series[n - 1]);
        at += terms.values[at] != 0 ? 1 : 0;
      }
    });
    return terms;
  }

  // Multiplies `product` by `base`, in place. Both have only rough terms above 1, and the former none below
  // `least`.
  //
  // Up to the root times the smooth limit, both factors of a term lie below the root, and the pairs are listed.
  // The few sums above that take the hyperbola method. Either part takes about x^(2/3) steps, over powers of ln
  // x.
  void multiply_rough(Series& product, u64 least, const Series& base, const Terms& base_terms) const {
    const Terms terms = terms_of(product);
    const u64 listed_limit = std::min(quotients_.x(), saturating_mul(quotients_.root(), smooth_limit_));
    const u64 high_count = quotients_.x() / (listed_limit + 1);

    // The sum up to x / k takes steps in proportion to 1 / sqrt(k).
    Array<Word> high(high_count + 1);
    share(
        {1, isqrt(high_count)},
        [&](Range roots) {
          for (u64 k = roots.first * roots.first; k <= std::min(high_count, roots.last * (roots.last + 2));
               ++k) {
            const u64 v = quotients_.x() / k;
            const u64 side = isqrt(v);
            const Word both = ring_.add(pairs_with(terms, side, base, k),
                                        pairs_with(base_terms, std::min(side, v / least), product, k));
            high[k] = ring_.sub(both, ring_.mul(product[side], base[side]));
            job_.poll();
          }
        },
        1);

    const u64 last_low = quotients_.size() - 1 - high_count;
    share({0, last_low}, [&](Range part) { std::fill_n(&product[part.first], part.size(), 0); });
    if (!terms.numbers.empty()) {
      // A task's products have whole indices to themselves.
      share(
          {1, quotients_[last_low]},
          [&](Range numbers) {
            const auto rounded = [&](u64 n) { return quotients_[quotients_.index_of(n)]; };
            const Range own{rounded(numbers.first - 1) + 1, rounded(numbers.last)};
            add_pairs(product, terms, base_terms, own, 0);
            add_pairs(product, base_terms, terms, own, 1);
          },
          kMinListedWidth);
      accumulate(product, {0, last_low});
    }
    for (u64 k = 1; k <= high_count; ++k) product[quotients_.size() - k] = high[k];
  }

 private:
  static constexpr u64 kMinTaskSize = 8192;
  static constexpr u64 kMinListedWidth = u64{1} << 20;
  static constexpr u64 kTasksPerWorker = 16;

  void add_to_each(Series& series, Range indices, Word added) const {
    const Residues<Word> ring = ring_;
    for (Word& sum : std::span(&series[indices.first], indices.size())) sum = ring.add(sum, added);
  }

  // Most neighbours have the same quotient by p, and so gain the same.
  void add_multiples(Series& series, u64 prime, std::span<const typename Residues<Word>::Factor> factors,
                     Range part) const {
    u64 tail_for = kMax64;
    Word tail = 0;  // what the higher powers add, which changes more slowly still
    for (u64 index = part.last; index >= part.first;) {
      const u64 v = quotients_[index] / prime;
      if (factors.size() > 1 && v / prime != tail_for) {
        tail_for = v / prime;
        tail = 0;
        u64 rest = tail_for;
        for (size_t i = 1; i < factors.size() && rest != 0; ++i, rest /= prime)
          tail = ring_.add(tail, ring_.mul(factors[i], series[quotients_.index_of(rest)]));
      }
      const u64 first = std::max(part.first, quotients_.index_of(v * prime));
      add_to_each(series, {first, index},
                  ring_.add(tail, ring_.mul(factors[0], series[quotients_.index_of(v)])));
      index = first - 1;
    }
  }

  // Over the terms a up to `last`: the value at a, times the series' sum up to x / (k a).
  [[nodiscard]] Word pairs_with(const Terms& terms, u64 last, const Series& series, u64 k) const {
    const u64 v = quotients_.x() / k;
    const u64 high_count = quotients_.size() - 1 - quotients_.root();
    const auto count_up_to = [&](u64 n) {
      return static_cast<size_t>(std::ranges::upper_bound(terms.numbers, n) - terms.numbers.begin());
    };
    const size_t end = count_up_to(last);
    const size_t high_end = std::min(end, count_up_to(high_count / k));
    const Residues<Word> ring = ring_;
    u128 sum = 0;
    for (size_t i = 0; i < high_end; ++i)
      ring.add_product(sum, terms.values[i], series[quotients_.size() - k * terms.numbers[i]]);
    for (size_t i = high_end; i < end; ++i)
      ring.add_product(sum, terms.values[i], series[small_quotient(v, terms.numbers[i])]);
    return ring.of_sum(sum);
  }

  // The products a b in a range, with b at least `excess` above a.
  void add_pairs(Series& product, const Terms& smaller, const Terms& larger, Range own, u64 excess) const {
    const Residues<Word> ring = ring_;
    const Quotients quotients = quotients_;
    const u64 last_a = isqrt(own.last);
    for (size_t i = 0; !own.empty() && i < smaller.numbers.size() && smaller.numbers[i] <= last_a; ++i) {
      const u64 a = smaller.numbers[i];
      const auto begin = std::ranges::lower_bound(larger.numbers, std::max(a + excess, ceil_div(own.first, a)));
      const u64 last_b = own.last / a;
      const auto factor = ring.factor(smaller.values[i]);
      for (auto j = static_cast<size_t>(begin - larger.numbers.begin());
           j < larger.numbers.size() && larger.numbers[j] <= last_b; ++j) {
        const u64 n = a * larger.numbers[j];
        Word& sum = product[n <= quotients.root() ? n : quotients.size() - small_quotient(quotients.x(), n)];
        sum = ring.add(sum, ring.mul(factor, larger.values[j]));
      }
    }
  }

  // For a quotient below 2^32, which a division of doubles gets to within one. On many processors that is far
  // quicker.
  static u64 small_quotient(u64 v, u64 d) {
    const auto guess =
        static_cast<i64>(static_cast<double>(static_cast<i64>(v)) / static_cast<double>(static_cast<i64>(d)));
    const i64 rest = static_cast<i64>(v) - guess * static_cast<i64>(d);
    return static_cast<u64>(guess + (rest >= static_cast<i64>(d) ? 1 : 0) - (rest < 0 ? 1 : 0));
  }

  Job& job_;
  unsigned workers_;
  Quotients quotients_;
  Residues<Word> ring_;
  u64 smooth_limit_;
};

}  // namespace sievekit::detail::inline tables_layer
