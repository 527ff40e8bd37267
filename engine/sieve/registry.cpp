#include "sieve/registry.hpp"

#include "base/named.hpp"

namespace sievekit::detail {

std::span<const Variant> variants() {
  static const std::array all{
      kAuto,           kEratosthenesBaseline, kEratosthenesBitset, kEratosthenesSegmented, kEratosthenesBlocked,
      kLinearBaseline, kLinearSegmented,      kLinearBlocked};
  return all;
}

const Variant& variant_named(std::string_view name) {
  if (name == kCombinatorial)
    reject(
        "the combinatorial algorithm only counts or adds all the primes of a range, and finds the nth; choose "
        "a sieve");
  return find_named(variants(), name, "algorithm", ", or for a total combinatorial");
}

}  // namespace sievekit::detail
