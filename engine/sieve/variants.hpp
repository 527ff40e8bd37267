// Each variant's entry points, for the registry.
#pragma once

#include "sieve/sieve.hpp"

namespace sievekit::detail {

std::unique_ptr<Sieve> open_auto(const Request& request);
std::unique_ptr<Sieve> open_eratosthenes_baseline(const Request& request);
std::unique_ptr<Sieve> open_eratosthenes_bitset(const Request& request);
std::unique_ptr<Sieve> open_eratosthenes_segmented(const Request& request);
std::unique_ptr<Sieve> open_eratosthenes_blocked(const Request& request);
std::unique_ptr<Sieve> open_linear_baseline(const Request& request);
std::unique_ptr<Sieve> open_linear_segmented(const Request& request);
std::unique_ptr<Sieve> open_linear_blocked(const Request& request);

u64 count_auto(const Request& request);
u64 count_eratosthenes_baseline(const Request& request);
u64 count_eratosthenes_bitset(const Request& request);
u64 count_eratosthenes_blocked(const Request& request);
u64 count_linear_baseline(const Request& request);

}  // namespace sievekit::detail
