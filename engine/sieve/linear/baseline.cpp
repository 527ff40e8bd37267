#include "sieve/linear/euler.hpp"

namespace sievekit::detail::inline sieve_layer {
namespace {

struct Euler {
  template <class T>
  static void run(Job& job, u64 n, std::vector<T>& primes) {
    euler_sieve(
        job, n, primes, [](T /*prime*/) {}, [](T /*i*/, T /*prime*/, bool /*divides*/) {});
  }
};

}  // namespace

const Variant kLinearBaseline = classic_variant<PrimeArray<Euler>>(
    "linear-baseline", "the classic linear sieve: a byte a number, one thread");

}  // namespace sievekit::detail::inline sieve_layer
