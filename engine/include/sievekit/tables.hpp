// Arithmetic functions in bulk. They are defined from 1 on; a range includes both its ends.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <variant>
#include <vector>

#include "sievekit/output.hpp"

namespace sievekit {

/// Each with the type that its values have in a TableBlock.
enum class Function {
  spf,        ///< uint64: the least prime factor; 1 at 1
  gpf,        ///< uint64: the greatest prime factor; 1 at 1
  phi,        ///< uint64: Euler's totient
  mu,         ///< int8: the Moebius function
  tau,        ///< uint32: the number of divisors
  sigma,      ///< uint64: the sum of the divisors, which can pass 64 bits above 2^61
  omega,      ///< uint8: the number of distinct prime factors
  bigomega,   ///< uint8: the number of prime factors, with repeats
  liouville,  ///< int8: (-1)^bigomega
};

SIEVEKIT_API Function function_named(std::string_view name);

/// The caller's memory, of any integer type. A value that does not fit it throws ErrorKind::overflow.
using IntegerSpan = std::variant<std::span<std::uint8_t>, std::span<std::int8_t>, std::span<std::uint16_t>,
                                 std::span<std::int16_t>, std::span<std::uint32_t>, std::span<std::int32_t>,
                                 std::span<std::uint64_t>, std::span<std::int64_t>, std::span<uint128>>;

/// Sets out[i] to the function's value at start + i.
SIEVEKIT_API void fill_table(Function function, checked::Whole start, IntegerSpan out,
                             const Options& options = {});

/// The same for several functions, in one pass over the range. The spans have one size.
SIEVEKIT_API void fill_tables(std::span<const Function> functions, checked::Whole start,
                              std::span<const IntegerSpan> out, const Options& options = {});

/// Sets out[i] to the function's value at numbers[i]. They may come in any order; close ones are sieved, and
/// others factored.
SIEVEKIT_API void fill_table_at(Function function, std::span<const std::uint64_t> numbers, IntegerSpan out,
                                const Options& options = {});

/// The exact sum of the values.
SIEVEKIT_API int128 sum_table(Function function, checked::Whole start, checked::Limit stop,
                              const Options& options = {});

/// The same for several functions, from one pass.
SIEVEKIT_API std::vector<int128> sum_tables(std::span<const Function> functions, checked::Whole start,
                                            checked::Limit stop, const Options& options = {});
SIEVEKIT_API Planned<std::vector<int128>> plan_sum_tables(std::span<const Function> functions,
                                                          checked::Whole start, checked::Limit stop,
                                                          const Options& options = {});

/// The values at first, first + 1, ...: a column for each function asked for. Valid only during the visit.
struct TableBlock {
  std::uint64_t first;
  std::size_t size;
  std::span<const IntegerSpan> columns;

  /// T is the function's type, as listed at Function.
  template <class T>
  [[nodiscard]] std::span<const T> values(std::size_t column = 0) const {
    return std::get<std::span<T>>(columns[column]);
  }
};

/// Computes blocks in parallel, and visits them in order on the calling thread.
SIEVEKIT_API void for_each_table_block(std::span<const Function> functions, checked::Whole start,
                                       checked::Limit stop, const std::function<void(const TableBlock&)>& visit,
                                       const Options& options = {});

/// As text ("N VALUE"), csv, tsv, json, jsonl, bfile or npy. Text is always exact.
SIEVEKIT_API void write_table(Function function, checked::Whole start, checked::Limit stop,
                              const Output& output, const Options& options = {});

SIEVEKIT_API Planned<int128> plan_sum_table(Function function, checked::Whole start, checked::Limit stop,
                                            const Options& options = {});
SIEVEKIT_API Planned<void> plan_write_table(Function function, checked::Whole start, checked::Limit stop,
                                            const Output& output, const Options& options = {});

/// The same with a column for each function, from one pass. A .npy array then has two dimensions.
SIEVEKIT_API void write_tables(std::span<const Function> functions, checked::Whole start, checked::Limit stop,
                               const Output& output, const Options& options = {});
SIEVEKIT_API Planned<void> plan_write_tables(std::span<const Function> functions, checked::Whole start,
                                             checked::Limit stop, const Output& output,
                                             const Options& options = {});

}  // namespace sievekit
