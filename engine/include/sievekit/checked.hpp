// The types of the numbers that calls take. C++ would wrap a negative argument and cut a wide one short, and
// the call would then answer about another number. These convert from any kind of number, and never change it.
#pragma once

#include <concepts>
#include <cstdint>
#include <utility>

#include "sievekit/export.h"
#include "sievekit/standard.hpp"

namespace sievekit {

/// Exact sums and values that can pass 64 bits.
__extension__ using uint128 = unsigned __int128;
__extension__ using int128 = __int128;

namespace detail::inline base_layer {

// Without the compiler's extensions, the standard's concepts leave the 128-bit types out.
template <class T>
concept Integer = std::integral<T> || std::same_as<T, uint128> || std::same_as<T, int128>;

template <class T>
concept Float = std::same_as<T, float> || std::same_as<T, double> || std::same_as<T, long double>;

// An enumeration, an atomic or any other type that converts to a number.
template <class T>
concept ActsAsNumber =
    !Integer<T> && !Float<T> &&
    (Integer<decltype(+std::declval<const T&>())> || Float<decltype(+std::declval<const T&>())>);

enum class Fraction { refused, dropped };

[[noreturn]] SIEVEKIT_API void refuse_negative(int128 given);
SIEVEKIT_API uint128 whole_number_of(long double given, Fraction fraction, unsigned bits);

}  // namespace detail::inline base_layer

namespace checked {

/// Throws ErrorKind::invalid_argument for a value that Number cannot hold.
template <class Number, detail::Fraction kFraction>
class Argument {
 public:
  constexpr Argument() = default;

  template <detail::Integer T>
  constexpr Argument(T given) : value_(static_cast<Number>(given)) {
    static_assert(sizeof(T) <= sizeof(Number),
                  "this argument has 64 bits: call the function's namesake in sievekit::wide::, or cast the "
                  "number if it is known to fit");
    if constexpr (static_cast<T>(-1) < T{0}) {
      if (given < 0) detail::refuse_negative(given);
    }
  }

  template <detail::Float T>
  Argument(T given)
      : value_(static_cast<Number>(detail::whole_number_of(given, kFraction, 8 * sizeof(Number)))) {}

  template <detail::ActsAsNumber T>
  constexpr Argument(const T& given) : Argument(+given) {}

  constexpr operator Number() const noexcept { return value_; }

 private:
  Number value_ = 0;
};

/// A number that must be whole.
template <class Number>
using BasicWhole = Argument<Number, detail::Fraction::refused>;

/// An upper limit, which may have a fraction: the primes up to sqrt(10) are those up to 3.
template <class Number>
using BasicLimit = Argument<Number, detail::Fraction::dropped>;

using Whole = BasicWhole<std::uint64_t>;
using Limit = BasicLimit<std::uint64_t>;
using WideWhole = BasicWhole<uint128>;
using WideLimit = BasicLimit<uint128>;

}  // namespace checked
}  // namespace sievekit
