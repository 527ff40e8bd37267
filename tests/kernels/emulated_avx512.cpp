// The AVX-512 kernels on AVX2, so that their tests run on any recent x86-64. SIMDe supplies most of the
// instructions. Those that it lacks are written here from their definitions.
#include <immintrin.h>

#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>

#include <array>
#include <bit>
#include <cstdint>

namespace {

template <class From, class To, class Vector>
__m512i zero_extend(Vector vector) {
  const auto from = std::bit_cast<std::array<From, sizeof vector / sizeof(From)>>(vector);
  std::array<To, 64 / sizeof(To)> to{};
  for (size_t i = 0; i < to.size(); ++i) to[i] = from[i];
  return std::bit_cast<__m512i>(to);
}

__m512i compress_bytes(__m512i rest, std::uint64_t mask, __m512i vector) {
  const auto from = std::bit_cast<std::array<std::uint8_t, 64>>(vector);
  auto to = std::bit_cast<std::array<std::uint8_t, 64>>(rest);
  for (size_t i = 0, kept = 0; i < 64; ++i) {
    if ((mask >> i & 1U) != 0) to[kept++] = from[i];
  }
  return std::bit_cast<__m512i>(to);
}

__m512i gather_words(__m512i rest, std::uint16_t mask, __m512i indices, const std::uint32_t* words,
                     int /*scale*/) {
  const auto from = std::bit_cast<std::array<std::int32_t, 16>>(indices);
  auto to = std::bit_cast<std::array<std::uint32_t, 16>>(rest);
  for (size_t i = 0; i < to.size(); ++i) {
    if ((mask >> i & 1U) != 0) to[i] = words[from[i]];
  }
  return std::bit_cast<__m512i>(to);
}

__m512i rotate_words(__m512i vector, __m512i counts) {
  const auto by = std::bit_cast<std::array<std::uint32_t, 16>>(counts);
  auto words = std::bit_cast<std::array<std::uint32_t, 16>>(vector);
  for (size_t i = 0; i < words.size(); ++i) words[i] = std::rotl(words[i], static_cast<int>(by[i] % 32));
  return std::bit_cast<__m512i>(words);
}

template <int kShift>
__m512i multiply_add_52(__m512i sum, __m512i a, __m512i b) {
  __extension__ using Wide = unsigned __int128;
  constexpr long long kLimb = (1LL << 52) - 1;
  for (int i = 0; i < 8; ++i)
    sum[i] += static_cast<long long>(static_cast<Wide>(a[i] & kLimb) * (b[i] & kLimb) >> kShift) & kLimb;
  return sum;
}

// No more exact than the instruction has to be.
__m512d rough_reciprocal(__m512d x) { return (1 + 0x1p-14) / x; }

// SIMDe's own would round the product.
template <int kSign>
__m512d fused(__m512d a, __m512d b, __m512d c) {
  for (int i = 0; i < 8; ++i) c[i] = __builtin_fma(kSign * a[i], b[i], c[i]);
  return c;
}

}  // namespace

#define _mm512_cvtepu8_epi16 zero_extend<std::uint8_t, std::uint16_t>
#define _mm512_cvtepu16_epi64 zero_extend<std::uint16_t, std::uint64_t>
#define _mm512_madd52lo_epu64 multiply_add_52<0>
#define _mm512_madd52hi_epu64 multiply_add_52<52>
#undef _mm512_fmadd_pd
#undef _mm512_fnmadd_pd
#define _mm512_fmadd_pd fused<1>
#define _mm512_fnmadd_pd (fused<-1>)
#define _mm512_rcp14_pd rough_reciprocal
#define _mm512_mask_compress_epi8 compress_bytes
#undef _mm512_mask_i32gather_epi32
#define _mm512_mask_i32gather_epi32 gather_words
#undef _mm512_rolv_epi32
#define _mm512_rolv_epi32 rotate_words
#define _mm512_mask_testn_epi32_mask(k, a, b) static_cast<__mmask16>((k) & ~_mm512_test_epi32_mask(a, b))
#define _mm512_maskz_sllv_epi32(k, a, b) _mm512_maskz_mov_epi32(k, _mm512_sllv_epi32(a, b))
#undef _mm256_cmpgt_epi32_mask
#define _mm256_cmpgt_epi32_mask(a, b) static_cast<__mmask8>(~simde_mm256_cmpge_epi32_mask(b, a))

#define SIEVEKIT_AVX512
#define SIEVEKIT_VBMI2
#define avx512_kernels emulated_avx512_kernels
#define avx512gather_kernels emulated_avx512gather_kernels
#define avx512intel_kernels emulated_avx512intel_kernels
#define avx512vbmi2_kernels emulated_avx512vbmi2_kernels
#include "kernels/isa/avx512.cpp"
