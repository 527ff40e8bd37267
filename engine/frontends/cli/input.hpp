#pragma once

#include "console/call.hpp"

namespace sievekit::cli {

// The operands after the first `skipped`, or else the numbers on standard input. A word that is no number is
// reported, and the rest are still given. A batch ends where the input pauses, so whoever answers it should
// flush: a person or a program may be waiting.
wide::NumberStream input_numbers(Call& call, size_t skipped = 0);

}  // namespace sievekit::cli
