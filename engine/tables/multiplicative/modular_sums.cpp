#include "tables/multiplicative/modular_sums.hpp"

#include "tables/multiplicative/series.hpp"

namespace sievekit::detail::inline tables_layer {

namespace {

constexpr u64 kMaxRoughFactors = 5;
constexpr u64 kMaxNarrowModulus = kMax32 / 2;

// Each series that is made, and f's own, reports this much progress for the small primes and for each power.
constexpr u64 kWorkPerStep = 1000;
constexpr u64 kWorkPerSeries = kWorkPerStep * kMaxRoughFactors;

u64 series_for(std::span<const i128> polynomial) {
  return 1 + polynomial.size() - static_cast<u64>(std::ranges::count(polynomial, 0));
}

// The sum of n^j up to v is that of S(j, i) (v + 1) v ... (v + 1 - i) / (i + 1), with S the Stirling numbers of
// the second kind. One of the factors is a multiple of i + 1, so no inverse is needed.
template <class Word>
class PowerSums {
 public:
  PowerSums(Residues<Word> ring, u64 power) : ring_(ring), stirling_(power + 1) {
    stirling_[0] = 1;
    for (u64 row = 1; row <= power; ++row) {
      for (u64 i = row; i != 0; --i) stirling_[i] = i * stirling_[i] + stirling_[i - 1];
      stirling_[0] = 0;
    }
  }

  [[nodiscard]] Word up_to(u64 v) const {
    if (stirling_.size() == 1) return ring_.of_word(v);
    Word sum = 0;
    for (u64 i = 1; i < stirling_.size() && i <= v; ++i) {
      const u64 multiple = (v + 1) % (i + 1);
      Word product = ring_.of_word(stirling_[i]);
      for (u64 less = 0; less <= i; ++less)
        product = ring_.mul(product, ring_.of_word(less == multiple ? (v + 1 - less) / (i + 1) : v + 1 - less));
      sum = ring_.add(sum, product);
    }
    return sum;
  }

 private:
  Residues<Word> ring_;
  std::vector<u64> stirling_;
};

template <class Word>
class ModularSums {
 public:
  using Series = Buffer<Word>;

  ModularSums(Job& job, unsigned workers, const PrimePowerValues& values, u64 x, u64 modulus)
      : job_(job),
        values_(values),
        quotients_(x),
        ring_(modulus),
        smooth_limit_(isqrt(icbrt(x))),
        small_primes_(values.primes.begin(), std::ranges::upper_bound(values.primes, smooth_limit_)),
        arithmetic_(job, workers, quotients_, ring_, smooth_limit_),
        total_(quotients_.size()),
        base_(quotients_.size()),
        power_(quotients_.size()) {}

  void run(Range indices, FunctionRef<void(u64 index, u64 sum)> visit) {
    arithmetic_.for_each_index([&](u64 index) { total_[index] = 0; });
    for (u64 power = 0; power < values_.polynomial.size(); ++power) {
      if (values_.polynomial[power] != 0) add_logarithm(power);
    }
    mend_logarithm();
    if (values_.at_higher_powers) {
      exponentiate();
      multiply_by_small_primes(*values_.at_higher_powers);
    } else {
      job_.advance(kWorkPerSeries);
    }
    arithmetic_.share(indices, [&](Range part) {
      for (u64 index = part.first; index <= part.last; ++index) visit(index, total_[index]);
    });
  }

 private:
  // The polynomial at n.
  [[nodiscard]] Word polynomial_at(Word n) const {
    Word value = 0;
    for (auto coefficient = coefficients_.rbegin(); coefficient != coefficients_.rend(); ++coefficient)
      value = ring_.add(ring_.mul(value, n), *coefficient);
    return value;
  }

  [[nodiscard]] Word at_prime(u64 prime) const {
    const auto found = std::ranges::lower_bound(values_.exceptions, prime, {}, &std::pair<u64, i128>::first);
    const bool is_exception = found != values_.exceptions.end() && found->first == prime;
    return is_exception ? ring_.of(found->second) : polynomial_at(ring_.of_word(prime));
  }

  // How many powers of a prime are at most x.
  [[nodiscard]] u64 powers_of(u64 prime) const {
    u64 count = 0;
    for (u64 rest = quotients_.x(); rest >= prime; rest /= prime) ++count;
    return count;
  }

  // Adds weights[r - 1] times the rth power of the base to the total.
  void add_powers(const std::array<Word, kMaxRoughFactors>& weights) {
    const auto terms = arithmetic_.terms_of(base_);
    arithmetic_.for_each_index([&](u64 index) { power_[index] = base_[index]; });
    arithmetic_.add(total_, power_, weights[0]);
    u64 least = smooth_limit_ + 1;
    for (const Word weight : std::span(weights).subspan(1)) {
      arithmetic_.multiply_rough(power_, least, base_, terms);
      arithmetic_.add(total_, power_, weight);
      least = saturating_mul(least, smooth_limit_ + 1);
      job_.advance(kWorkPerStep);
    }
  }

  // Steps 1 and 2, with ln(1 + u) = u - u^2 / 2 + u^3 / 3 - ...
  void add_logarithm(u64 power) {
    const PowerSums<Word> sums(ring_, power);
    arithmetic_.for_each_index([&](u64 index) { base_[index] = sums.up_to(quotients_[index]); });
    for (const u32 prime : small_primes_)
      arithmetic_.multiply_by_prime(base_, prime, std::array{ring_.sub(0, ring_.power(prime, power))});
    arithmetic_.for_each_index(
        [&, one = ring_.of(1)](u64 index) { base_[index] = index == 0 ? 0 : ring_.sub(base_[index], one); });
    job_.advance(kWorkPerStep);

    std::array<Word, kMaxRoughFactors> weights{};
    for (u64 r = 1; r <= kMaxRoughFactors; ++r)
      weights.at(r - 1) =
          ring_.mul(coefficients_[power], ring_.of((r % 2 == 1 ? 1 : -1) * i128{kLogarithmScale / r}));
    add_powers(weights);
  }

