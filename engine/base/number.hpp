// Numbers as people type them, read exactly: 1e10, 2.5e9, 2^64-1, 1<<20, 0xFF, 1,000,000, 10G.
#pragma once

#include <string_view>
#include <vector>

#include "kernels/types.hpp"

namespace sievekit::detail::inline base_layer {

// Rejects what is negative, fractional, ambiguous or above 2^64 - 1.
u64 parse_number(std::string_view text);
// The same up to 2^128 - 1.
u128 parse_wide_number(std::string_view text);

// Numbers separated by commas, which here never group digits.
std::vector<u64> parse_number_list(std::string_view text);

// Bytes. K, M, G and T, in either case and with or without B or iB, are powers of 1024.
u64 parse_size(std::string_view text);

// Seconds, from 1 on, given as a number with s, m, h or d, or as a sum such as 1h30m. Alone, a number is
// seconds.
u64 parse_duration(std::string_view text);

}  // namespace sievekit::detail::inline base_layer
