// The sieve variants by name. The command line, the tests and the benchmarks all read this one list.
#pragma once

#include "sieve/sieve.hpp"

namespace sievekit::detail {

extern const Variant kAuto, kEratosthenesBaseline, kEratosthenesBitset, kEratosthenesSegmented,
    kEratosthenesBlocked, kLinearBaseline, kLinearSegmented, kLinearBlocked;

std::span<const Variant> variants();

// Rejects an unknown name.
const Variant& variant_named(std::string_view name);

}  // namespace sievekit::detail
