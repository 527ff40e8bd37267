// Lenstra's elliptic-curve method.
#pragma once

#include "kernels/primality/montgomery.hpp"

namespace sievekit::detail::inline arithmetic_layer {

// Tries kCurvesAtOnce curves from the one of this number on, and returns a divisor of the modulus: 1 or the
// modulus itself if they have failed. The first curves have small bounds, which find small factors cheaply.
template <class Word>
Word try_curves_from(const Montgomery<Word>& m, u64 first_curve);

}  // namespace sievekit::detail::inline arithmetic_layer
