// The factors of many numbers, as arrays.
#pragma once

#include "base/math.hpp"
#include "sievekit/info.hpp"
#include "sievekit/primes.hpp"

namespace sievekit::detail::inline arithmetic_layer {

// Refuses results that cannot fit.
template <class Word>
void require_room_for_factors(u64 numbers) {
  constexpr u64 kWordsPerNumber = 10;  // with room for their vector to double
  require_memory(saturating_mul(numbers, kWordsPerNumber * sizeof(Word)), "these factors");
}

Factorisations factor_one_by_one(std::span<const u64> numbers, const Options& options);

}  // namespace sievekit::detail::inline arithmetic_layer
