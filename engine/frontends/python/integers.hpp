// Python's ints to and from the library's numbers of more than one word.
#pragma once

#include <nanobind/nanobind.h>

#include "sievekit/options.hpp"

namespace nanobind::detail {

template <>
struct type_caster<sievekit::WideSum> {
  NB_TYPE_CASTER(sievekit::WideSum, const_name("int"))

  static handle from_cpp(const Value& number, rv_policy /*policy*/, cleanup_list* /*cleanup*/) noexcept {
    if (number.high == 0 && number.low <= INT64_MAX)  // Python is quicker with these
      return PyLong_FromLongLong(static_cast<std::int64_t>(number.low));
    if (number.high == 0 && number.low <= UINT64_MAX)
      return PyLong_FromUnsignedLongLong(static_cast<std::uint64_t>(number.low));
    return PyLong_FromString(sievekit::to_string(number).c_str(), nullptr, 10);
  }
};

// The package has checked that an argument is an int from 0 to 2^128 - 1.
template <class Integer>
struct TwoWordCaster {
  NB_TYPE_CASTER(Integer, const_name("int"))

  bool from_python(handle source, std::uint32_t /*flags*/, cleanup_list* /*cleanup*/) noexcept {
    if (PyLong_Check(source.ptr()) == 0) return false;
    int overflow = 0;
    if (const long long small = PyLong_AsLongLongAndOverflow(source.ptr(), &overflow); overflow == 0) {
      value = static_cast<Integer>(small);
      return true;
    }
    const object high = source >> int_(64);
    value =
        Integer{PyLong_AsUnsignedLongLongMask(high.ptr())} << 64 | PyLong_AsUnsignedLongLongMask(source.ptr());
    return true;
  }
  static handle from_cpp(Integer number, rv_policy policy, cleanup_list* cleanup) noexcept {
    return type_caster<sievekit::WideSum>::from_cpp(number, policy, cleanup);
  }
};

template <>
struct type_caster<sievekit::uint128> : TwoWordCaster<sievekit::uint128> {};
template <>
struct type_caster<sievekit::int128> : TwoWordCaster<sievekit::int128> {};

template <class Number, sievekit::detail::Fraction kFraction>
struct type_caster<sievekit::checked::Argument<Number, kFraction>> {
  using Argument = sievekit::checked::Argument<Number, kFraction>;
  NB_TYPE_CASTER(Argument, const_name("int"))

  bool from_python(handle source, std::uint32_t flags, cleanup_list* cleanup) noexcept {
    type_caster<Number> number;
    if (!number.from_python(source, flags, cleanup)) return false;
    value = number.value;
    return true;
  }
};

}  // namespace nanobind::detail
