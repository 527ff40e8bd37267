// Lenstra's elliptic-curve method for 64-bit numbers.
#pragma once

#include "kernels/primality/montgomery.hpp"

namespace sievekit::detail {

// Tries one curve, and returns a divisor of the modulus: 1 or the modulus itself if it has failed. The first
// curves have small bounds, which find small factors cheaply.
u64 try_curve(const Montgomery& m, u64 curve);

}  // namespace sievekit::detail
