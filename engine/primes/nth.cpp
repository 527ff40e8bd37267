// The nth prime: count up to where the logarithmic integral expects it, and walk the short way that is left.
#include "arithmetic/primality.hpp"
#include "base/errors.hpp"
#include "base/estimates.hpp"
#include "primes/sieve_run.hpp"
#include "sievekit/wide.hpp"

namespace sievekit {

using namespace detail;

namespace {

// Fewer primes than this are quicker to walk than to count first.
constexpr u64 kMaxWalk = 1000;

enum class Direction { up, down };

template <class Word>
class NthPrime {
 public:
  using Numbers = BasicRange<Word>;

  NthPrime(Job& job, u64 n, Word x, Direction direction)
      : job_(job), n_(n), x_(x), is_upwards_(direction == Direction::up) {
    if (n == 0) reject("primes are numbered from 1, so there is no 0th");
    // The bound knows no more than 2^64 numbers.
    const bool has_bound = beyond_x().size() < kMax64 || sizeof(Word) == sizeof(u64);
    if (has_bound && n > max_primes(beyond_x())) refuse();
    if (n <= kMaxWalk) {
      constexpr NamesByTest kWalk{"a walk from prime to prime",
                                  "a walk from prime to prime, by strong tests to 13 bases",
                                  "a walk from prime to prime, by the Baillie-PSW test"};
      const u128 likely_end = is_upwards_ ? WideRange::starting(x, expected_width(x, n, true)).last : x;
      job.plan(kWalk.for_numbers_up_to(std::min<u128>(likely_end, Numbers::kEnd)), {"walk", 1}, {}, 1);
      return;
    }
    const u64 width = expected_width(nearest(), n, is_upwards_);
    if (beyond_x().last > kMax64 && width >= Frame::kMaxWidth) refuse_distance();
    counted_range_ = is_upwards_ ? Numbers::starting(nearest(), width) : Numbers::ending(nearest(), width);
    count_ = plan_total(job, {Total::count, job.place(counted_range_)});
  }

  Word run() {
    if (!count_) return walk(nearest(), n_, is_upwards_);
    const auto counted = static_cast<u64>(count_().low);
    const Word far_end = is_upwards_ ? counted_range_.last : counted_range_.first;
    if (counted >= n_) return walk(far_end, counted - n_ + 1, !is_upwards_);
    if (counted_range_ == beyond_x()) refuse();
    return walk(is_upwards_ ? far_end + 1 : far_end - 1, n_ - counted, is_upwards_);
  }

 private:
  [[nodiscard]] Numbers beyond_x() const {
    const Numbers all{0, Numbers::kEnd};
    return is_upwards_ ? all.above(x_) : all.below(x_);
  }
  [[nodiscard]] Word nearest() const { return is_upwards_ ? beyond_x().first : beyond_x().last; }

  [[noreturn]] void refuse() const {
    fail(ErrorKind::not_found, "there {} {}",
         n_ == 1 ? "is no prime" : formatted("are fewer than {} primes", n_),
         is_upwards_ ? formatted("after {} below 2^{}", x_, 8 * sizeof x_) : formatted("before {}", x_));
  }

  [[noreturn]] void refuse_distance() const {
    const auto reach = static_cast<u64>(expected_primes(is_upwards_ ? WideRange::starting(x_, Frame::kMaxWidth)
                                                                    : WideRange::ending(x_, Frame::kMaxWidth)));
    reject(
        "{} primes {} {} is too far: one search above 2^64 covers under 2^64 numbers, which here hold about "
        "{:.2g} primes",
        n_, is_upwards_ ? "after" : "before", x_, real(reach));
  }

  // The prime that is so many steps away. `from` itself may be the first.
  [[nodiscard]] Word walk(Word from, u64 steps, bool upwards) const {
    Options options = for_walking(job_.options());
    options.progress = nullptr;
    BasicPrimeIterator<Word> cursor(from, options);
    Word prime = 0;
    for (; steps > 0; --steps) {
      prime = upwards ? cursor.next() : cursor.prev();
      if (prime == 0) refuse();
    }
    return prime;
  }

  const Job& job_;
  u64 n_;
  Word x_;
  bool is_upwards_;
  Numbers counted_range_ = Numbers::none();
  Work<WideSum> count_;
};

}  // namespace

Planned<u64> plan_nth_prime_after(Whole n, Limit x, const Options& options) {
  return planned<u64>(options, [=](Job& job) { return work_of<NthPrime<u64>>(job, n, x, Direction::up); });
}

Planned<u64> plan_nth_prime_before(Whole n, Whole x, const Options& options) {
  return planned<u64>(options, [=](Job& job) { return work_of<NthPrime<u64>>(job, n, x, Direction::down); });
}

Planned<u128> wide::plan_nth_prime_after(Whole n, WideLimit x, const Options& options) {
  return planned<u128>(options, [=](Job& job) { return work_of<NthPrime<u128>>(job, n, x, Direction::up); });
}

Planned<u128> wide::plan_nth_prime_before(Whole n, WideWhole x, const Options& options) {
  return planned<u128>(options, [=](Job& job) { return work_of<NthPrime<u128>>(job, n, x, Direction::down); });
}

u128 wide::nth_prime_after(Whole n, WideLimit x, const Options& options) {
  return wide::plan_nth_prime_after(n, x, options).run();
}

u128 wide::nth_prime_before(Whole n, WideWhole x, const Options& options) {
  return wide::plan_nth_prime_before(n, x, options).run();
}

u64 nth_prime(Whole n, const Options& options) { return nth_prime_after(n, 0, options); }

u64 nth_prime_after(Whole n, Limit x, const Options& options) {
  return plan_nth_prime_after(n, x, options).run();
}

u64 nth_prime_before(Whole n, Whole x, const Options& options) {
  return plan_nth_prime_before(n, x, options).run();
}

}  // namespace sievekit
