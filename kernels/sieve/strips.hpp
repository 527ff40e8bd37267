// The sieve of the pattern search, in which nothing is crossed off.
//
// Each sieving prime has a buffer that repeats, with a bit set for each row at which it divides no member. A
// strip's survivors are the AND of one read from each buffer. The primes go eight at a time over a whole batch
// of strips, so their buffers stay in L1, however many primes there are. A strip drops out once it has no
// survivor, which takes no branch.
#pragma once

#include <algorithm>
#include <array>
#include <cstring>

#include "kernels/common.hpp"
#include "kernels/kernels.hpp"

namespace sievekit::detail::loops {

// Sets the rows to the AND of the reads, and with kKeeps of the rows as they were. Returns whether any is left.
template <class Set, class Vector, bool kKeeps>
SIEVEKIT_LOOP bool and_reads(const std::array<const u8*, kStripGroup>& buffers, const u16* phases, u8* rows) {
  constexpr size_t kParts = sizeof(Strip) / sizeof(Vector);
  std::array<Vector, kParts> alive;
#pragma GCC unroll 4
  for (size_t part = 0; part < kParts; ++part) {
    alive[part] = ~Vector{};
    if constexpr (kKeeps) std::memcpy(&alive[part], rows + part * sizeof(Vector), sizeof(Vector));
  }
#pragma GCC unroll 8
  for (size_t prime = 0; prime < kStripGroup; ++prime) {
    const u8* const from = buffers[prime] + phases[prime];
#pragma GCC unroll 4
    for (size_t part = 0; part < kParts; ++part) {
      Vector read;
      std::memcpy(&read, from + part * sizeof read, sizeof read);
      alive[part] &= read;
    }
  }
  Vector any{};
#pragma GCC unroll 4
  for (size_t part = 0; part < kParts; ++part) {
    const Vector left = alive[part];
    std::memcpy(rows + part * sizeof left, &left, sizeof left);
    any |= left;
  }
  return Set::has_bits(&any);
}

// For up to 64 strips, which have a bit each in `live`. Returns the bits of those that still have survivors. A
// list of them would make each load wait for the address of the last store, where the system forbids guessing
// it.
template <class Set, class Vector, bool kKeeps>
SIEVEKIT_LOOP u64 and_group(const std::array<const u8*, kStripGroup>& buffers, const u16* phases, Strip* strips,
                            u64 live) {
  u64 left = 0;
  for (; live != 0; live &= live - 1) {
    const auto strip = static_cast<size_t>(__builtin_ctzll(live));
    const bool lives = and_reads<Set, Vector, kKeeps>(buffers, phases + strip * kStripGroup,
                                                      reinterpret_cast<u8*>(strips + strip));
    left |= u64{lives} << strip;
  }
  return left;
}

template <class Set, class Vector>
SIEVEKIT_LOOP size_t sieve_strips(const StripBatch& batch, Strip* strips, u16* live) {
  std::array<u64, kMaxBatchStrips / 64> masks{};
  for (size_t strip = 0; strip < batch.strips; strip += 64)
    masks[strip / 64] = kMax64 >> (64 - std::min<size_t>(batch.strips - strip, 64));

  u64 any = 1;
  for (size_t group = 0; group < batch.groups && any != 0; ++group) {
    std::array<const u8*, kStripGroup> buffers;
#pragma GCC unroll 8
    for (size_t prime = 0; prime < kStripGroup; ++prime) {
      const size_t number = group * kStripGroup + prime;
      buffers[prime] = pinned(batch.table + batch.starts[number] + batch.phases[number]);
    }
    any = 0;
    for (size_t first = 0; first < batch.strips; first += 64) {
      const u16* const phases = batch.strip_phases + (group * batch.strips + first) * kStripGroup;
      u64& mask = masks[first / 64];
      mask = group == 0 ? and_group<Set, Vector, false>(buffers, phases, strips + first, mask)
                        : and_group<Set, Vector, true>(buffers, phases, strips + first, mask);
      any |= mask;
    }
  }

  size_t count = 0;
  for (size_t word = 0; word < masks.size(); ++word) {
    for (u64 bits = masks[word]; bits != 0; bits &= bits - 1)
      live[count++] = static_cast<u16>(64 * word + __builtin_ctzll(bits));
  }
  return count;
}

// Most words have one survivor or none. So the words that have any are listed without a branch, and each round
// then takes the lowest bit of every word that is left.
SIEVEKIT_LOOP size_t list_survivors(const Strip* strips, std::span<const u16> live, u32* survivors) {
  constexpr size_t kWords = sizeof(Strip) / sizeof(u64);
  std::array<u64, kWords * kMaxListedStrips> words;
  std::array<u32, kWords * kMaxListedStrips> places;
  size_t count = 0;
  for (const u32 strip : live) {
#pragma GCC unroll 8
    for (u32 word = 0; word < kWords; ++word) {
      words[count] = strips[strip].words[word];
      places[count] = strip * kStripRows + 64 * word;
      count += words[count] != 0 ? 1 : 0;
    }
  }
  size_t found = 0;
  while (count != 0) {
    size_t kept = 0;
    for (size_t i = 0; i < count; ++i) {
      const u64 word = words[i];
      const u32 place = places[i];
      survivors[found++] = place + static_cast<u32>(__builtin_ctzll(word));
      words[kept] = word & (word - 1);
      places[kept] = place;
      kept += (word & (word - 1)) != 0 ? 1 : 0;
    }
    count = kept;
  }
  return found;
}

}  // namespace sievekit::detail::loops
