#include "sieve/linear/euler.hpp"
#include "sieve/variants.hpp"

namespace sievekit::detail {
namespace {

struct Euler {
  template <class T>
  static void run(Job& job, u64 n, std::vector<T>& primes) {
    euler_sieve(
        job, n, primes, [](T /*prime*/) {}, [](T /*i*/, T /*prime*/, bool /*divides*/) {});
  }
};

using LinearBaseline = ClassicSieve<PrimeArray<Euler>>;

}  // namespace

std::unique_ptr<Sieve> open_linear_baseline(const Request& request) {
  return std::make_unique<LinearBaseline>(request);
}

u64 count_linear_baseline(const Request& request) { return LinearBaseline::count(request); }

}  // namespace sievekit::detail
