// Results as Boost bitsets. Only this header needs Boost, and the caller supplies it.
#pragma once

#include <boost/dynamic_bitset.hpp>

#include "sievekit/info.hpp"
#include "sievekit/primes.hpp"
#include "sievekit/sg.hpp"

namespace sievekit {

namespace detail {

// The bits from 0 to `last`. Refuses more than the machine has room for.
inline std::size_t bitset_size(std::uint64_t last) {
  require_memory(last / 8 + 1, "this bitset");
  return last + 1;
}

}  // namespace detail

/// Bit i is set if start + i is prime, for start + i up to stop.
inline boost::dynamic_bitset<> prime_bitset(checked::Whole start, checked::Limit stop,
                                            const Options& options = {}) {
  boost::dynamic_bitset<> bits(start > stop ? 0 : detail::bitset_size(stop - start));
  const auto set = [&](std::span<const std::uint64_t> block) {
    for (const std::uint64_t prime : block) bits.set(prime - start);
  };
  for_each_prime_block(start, stop, set, options);
  return bits;
}

/// Bit i is set if the player to move loses on a heap of i, for i up to `last`.
inline boost::dynamic_bitset<> losing_bitset(const Rule& rule, checked::Limit last,
                                             const Options& options = {}) {
  boost::dynamic_bitset<> bits(detail::bitset_size(last));
  const auto set = [&](std::span<const std::uint64_t> heaps) {
    for (const std::uint64_t heap : heaps) bits.set(heap);
  };
  if (rule.heaps() != 1) throw Error(ErrorKind::invalid_argument, "a bitset is for a game of one heap");
  for_each_cold_block(rule, last, set, options);
  return bits;
}

}  // namespace sievekit
