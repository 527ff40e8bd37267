#include "sievekit/checked.hpp"

#include <cmath>

#include "base/errors.hpp"

namespace sievekit::detail::inline base_layer {

void refuse_negative(int128 given) { reject("the argument {} is negative", given); }

uint128 whole_number_of(long double given, Fraction fraction, unsigned bits) {
  if (std::isnan(given)) reject("an argument is not a number (NaN)");
  if (given < 0) reject("the argument {} is negative", given);
  if (given >= std::ldexp(1.0L, static_cast<int>(bits))) {
    const char* const remedy = bits == 64 ? "; the functions of sievekit::wide:: go further" : "";
    reject("the argument {} is above 2^{}-1{}", given, bits, remedy);
  }
  if (fraction == Fraction::refused && given != std::floor(given))
    reject("the argument {} is not a whole number", given);
  return static_cast<uint128>(given);
}

}  // namespace sievekit::detail::inline base_layer
