// Crossing off where gathers are fast. Only avx512.cpp includes this, after it has defined SIEVEKIT_VBMI2.
//
// Once the small primes have crossed off, about three multiples in four fall on a bit that is already set. A
// gather reads sixteen bits in less time than sixteen stores take, and leaves their cache lines clean, so that
// L1 need not write them back. Only the multiples whose bits are clear are then crossed off.
#pragma once

#include <utility>

#include "kernels/isa/avx2.hpp"
#include "kernels/isa/intel_bits.hpp"

namespace sievekit::detail {
// The tests link a second copy that is built on emulated instructions, and the linker must not merge the two.
namespace {

// Takes multiples sixteen at a time, and crosses off those that are new.
class Sifter {
 public:
  static constexpr size_t kLanes = 16;
  static constexpr __mmask16 kAllLanes = 0xFFFF;
  // The most calls of `add` from one call of `make_room` to the next.
  static constexpr size_t kMaxAdded = size_t{2} * loops::kMinColumnMultiples;
  using Queue = std::array<u32, loops::kQueuedMultiples + (kMaxAdded + 4) * kLanes>;

  // The queue is apart from the object so that the object can stay in registers.
  SIEVEKIT_VBMI2 Sifter(u32* plane, Queue& queue) : plane_(plane), queue_(queue.data()), tail_(queue_) {}

  SIEVEKIT_VBMI2 void add(__m512i multiples, __mmask16 lanes) {
    const auto word_indices = reinterpret_cast<__m512i>(reinterpret_cast<loops::U32x16>(multiples) / 32);
    const __m512i words = _mm512_mask_i32gather_epi32(_mm512_setzero_si512(), lanes, word_indices, plane_, 4);
    const __m512i bits = _mm512_rolv_epi32(_mm512_set1_epi32(1), multiples);
    push(Probed{multiples, _mm512_mask_testn_epi32_mask(lanes, words, bits)});
  }

  SIEVEKIT_VBMI2 void make_room() {
    if (tail_ >= queue_ + loops::kQueuedMultiples) empty_queue();
  }

  SIEVEKIT_VBMI2 void finish() {
    for (size_t i = 0; i < kDelay; ++i) push(Probed{});
    empty_queue();
  }

 private:
  struct Probed {
    __m512i multiples;
    __mmask16 fresh;
  };

  // Where the next multiples go in the queue depends on a gather, and later gathers wait for that address. With
  // this many vectors between a gather and its store, the kernel is 1.4 times as fast in L1.
  static constexpr size_t kDelay = 3;

  SIEVEKIT_VBMI2 void push(Probed newest) {
    const Probed oldest = third_;
    third_ = second_;
    second_ = first_;
    first_ = newest;
    _mm512_storeu_si512(tail_, _mm512_maskz_compress_epi32(oldest.fresh, oldest.multiples));
    tail_ += __builtin_popcount(oldest.fresh);
  }

  SIEVEKIT_VBMI2 void empty_queue() {
    loops::cross_off_list<IntelBits>(plane_, {queue_, tail_}, kMax32);
    tail_ = queue_;
  }

  u32* plane_;
  u32* queue_;
  u32* tail_;
  Probed first_{};
  Probed second_{};
  Probed third_{};
};

// As the kernel `cross_off`, for whole vectors of primes that have fewer than Sifter::kMaxAdded multiples.
SIEVEKIT_VBMI2 [[gnu::flatten]] inline void sift_multiples(u32* plane, u32 bits, std::span<const u32> primes,
                                                           u32* next, UpcomingPrimes upcoming) {
  Sifter::Queue queue;
  Sifter sifter(plane, queue);
  const __m512i limit = _mm512_set1_epi32(static_cast<int>(bits));
  u32 most = bits / primes.front();
  for (size_t i = 0; i < primes.size(); i += Sifter::kLanes) {
    upcoming.fetch(i);
    while (u64{most} * primes[i] > bits) --most;
    const __m512i prime = _mm512_loadu_si512(&primes[i]);
    __m512i multiples = _mm512_loadu_si512(next + i);
    for (u32 round = 0; round <= most; ++round) {
      const __mmask16 inside = _mm512_cmpgt_epi32_mask(limit, multiples);
      sifter.add(multiples, inside);
      multiples = _mm512_mask_add_epi32(multiples, inside, multiples, prime);
    }
    _mm512_storeu_si512(next + i, _mm512_sub_epi32(multiples, limit));
    sifter.make_room();
  }
  sifter.finish();
}

// The kernel `cross_off`. It leaves to kPlainly the primes with so many multiples that columns are as fast, and
// those with so few that most lanes of a gather would be idle.
template <auto kPlainly>
SIEVEKIT_VBMI2 void cross_off_with_gathers(u32* plane, u32 bits, std::span<const u32> primes, u32* next,
                                           UpcomingPrimes upcoming) {
  const auto count_up_to = [primes](u64 limit) {
    return static_cast<size_t>(std::ranges::upper_bound(primes, limit) - primes.begin());
  };
  const size_t begin = count_up_to(bits / Sifter::kMaxAdded);
  const size_t sifted = (count_up_to(u64{2} * bits) - begin) / Sifter::kLanes * Sifter::kLanes;
  if (sifted == 0) return kPlainly(plane, bits, primes, next, upcoming);

  const size_t end = begin + sifted;
  kPlainly(plane, bits, primes.first(begin), next, upcoming);
  sift_multiples(plane, bits, primes.subspan(begin, sifted), next + begin, upcoming.from(begin));
  kPlainly(plane, bits, primes.subspan(end), next + end, upcoming.from(end));
}

// The kernel `empty_bucket`.
SIEVEKIT_VBMI2 [[gnu::flatten]] inline void empty_bucket_with_gathers(u32* plane,
                                                                      std::span<const u32> multiples, u32 mask,
                                                                      std::span<const u32> upcoming) {
  Sifter::Queue queue;
  Sifter sifter(plane, queue);
  const __m512i rows = _mm512_set1_epi32(static_cast<int>(mask));
  const loops::BucketSteps steps(multiples, upcoming);
  for (size_t step = 0; step < steps.count(); ++step) {
    const std::span<const u32> some = steps.begin_step(step);
    for (size_t i = 0; i < some.size(); i += Sifter::kLanes)
      sifter.add(_mm512_loadu_si512(&some[i]) & rows, Sifter::kAllLanes);
    sifter.make_room();
  }
  sifter.finish();
  loops::cross_off_list<IntelBits>(plane, steps.rest(), mask);
}

}  // namespace
}  // namespace sievekit::detail
