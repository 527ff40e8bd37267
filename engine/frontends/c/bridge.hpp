// What every C function needs: its pointers checked, its options converted, and exceptions made into a status.
#pragma once

#include <algorithm>
#include <span>

#include "base/errors.hpp"
#include "kernels/types.hpp"
#include "sievekit/gaps.hpp"
#include "sievekit/running.hpp"
#include "sievekit/wide.h"

struct sievekit_pattern {
  sievekit::Pattern pattern;
};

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

// A caller's visitor as a C++ one, which adds the context and ends the job when asked to.
template <class Visitor>
auto calling(Visitor visit, void* context) {
  if (visit == nullptr) reject_null("visit");
  return [visit, context](auto... arguments) { cancel_if(visit(arguments..., context)); };
}
BlockVisitor block_visitor(sievekit_block_visitor visit, void* context);
OffsetVisitor offset_visitor(sievekit_offset_visitor visit, void* context);

Options options_of(const sievekit_options* given);
Output output_of(const char* path, const char* format, unsigned flags);
Pattern pattern_of(const sievekit_pattern* given);
std::vector<Function> functions_of(const char* const* names, size_t count);
GapKind gap_kind_of(sievekit_gaps which);

inline uint128 join(sievekit_uint128 value) { return uint128{value.high} << 64 | value.low; }
inline sievekit_uint128 split_wide(uint128 value) {
  return {static_cast<u64>(value), static_cast<u64>(value >> 64)};
}
inline sievekit_wide_sum split_wide(const WideSum& sum) {
  return {split_wide(sum.low), static_cast<u64>(sum.high)};
}

inline sievekit_int128 split(int128 value) {
  return {static_cast<u64>(value), static_cast<std::int64_t>(value >> 64)};
}

}  // namespace sievekit::c
