// The nth prime: count up to where the logarithmic integral expects it, and walk the short way that is left.
#include "base/errors.hpp"
#include "base/estimates.hpp"
#include "primes/sieve_run.hpp"
#include "sieve/registry.hpp"
#include "sievekit/iterator.hpp"
#include "sievekit/primes.hpp"

namespace sievekit {

using namespace detail;

namespace {

// Fewer primes than this are quicker to walk than to count first.
constexpr u64 kMaxWalk = 1000;

enum class Direction { up, down };

class NthPrime {
 public:
  NthPrime(Job& job, u64 n, u64 x, Direction direction)
      : job_(job), n_(n), x_(x), is_upwards_(direction == Direction::up) {
    if (n == 0) reject("primes are numbered from 1, so there is no 0th");
    if (n > max_primes(beyond_x())) refuse();
    if (n <= kMaxWalk) {
      job.plan("a walk from prime to prime", {"walk", 1}, {}, 1);
      return;
    }
    const u64 width = expected_width(nearest(), n, is_upwards_);
    counted_range_ = is_upwards_ ? Range::starting(nearest(), width) : Range::ending(nearest(), width);
    count_ = plan_count(job, counted_range_);
  }

  u64 run() {
    if (!count_) return walk(nearest(), n_, is_upwards_);
    const u64 counted = count_();
    const u64 far_end = is_upwards_ ? counted_range_.last : counted_range_.first;
    if (counted >= n_) return walk(far_end, counted - n_ + 1, !is_upwards_);
    if (counted_range_.size() == beyond_x().size()) refuse();
    return walk(is_upwards_ ? far_end + 1 : far_end - 1, n_ - counted, is_upwards_);
  }

 private:
  [[nodiscard]] Range beyond_x() const {
    if (is_upwards_) return Range{0, kMax64}.above(x_);
    return x_ == 0 ? Range{1, 0} : Range{0, x_ - 1};
  }
  [[nodiscard]] u64 nearest() const { return is_upwards_ ? beyond_x().first : beyond_x().last; }

  [[noreturn]] void refuse() const {
    fail(ErrorKind::not_found, "there {} {}",
         n_ == 1 ? "is no prime" : formatted("are fewer than {} primes", n_),
         is_upwards_ ? formatted("after {} below 2^64", x_) : formatted("before {}", x_));
  }

  // The prime that is so many steps away. `from` itself may be the first.
  [[nodiscard]] u64 walk(u64 from, u64 steps, bool upwards) const {
    Options options = job_.options();
    options.progress = nullptr;
    if (prime_method_named(options.algorithm).sieve == nullptr) options.algorithm = kCheapestSieve.name;
    PrimeIterator cursor(from, options);
    u64 prime = 0;
    for (; steps > 0; --steps) {
      prime = upwards ? cursor.next() : cursor.prev();
      if (prime == 0) refuse();
    }
    return prime;
  }

  const Job& job_;
  u64 n_;
  u64 x_;
  bool is_upwards_;
  Range counted_range_{1, 0};
  Work<u64> count_;
};

}  // namespace

Planned<u64> plan_nth_prime_after(u64 n, u64 x, const Options& options) {
  return planned<u64>(options, [=](Job& job) { return work_of<NthPrime>(job, n, x, Direction::up); });
}

Planned<u64> plan_nth_prime_before(u64 n, u64 x, const Options& options) {
  return planned<u64>(options, [=](Job& job) { return work_of<NthPrime>(job, n, x, Direction::down); });
}

u64 nth_prime(u64 n, const Options& options) { return nth_prime_after(n, 0, options); }

u64 nth_prime_after(u64 n, u64 x, const Options& options) { return plan_nth_prime_after(n, x, options).run(); }

u64 nth_prime_before(u64 n, u64 x, const Options& options) {
  return plan_nth_prime_before(n, x, options).run();
}

}  // namespace sievekit
