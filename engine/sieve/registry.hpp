// The sieve variants by name. The command line, the tests and the benchmarks all read this one list.
#pragma once

#include "sieve/sieve.hpp"

namespace sievekit::detail::inline sieve_layer {

extern const Variant kCheapestSieve, kEratosthenesBaseline, kEratosthenesBitset, kEratosthenesSegmented,
    kEratosthenesBlocked, kPatternSearch, kLinearBaseline, kLinearSegmented, kLinearBlocked;

std::span<const Variant> variants();

}  // namespace sievekit::detail::inline sieve_layer
