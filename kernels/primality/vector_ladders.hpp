// The ladders of ladders.hpp with a candidate in each lane of a vector. The instruction set brings a Modulus:
// the arithmetic on one vector of residues, in a Montgomery form of its own.
#pragma once

#include <array>

#include "kernels/common.hpp"
#include "kernels/primality/montgomery.hpp"

namespace sievekit::detail::loops {

// Four independent products at a time hide the multipliers' latency. A Lucas step has two of its own.
inline constexpr size_t kPowerVectors = 4;
inline constexpr size_t kLucasVectors = 2;

// An exponent for each lane.
template <class Modulus>
class LaneExponents {
 public:
  using Lanes = typename Modulus::Lanes;

  [[gnu::always_inline]] void set(size_t lane, u128 value) {
    for (size_t word = 0; word < kWords; ++word) words_[word][lane] = static_cast<u64>(value >> 64 * word);
  }
  [[gnu::always_inline]] void read_bits(int place, Lanes& bits) const {
    bits = words_[place / 64] >> place % 64 & 1U;
  }

 private:
  static constexpr size_t kWords = sizeof(typename Modulus::Word) > sizeof(u64) ? 2 : 1;
  // NOLINTNEXTLINE(*-avoid-c-arrays): a template would drop the vector's attributes
  alignas(sizeof(Lanes)) Lanes words_[kWords];
};

template <class Modulus, class Word>
SIEVEKIT_LOOP void vector_power(const Montgomery<Word>* m, const Word* d, int bits, u32 base, Word* out) {
  constexpr size_t kLanes = Modulus::kLanes;
  struct Chain {
    Modulus modulus;
    LaneExponents<Modulus> exponents;
    typename Modulus::Number power;
  };
  std::array<Chain, kPowerVectors> chains;
  for (size_t v = 0; v < kPowerVectors; ++v) {
    Chain& chain = chains[v];
    std::array<Word, kLanes> ones;
    for (size_t i = 0; i < kLanes; ++i) {
      ones[i] = m[kLanes * v + i].one;
      chain.exponents.set(i, d[kLanes * v + i]);
    }
    chain.modulus.set(m + kLanes * v);
    chain.power = chain.modulus.enter(ones.data());
  }
  while (bits-- > 0) {
#pragma GCC unroll 4
    for (size_t v = 0; v < kPowerVectors; ++v) {
      Chain& chain = chains[v];
      typename Modulus::Lanes bit;
      chain.exponents.read_bits(bits, bit);
      chain.power = chain.modulus.square_and_scale(chain.power, bit, base);
    }
  }
  for (size_t v = 0; v < kPowerVectors; ++v) chains[v].modulus.leave(chains[v].power, out + kLanes * v);
}

template <class Modulus, class Word>
SIEVEKIT_LOOP void vector_lucas_pair(const Montgomery<Word>* m, const Word* d, int bits, const Word* p,
                                     Word* even, Word* odd) {
  using Number = typename Modulus::Number;
  constexpr size_t kLanes = Modulus::kLanes;
  struct Chain {
    Modulus modulus;
    LaneExponents<Modulus> changes;
    Number even;
    Number odd;
    Number minus_two;
    Number minus_p;
  };
  std::array<Chain, kLucasVectors> chains;
  for (size_t v = 0; v < kLucasVectors; ++v) {
    Chain& chain = chains[v];
    std::array<Word, kLanes> twos;
    std::array<Word, kLanes> minus_twos;
    std::array<Word, kLanes> minus_ps;
    for (size_t i = 0; i < kLanes; ++i) {
      const size_t at = kLanes * v + i;
      twos[i] = m[at].add(m[at].one, m[at].one);
      minus_twos[i] = m[at].sub(0, twos[i]);
      minus_ps[i] = m[at].sub(0, p[at]);
      chain.changes.set(i, d[at] ^ d[at] >> 1);
    }
    chain.modulus.set(m + kLanes * v);
    chain.even = chain.modulus.enter(twos.data());
    chain.odd = chain.modulus.enter(p + kLanes * v);
    chain.minus_two = chain.modulus.enter(minus_twos.data());
    chain.minus_p = chain.modulus.enter(minus_ps.data());
  }
  while (bits-- > 0) {
#pragma GCC unroll 2
    for (size_t v = 0; v < kLucasVectors; ++v) {
      Chain& chain = chains[v];
      typename Modulus::Lanes bit_changed;
      chain.changes.read_bits(bits, bit_changed);
      const Number doubled = Modulus::choose(bit_changed, chain.odd, chain.even);
      chain.odd = chain.modulus.product(chain.even, chain.odd, chain.minus_p);
      chain.even = chain.modulus.square(doubled, chain.minus_two);
    }
  }
  for (size_t v = 0; v < kLucasVectors; ++v) {
    chains[v].modulus.leave(chains[v].even, even + kLanes * v);
    chains[v].modulus.leave(chains[v].odd, odd + kLanes * v);
  }
}

// `Set::entry` compiles a loop for the instruction set.
template <class Set, class Modulus>
struct VectorLadders {
  using Word = typename Modulus::Word;
  static constexpr size_t kPowerLanes = kPowerVectors * Modulus::kLanes;
  static constexpr size_t kLucasLanes = kLucasVectors * Modulus::kLanes;
  static constexpr Word kLargestModulus = Modulus::kLargest;

  static void power(const Montgomery<Word>* m, const Word* d, int bits, u32 base, Word* out) {
    Set::template entry<vector_power<Modulus, Word>, void>(m, d, bits, base, out);
  }
  static void lucas_pair(const Montgomery<Word>* m, const Word* d, int bits, const Word* p, Word* even,
                         Word* odd) {
    Set::template entry<vector_lucas_pair<Modulus, Word>, void>(m, d, bits, p, even, odd);
  }
};

}  // namespace sievekit::detail::loops
