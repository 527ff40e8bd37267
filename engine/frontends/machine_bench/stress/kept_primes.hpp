// One thread's part of the memory under test. It is filled with primes, and checked by sieving them again.
#pragma once

#include <optional>
#include <random>
#include <string>

#include "base/function_ref.hpp"
#include "machine/buffer.hpp"
#include "sievekit/options.hpp"

namespace sievekit::cli {

using detail::u64;

class KeptPrimes {
 public:
  // Long enough to make up for setting a sieve up.
  static constexpr u64 kChunkWords = u64{1} << 19;
  static constexpr u64 kChunkBytes = kChunkWords * sizeof(u64);

  // It takes one chunk more, for the primes that it compares.
  KeptPrimes(u64 chunks, const Options& options, u64 seed);

  // Checks each chunk that has been filled, and fills it with other primes. Stops at a wrong word, and
  // describes it. `on_chunk` learns whether the chunk was checked, and may throw to end the sweep.
  std::optional<std::string> sweep(detail::FunctionRef<void(bool was_checked)> on_chunk);

 private:
  // The primes from `start` on, each XORed with the mask, so that every bit of a word takes both values.
  struct Contents {
    u64 start;
    u64 mask;
  };

  void sieve(const Contents& contents, std::span<u64> words) const;
  [[nodiscard]] std::optional<std::string> check(const Contents& contents, std::span<const u64> words) const;

  const Options& options_;
  std::mt19937_64 random_;
  detail::Buffer<u64> memory_;
  detail::Buffer<u64> sieved_;
  std::vector<std::optional<Contents>> contents_;
};

}  // namespace sievekit::cli
