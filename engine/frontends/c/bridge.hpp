// What every C function needs: its pointers checked, its options converted, and exceptions made into a status.
#pragma once

#include <algorithm>
#include <span>

#include "base/errors.hpp"
#include "kernels/types.hpp"
#include "sievekit/options.hpp"
#include "sievekit/sievekit.h"

namespace sievekit::c {

using detail::u32;
using detail::u64;

// In a handler: keeps the exception's message for sievekit_last_error, and returns its status.
sievekit_status record_failure();

template <class Action>
sievekit_status guarded(const Action& action) {
  try {
    action();
    return SIEVEKIT_OK;
  } catch (...) {
    return record_failure();
  }
}

[[noreturn]] void reject_null(const char* name);

template <class T>
T& required(T* pointer, const char* name) {
  if (pointer == nullptr) reject_null(name);
  return *pointer;
}

inline std::string text_of(const char* text, const char* name) { return &required(text, name); }

template <class T>
std::span<T> span_of(T* items, size_t count, const char* name) {
  return {count == 0 ? items : &required(items, name), count};
}

// Stores what `compute` returns, having first made sure that there is somewhere to store it.
template <class T, class Compute>
sievekit_status answer(T* result, const char* name, const Compute& compute) {
  return guarded([&] {
    T& place = required(result, name);
    place = {};
    place = compute();
  });
}

// Copies to the front of `room`, which then starts after the copy.
void append(std::span<const u64> numbers, std::span<u64>& room);

// For the value that a callback has returned.
void cancel_if(int request);

Options options_of(const sievekit_options* given);

inline sievekit_int128 split(int128 value) {
  return {static_cast<u64>(value), static_cast<std::int64_t>(value >> 64)};
}

}  // namespace sievekit::c
