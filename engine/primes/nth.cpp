// The nth prime: count up to where it is expected, by the formula if that is quicker, and walk the short way
// left.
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
constexpr u64 kWalk = 1000;

u64 nth_from(u64 n, u64 x, bool upwards, const Options& options) {
  if (n == 0) reject("primes are numbered from 1, so there is no 0th");
  const auto none = [n, x, upwards] {
    fail(ErrorKind::not_found, "there {} {}", n == 1 ? "is no prime" : formatted("are fewer than {} primes", n),
         upwards ? formatted("after {} below 2^64", x) : formatted("before {}", x));
  };
  const Range all = upwards ? Range{0, kMax64}.above(x) : x == 0 ? Range{1, 0} : Range{0, x - 1};
  if (n > max_primes(all)) none();

  Job job(options);
  u64 counted = 0;
  u64 edge = upwards ? all.first : all.last;  // where the walk starts
  bool onwards = true;
  if (n > kWalk) {
    const u64 width = expected_width(edge, n, upwards);
    const Range range = upwards ? Range::starting(edge, width) : Range::ending(edge, width);
    counted = count_matches(job, range);
    onwards = counted < n;
    if (onwards && range.size() == all.size()) none();
    edge = upwards ? range.last + (onwards ? 1 : 0) : range.first - (onwards ? 1 : 0);
  }

  Options quiet = options;
  quiet.progress = nullptr;
  if (prime_method_named(quiet.algorithm).sieve == nullptr) quiet.algorithm = kCheapestSieve.name;
  PrimeIterator cursor(edge, quiet);
  u64 prime = 0;
  for (u64 steps = onwards ? n - counted : counted - n + 1; steps > 0; --steps) {
    prime = onwards == upwards ? cursor.next() : cursor.prev();
    if (prime == 0) none();
  }
  return prime;
}

}  // namespace

u64 nth_prime(u64 n, const Options& options) { return nth_from(n, 0, true, options); }

u64 nth_prime_after(u64 n, u64 x, const Options& options) { return nth_from(n, x, true, options); }

u64 nth_prime_before(u64 n, u64 x, const Options& options) { return nth_from(n, x, false, options); }

}  // namespace sievekit
