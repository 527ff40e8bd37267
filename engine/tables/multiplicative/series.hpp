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
    Array<double> reciprocals;  // of the numbers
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
    Terms terms{Array<u32>(starts.back()), Array<Word>(starts.back()), Array<double>(starts.back())};
    execute_part(job_, workers_, {"series", parts.count()}, [&](const Task& task) {
      u64 n = parts[task.index].first;
      for (size_t at = starts[task.index]; at < starts[task.index + 1];
           ++n) {  // a 0 is overwritten, which spares a branch
        terms.numbers[at] = static_cast<u32>(n);
        terms.values[at] = ring_.sub(series[n], series[n - 1]);
        at += terms.values[at] != 0 ? 1 : 0;
      }
      for (size_t at = starts[task.index]; at < starts[task.index + 1]; ++at)
        terms.reciprocals[at] = 1 / as_double(terms.numbers[at]);
    });
    return terms;
  }

  // Multiplies `product`, which is a power of `base`, by that in place. The base has only rough terms above 1,
  // and the power none below `least`.
  //
  // Up to the root times the smooth limit, both factors of a term lie below the root, and the pairs are listed.
  // The few sums above that take the hyperbola method. Either part takes about x^(2/3) steps, over powers of ln
  // x.
  void multiply_rough(Series& product, u64 least, const Series& base, const Terms& base_terms) const {
    const bool is_square = least == smooth_limit_ + 1;
    const Terms own_terms = is_square ? Terms() : terms_of(product);
    const Terms& terms = is_square ? base_terms : own_terms;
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
            const Word half = pairs_with(terms, side, base, k);
            const Word both = ring_.add(
                half, is_square ? half : pairs_with(base_terms, std::min(side, v / least), product, k));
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
            add_pairs(product, terms, base_terms, own,
                      is_square ? Pairs::both_ways : Pairs::ascending_or_equal);
            if (!is_square) add_pairs(product, base_terms, terms, own, Pairs::ascending);
          },
          kMinListedWidth);
      accumulate(product, {0, last_low});
    }
    for (u64 k = 1; k <= high_count; ++k) product[quotients_.size() - k] = high[k];
  }

 private:
  enum class Pairs { ascending, ascending_or_equal, both_ways };

  static constexpr u64 kMinTaskSize = 8192;
  static constexpr u64 kMinListedWidth = u64{1} << 20;
  static constexpr u64 kTasksPerWorker = 16;

  void add_to_each(Series& series, Range indices, Word added) const {
    const Residues<Word> ring = ring_;
    for (Word& sum : std::span(&series[indices.first], indices.size())) sum = ring.add(sum, added);
  }

  // What the powers from some p^r on add to a sum. It holds while the quotient by p^(r - 1) falls to `from`.
  struct Tail {
    u64 from = kMax64;
    Word gain = 0;
  };

  // For the quotient v. The tails of the higher powers follow this one, and change more slowly still.
  void renew_tail(const Series& series, u64 prime, std::span<const typename Residues<Word>::Factor> factors,
                  u64 v, Tail* tail) const {
    const u64 rest = quick_quotient(v, prime);
    if (factors.size() > 1 && rest < tail[1].from)
      renew_tail(series, prime, factors.subspan(1), rest, tail + 1);
    *tail = {rest * prime, ring_.add(tail[1].gain, ring_.mul(factors[0], series[quotients_.index_of(rest)]))};
  }

  // The highest quotients each gain a sum of their own. Below them, runs of neighbours have the same quotient
  // by p.
  void add_multiples(Series& series, u64 prime, std::span<const typename Residues<Word>::Factor> factors,
                     Range part) const {
    const Quotients quotients = quotients_;
    const Residues<Word> ring = ring_;
    std::array<Tail, 64> tails{};
    const auto gain_at = [&](u64 v) {
      if (factors.size() > 1 && v < tails[1].from) renew_tail(series, prime, factors.subspan(1), v, &tails[1]);
      return ring.add(tails[1].gain, ring.mul(factors[0], series[quotients.index_of(v)]));
    };

    const u64 reduced = quotients.x() / prime;
    const u64 runs_end = std::max(quotients.size() - 1 - isqrt(reduced), quotients.root());
    // A run's gains are written kStep at a time, and the next run overwrites any excess. That spares the
    // branches of a loop whose length keeps changing.
    constexpr u64 kStep = 16;
    constexpr u64 kBatch = 4096;
    std::array<Word, kStep + kBatch> gains;
    for (u64 end = part.last + 1; end > part.first;) {
      const u64 begin = std::max(part.first, saturating_sub(end, kBatch));
      const auto place_of = [&](u64 index) { return &gains[kStep + index - begin]; };
      u64 next = end;  // the gains are known from here on
      for (; next > begin && next - 1 > runs_end; --next)
        *place_of(next - 1) = gain_at(quick_quotient(reduced, quotients.size() - (next - 1)));
      for (u64 v = quotients[next - 1] / prime; next > begin; --v) {
        const u64 first = std::max(begin, quotients.index_of(v * prime));
        const Word gain = gain_at(v);
        for (Word* place = place_of(next - 1) + 1; place > place_of(first); place -= kStep)
          std::fill_n(place - kStep, kStep, gain);
        next = first;
      }
      Word* const sums = &series[begin];
      for (u64 i = 0; i < end - begin; ++i) sums[i] = ring.add(sums[i], gains[kStep + i]);
      end = begin;
    }
  }

  // Calls visit(i, n / number i) for these terms.
  template <class Visit>
  static void for_each_quotient(u64 n, const Terms& terms, size_t begin, size_t end, const Visit& visit) {
    if (n >= kExactInDoubles) {
      for (size_t i = begin; i < end; ++i) visit(i, n / terms.numbers[i]);
      return;
    }
    const double dividend = as_double(n) + 0.5;
    const double* const reciprocals = terms.reciprocals.data();
#pragma GCC unroll 4
    for (size_t i = begin; i < end; ++i) visit(i, rounded_down(dividend * reciprocals[i]));
  }

  static size_t count_up_to(const Terms& terms, u64 n) {
    return static_cast<size_t>(std::ranges::upper_bound(terms.numbers, n) - terms.numbers.begin());
  }

  // Over the terms a up to `last`: the value at a, times the series' sum up to x / (k a).
  [[nodiscard]] Word pairs_with(const Terms& terms, u64 last, const Series& series, u64 k) const {
    const u64 high_count = quotients_.size() - 1 - quotients_.root();
    const size_t end = count_up_to(terms, last);
    const size_t high_end = std::min(end, count_up_to(terms, high_count / k));
    const Residues<Word> ring = ring_;
    u128 sum = 0;
    for (size_t i = 0; i < high_end; ++i)
      ring.add_product(sum, terms.values[i], series[quotients_.size() - k * terms.numbers[i]]);
    for_each_quotient(quotients_.x() / k, terms, high_end, end, [&](size_t i, u64 quotient) {
      ring.add_product(sum, terms.values[i], series[quotient]);
    });
    return ring.of_sum(sum);
  }

  // The products a b in a range, where a is the smaller.
  void add_pairs(Series& product, const Terms& smaller, const Terms& larger, Range own, Pairs pairs) const {
    const Residues<Word> ring = ring_;
    const Quotients quotients = quotients_;
    const auto add_at = [&, sums = product.data()](u64 index, Word added) {
      sums[index] = ring.add(sums[index], added);
    };
    const Word* const values = larger.values.data();
    for (size_t i = 0, count = own.empty() ? 0 : count_up_to(smaller, isqrt(own.last)); i < count; ++i) {
      const u64 a = smaller.numbers[i];
      const Word value = smaller.values[i];
      if (pairs == Pairs::both_ways && own.contains(a * a))
        add_at(quotients.index_of(a * a), ring.mul(value, value));
      const auto factor = ring.factor(pairs == Pairs::both_ways ? ring.add(value, value) : value);
      const u64 least_b = std::max(pairs == Pairs::ascending_or_equal ? a : a + 1, ceil_div(own.first, a));
      const size_t end = count_up_to(larger, own.last / a);
      size_t j = count_up_to(larger, least_b - 1);
      for (; j < end && a * larger.numbers[j] <= quotients.root(); ++j)
        add_at(a * larger.numbers[j], ring.mul(factor, values[j]));
      for_each_quotient(quotients.x() / a, larger, j, end,
                        [&](size_t b, u64 k) { add_at(quotients.size() - k, ring.mul(factor, values[b])); });
    }
  }

  Job& job_;
  unsigned workers_;
  Quotients quotients_;
  Residues<Word> ring_;
  u64 smooth_limit_;
};

}  // namespace sievekit::detail::inline tables_layer
