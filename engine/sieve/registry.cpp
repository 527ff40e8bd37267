#include "sieve/registry.hpp"

#include <array>

namespace sievekit::detail::inline sieve_layer {

std::span<const Variant> variants() {
  static const std::array all{kCheapestSieve,         kEratosthenesBaseline, kEratosthenesBitset,
                              kEratosthenesSegmented, kEratosthenesBlocked,  kPatternSearch,
                              kLinearBaseline,        kLinearSegmented,      kLinearBlocked};
  return all;
}

}  // namespace sievekit::detail::inline sieve_layer
