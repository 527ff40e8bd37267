// The shapes of prime tuplets.
#pragma once

#include <vector>

#include "kernels/types.hpp"

namespace sievekit::detail::inline sieve_layer {

// The offsets of all the narrowest admissible patterns of 2 to 32 members, in lexicographic order.
std::vector<std::vector<u64>> densest_shapes(size_t members);

}  // namespace sievekit::detail::inline sieve_layer
