// Sorting the first members of matches into residue classes.
#pragma once

#include <span>

#include "base/math.hpp"

namespace sievekit::detail {

// Calls visit((n - start) mod modulus, n) for the first member n of each match in a run, which is not empty. A
// run is nearly always narrow enough for remainders by two multiplications (Lemire, Kaser and Kurz, "Faster
// remainder by direct computation", 2019).
template <class Visit>
void for_each_class(std::span<const u64> run, size_t members, u64 start, u64 modulus, const Visit& visit) {
  const u64 base = start + round_down(run[0] - start, modulus);
  if (std::max(run[run.size() - members] - base, modulus) > kMax32) {
    for (size_t i = 0; i < run.size(); i += members) visit((run[i] - base) % modulus, run[i]);
    return;
  }
  const u64 reciprocal = kMax64 / modulus + 1;
  for (size_t i = 0; i < run.size(); i += members) {
    const u64 fraction = reciprocal * (run[i] - base);
    visit(static_cast<u64>(u128{fraction} * modulus >> 64), run[i]);
  }
}

// While their totals fit L2, each worker has its own for every class.
inline constexpr u64 kMaxPrivateClasses = 65536;

}  // namespace sievekit::detail
