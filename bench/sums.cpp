// A caller's own sums and tables.
#include <cmath>

#include "base/formatted.hpp"
#include "machine/buffer.hpp"
#include "sievekit/multiplicative.hpp"
#include "sievekit/reduce.hpp"
#include "suites.hpp"

namespace sievekit::bench {

void add_sums() {
  for (const unsigned threads : thread_counts()) {
    const auto add_sum = [threads](const char* name, u64 items,
                                   const std::function<u64(const Options&)>& work) {
      add(formatted("sums/{}/threads:{}", name, threads), items, [=] { return work({.threads = threads}); });
    };
    add_sum("theta to 1e9", power_of_ten(9), [](const Options& options) {
      const auto logarithms = [](std::span<const u64> block) {
        double sum = 0;
        for (const u64 prime : block) sum += std::log(static_cast<double>(prime));
        return sum;
      };
      return static_cast<u64>(reduce_blocks({0, power_of_ten(9)}, 0.0, logarithms, std::plus(), options));
    });
    add_sum("radicals to 1e8", power_of_ten(8), [](const Options& options) {
      const Buffer<u64> table(power_of_ten(8));
      const std::span values(table.data(), table.size());
      fill_multiplicative([](u64 prime, unsigned /*k*/) { return prime; }, 1, values, options);
      return values.back();
    });
    add_sum("p + k to 1e13", power_of_ten(13), [](const Options& options) {
      const Multiplicative function{[](u64 prime, unsigned k) { return prime + k; }, {1, 1}, {}, 469762049};
      return static_cast<u64>(sum_multiplicative(function, power_of_ten(13), options));
    });
  }
}

}  // namespace sievekit::bench
