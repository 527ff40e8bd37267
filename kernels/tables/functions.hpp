// The arithmetic functions, each a few lines on prime powers:
//
//   kAtOne, at(p, k, p^k), join   f(n) is the join of f over n's prime powers
//   next(f, i, p, p divides i)    the classic recurrence: f(i * p) for a p no larger than i's least factor
//
// `Word` holds the numbers of the range. `Public` is the type that users get, whatever the range.
#pragma once

#include <algorithm>
#include <array>
#include <type_traits>

#include "kernels/types.hpp"

namespace sievekit::detail::functions {

template <class V>
struct Multiplicative {
  using Value = V;
  static constexpr V kAtOne = 1;
  static V join(V a, V b) { return static_cast<V>(a * b); }
};

struct Additive {
  using Value = u8;
  using Public = u8;
  static constexpr u8 kAtOne = 0;
  static u8 join(u8 a, u8 b) { return static_cast<u8>(a + b); }
};

template <class W>
struct Spf {
  using Word = W;
  using Value = Word;
  using Public = u64;
  static constexpr Word kAtOne = 1;
  static Word at(Word p, u32 /*k*/, Word /*power*/) { return p; }
  static Word join(Word a, Word b) { return a == 1 ? b : std::min(a, b); }
  static Word next(const Word* /*f*/, Word /*i*/, Word p, bool /*divides*/) { return p; }
};

template <class W>
struct Gpf {
  using Word = W;
  using Value = Word;
  using Public = u64;
  static constexpr Word kAtOne = 1;
  static Word at(Word p, u32 /*k*/, Word /*power*/) { return p; }
  static Word join(Word a, Word b) { return std::max(a, b); }
  static Word next(const Word* f, Word i, Word /*p*/, bool /*divides*/) { return f[i]; }
};

template <class W>
struct Phi : Multiplicative<W> {
  using Word = W;
  using Public = u64;
  static Word at(Word p, u32 k, Word power) { return k == 1 ? p - 1 : power - power / p; }
  static Word next(const Word* f, Word i, Word p, bool divides) { return f[i] * (p - (divides ? 0 : 1)); }
};

template <class W>
struct Tau : Multiplicative<u32> {
  using Word = W;
  using Public = u32;
  static u32 at(Word /*p*/, u32 k, Word /*power*/) { return k + 1; }
  static u32 next(const u32* f, Word i, Word p, bool divides) { return 2 * f[i] - (divides ? f[i / p] : 0); }
};

// sigma(n) < 8n below 2^64, so three more bits than n has are enough.
template <class W, class V>
struct Sigma : Multiplicative<V> {
  using Word = W;
  using Public = u64;
  static V at(Word p, u32 k, Word power) { return V{power} + (k == 1 ? 1 : (power - 1) / (p - 1)); }
  static V next(const V* f, Word i, Word p, bool divides) {
    return f[i] * (V{p} + 1) - (divides ? f[i / p] * p : 0);
  }
};

template <class W>
struct Mu : Multiplicative<i8> {
  using Word = W;
  using Public = i8;
  static i8 at(Word /*p*/, u32 k, Word /*power*/) { return k == 1 ? -1 : 0; }
  static i8 next(const i8* f, Word i, Word /*p*/, bool divides) { return static_cast<i8>(divides ? 0 : -f[i]); }
};

template <class W>
struct Liouville : Multiplicative<i8> {
  using Word = W;
  using Public = i8;
  static i8 at(Word /*p*/, u32 k, Word /*power*/) { return k % 2 == 0 ? 1 : -1; }
  static i8 next(const i8* f, Word i, Word /*p*/, bool /*divides*/) { return static_cast<i8>(-f[i]); }
};

template <class W>
struct Omega : Additive {
  using Word = W;
  static u8 at(Word /*p*/, u32 /*k*/, Word /*power*/) { return 1; }
  static u8 next(const u8* f, Word i, Word /*p*/, bool divides) { return join(f[i], divides ? 0 : 1); }
};

template <class W>
struct BigOmega : Additive {
  using Word = W;
  static u8 at(Word /*p*/, u32 k, Word /*power*/) { return static_cast<u8>(k); }
  static u8 next(const u8* f, Word i, Word /*p*/, bool /*divides*/) { return join(f[i], 1); }
};

template <class... F>
struct List {
  template <class Wanted>
  static constexpr size_t index_of() {
    constexpr std::array kSame{std::is_same_v<Wanted, F>...};
    static_assert((std::is_same_v<Wanted, F> || ...));
    return static_cast<size_t>(std::find(kSame.begin(), kSame.end(), true) - kSame.begin());
  }
};

// Those that have a kernel. Sigma needs 128 bits above 2^61.
using All = List<Spf<u32>, Gpf<u32>, Phi<u32>, Mu<u32>, Tau<u32>, Omega<u32>, BigOmega<u32>, Liouville<u32>,
                 Sigma<u32, u64>, Spf<u64>, Gpf<u64>, Phi<u64>, Mu<u64>, Tau<u64>, Omega<u64>, BigOmega<u64>,
                 Liouville<u64>, Sigma<u64, u64>, Sigma<u64, u128>>;

template <class F>
inline constexpr size_t kTableIndex = All::index_of<F>();

}  // namespace sievekit::detail::functions