  // Step 3. So far the total has the polynomial at p^r, over r. An Euler factor's logarithm has s(r) / r there,
  // where s(r) = r f(p^r) - s(1) f(p^(r - 1)) - ... - s(r - 1) f(p), as in Newton's identities.
  void mend_logarithm() {
    Series& changes = base_;
    arithmetic_.for_each_index([&](u64 index) { changes[index] = 0; });
    const auto add_at = [&](u64 n, u64 r, Word change) {
      Word& sum = changes[quotients_.index_of(n)];
      sum = ring_.add(sum, ring_.mul(ring_.of_word(kLogarithmScale / r), change));
    };
    for (const auto& [prime, value] : values_.exceptions) {
      if (prime > smooth_limit_)
        add_at(prime, 1, ring_.sub(ring_.of(value), polynomial_at(ring_.of_word(prime))));
    }
    size_t next_value = 0;
    for (const u64 prime : values_.primes) {
      const u64 powers = powers_of(prime);
      const size_t first_value = std::exchange(next_value, next_value + powers - 1);
      if (prime <= smooth_limit_) {
        if (!values_.at_higher_powers) add_at(prime, 1, at_prime(prime));
        continue;
      }
      std::array<Word, kMaxRoughFactors + 1> f{0, at_prime(prime)};
      std::array<Word, kMaxRoughFactors + 1> s = f;
      u64 power = prime;
      for (u64 r = 2; r <= powers; ++r) {
        power *= prime;
        if (values_.at_higher_powers) {
          f[r] = ring_.of((*values_.at_higher_powers)[first_value + r - 2]);
          s[r] = ring_.mul(ring_.of_word(r), f[r]);
          for (u64 i = 1; i < r; ++i) s[r] = ring_.sub(s[r], ring_.mul(s[i], f[r - i]));
        }
        add_at(power, r, ring_.sub(s[r], polynomial_at(ring_.of_word(power))));
      }
    }
    arithmetic_.accumulate(changes, {0, quotients_.size() - 1});
    arithmetic_.add(total_, changes, ring_.of(1));
  }

  // The logarithm is scaled, and so its rth power has that scale r times.
  void exponentiate() {
    std::swap(base_, total_);
    arithmetic_.for_each_index(
        [&, one = ring_.of_word(kExponentialScale)](u64 index) { total_[index] = index == 0 ? 0 : one; });
    std::array<Word, kMaxRoughFactors> weights{};
    u64 weight = kExponentialScale;
    for (u64 r = 1; r <= kMaxRoughFactors; ++r) {
      weight /= kLogarithmScale * r;
      weights.at(r - 1) = ring_.of_word(weight);
    }
    add_powers(weights);
  }

  void multiply_by_small_primes(std::span<const i128> at_higher_powers) {
    for (const u32 prime : small_primes_) {
      const u64 higher = powers_of(prime) - 1;
      std::vector<Word> coefficients{at_prime(prime)};
      for (const i128 value : at_higher_powers.first(higher)) coefficients.push_back(ring_.of(value));
      at_higher_powers = at_higher_powers.subspan(higher);
      arithmetic_.multiply_by_prime(total_, prime, coefficients);
    }
    job_.advance(kWorkPerStep);
  }

  [[nodiscard]] std::vector<Word> reduced_polynomial() const {
    std::vector<Word> reduced;
    for (const i128 coefficient : values_.polynomial) reduced.push_back(ring_.of(coefficient));
    return reduced;
  }

  Job& job_;
  const PrimePowerValues& values_;
  Quotients quotients_;
  Residues<Word> ring_;
  std::vector<Word> coefficients_ = reduced_polynomial();
  u64 smooth_limit_;
  std::span<const u32> small_primes_;
  SeriesArithmetic<Word> arithmetic_;
  Series total_;
  Series base_;
  Series power_;
};

}  // namespace

// The terms of two series up to the root are each at most the share of numbers that the small primes leave.
Footprint modular_sums_footprint(u64 x, u64 modulus) {
  const u64 word = modulus <= kMaxNarrowModulus ? sizeof(u32) : sizeof(u64);
  const Quotients quotients(x);
  const double rough_share = std::min(1.0, 0.6 / std::log(real(isqrt(icbrt(x))) + 1));
  const u64 terms =
      saturating_cast(2 * rough_share * real(quotients.root())) * (sizeof(u32) + word + sizeof(double));
  return {.shared = 3 * allocated_size(quotients.size() * word) + terms + 2 * icbrt(x) * word};
}

double modular_sums_nanoseconds(u64 x, std::span<const i128> polynomial) {
  constexpr double kPerStep = 1.5;
  return real(series_for(polynomial)) * kPerStep * std::pow(real(x), 2.0 / 3);
}

u64 modular_sums_work(std::span<const i128> polynomial) { return series_for(polynomial) * kWorkPerSeries; }

void find_modular_sums(Job& job, unsigned workers, const PrimePowerValues& values, u64 x, u64 modulus,
                       Range indices, FunctionRef<void(u64 index, u64 sum)> visit) {
  if (modulus <= kMaxNarrowModulus)
    return ModularSums<u32>(job, workers, values, x, modulus).run(indices, visit);
  ModularSums<u64>(job, workers, values, x, modulus).run(indices, visit);
}

}  // namespace sievekit::detail::inline tables_layer
