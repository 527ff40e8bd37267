// The bitmap is thinned a word at a time, to the primes that may begin a match. Only those are unpacked,
// and a count unpacks only those that the bitmap cannot settle.
#include "primes/filter.hpp"

#include <bit>
#include <numeric>

#include "base/word_at.hpp"
#include "sieve/eratosthenes/planes.hpp"
#include "sievekit/wide.hpp"

namespace sievekit::detail::inline primes_layer {
namespace {

// The primes of the segment that are in the residue class, whose bits repeat every modulus / gcd(modulus, 30)
// bytes.
Segment keep_residue_class(const Segment& primes, const Progression& progression, u8* memory) {
  const size_t size = primes.bits().size();
  const size_t period = std::min<u64>(progression.modulus / std::gcd(progression.modulus, 30), size);
  std::fill_n(memory, period, 0);
  const Range terms = progression.terms(Range::starting(primes.origin(), 30 * period));
  for (u64 i = 0; i < terms.size(); ++i) {
    const u64 offset = progression.number(terms.first + i) - primes.origin();
    memory[offset / 30] |= kMask30[offset % 30];
  }
  for (size_t done = period; done < size; done *= 2)
    std::copy_n(memory, std::min(done, size - done), memory + done);
  std::transform(memory, memory + size, primes.bits().data(), memory, std::bit_and{});
  return {primes.range(), memory};
}

// Shapes are tested in pieces of this size, which stay in L1, so that the loops over their words vectorise.
constexpr size_t kPieceWords = 128;
constexpr size_t kPieceBytes = kPieceWords * sizeof(u64);
using Piece = std::array<u64, kPieceWords>;

// If a first member is at bit j of byte i, the member `offset` later is at a fixed bit of byte
// i + (residue j + offset) / 30. So one shift tests it for eight bytes.
struct Place {
  size_t byte;
  int bit;
};

// The places of a whole shape for each bit at which it can begin.
std::vector<Place> places_of(const Pattern& pattern) {
  std::vector<Place> places;
  for (const auto& offsets : pattern.shapes()) {
    for (const u64 residue : kResidues30) {
      const auto mask = [&](u64 offset) { return kMask30[(residue + offset % 30) % 30]; };
      if (!std::ranges::all_of(offsets, mask)) continue;
      for (const u64 offset : offsets)
        places.push_back({(residue + offset) / 30, std::countr_zero(mask(offset))});
    }
  }
  return places;
}

// The bytes at the start of a segment that have the places of all the members in it, in whole words.
size_t shiftable_bytes(const Segment& primes, const Pattern& pattern) {
  const u64 whole_bytes = primes.bits().size() - 1;  // the last lacks the primes beyond the range
  const u64 farthest_byte = pattern.span() / 30 + 1;
  return round_down(saturating_sub(whole_bytes, farthest_byte), sizeof(u64));
}

// Sets the bits of `kept` at which the shape begins in `primes`.
void mark_shape(const u8* primes, std::span<const Place> shape, std::span<u64> kept) {
  constexpr u64 kLowBits = 0x0101010101010101;
  const int first_bit = shape.front().bit;
  Piece all;
  for (size_t i = 0; i < kept.size(); ++i) all[i] = word_at(primes + 8 * i) >> first_bit & kLowBits;
  for (const auto [byte, bit] : shape.subspan(1)) {
    for (size_t i = 0; i < kept.size(); ++i) all[i] &= word_at(primes + byte + 8 * i) >> bit;
  }
  for (size_t i = 0; i < kept.size(); ++i) kept[i] |= all[i] << first_bit;
}

// Clears the `firsts` that begin no shape. The end of the segment is left as it is.
void keep_shapes(const Segment& primes, const Pattern& pattern, std::span<u8> firsts) {
  const std::vector<Place> places = places_of(pattern);
  const size_t members = pattern.members();
  const size_t end = shiftable_bytes(primes, pattern);
  for (size_t start = 0; start < end; start += kPieceBytes) {
    Piece piece{};
    const std::span kept = std::span(piece).first(std::min(kPieceBytes, end - start) / sizeof(u64));
    for (size_t shape = 0; shape < places.size(); shape += members)
      mark_shape(&primes.bits()[start], std::span(places).subspan(shape, members), kept);

    u8* const own = &firsts[start];
    for (size_t i = 0; i < kept.size(); ++i) kept[i] &= word_at(own + 8 * i);
    std::memcpy(own, kept.data(), kept.size_bytes());
  }
}

Segment possible_firsts(Frame frame, const Segment& primes, const Pattern& pattern, u8* memory) {
  const Segment firsts = keep_residue_class(primes, Progression::class_of(pattern, frame), memory);
  if (pattern.span() != 0) keep_shapes(primes, pattern, firsts.bits());
  return firsts;
}

// Whether no number between two neighbouring members is prime. `member(i)` gives those.
template <class Member, class IsPrime>
bool has_no_primes_between(size_t members, const Member& member, const IsPrime& is_prime) {
  for (size_t i = 0; i + 1 < members; ++i) {
    const u128 next = member(i + 1);
    for (u128 n = (member(i) + 1) | 1U; n < next; n += 2) {
      if (is_prime(n)) return false;
    }
  }
  return true;
}

// Checks the other members of each of the `firsts`.
void visit_matches(const Kernels& kernels, Frame frame, const Segment& segment, const Pattern& pattern,
                   const Segment& firsts, NumbersVisitor visit) {
  const std::vector<Progression> shapes = Progression::of(pattern, frame);
  const WideRange sieved = frame.numbers(segment.range());
  std::vector<u64> members;
  firsts.visit(kernels, [&](std::span<const u64> run) {
    if (pattern.members() == 1 && run.front() > 5) return visit(run);  // 2, 3 and 5 have no bits to clear
    members.clear();
    for (const u64 first : run) {
      if (first <= 5 && first % pattern.modulus() != pattern.residue()) continue;
      const auto is_member = [&](u128 n) {
        return sieved.contains(n) ? segment.has(frame.offset(n)) : wide::is_prime(n);
      };
      for (const Progression& shape : shapes) {
        size_t found = 1;
        while (found < pattern.members() && is_member(shape.member(found, first))) ++found;
        if (found < pattern.members()) continue;
        const auto member = [&](size_t i) { return shape.member(i, first); };
        if (pattern.is_consecutive() && !has_no_primes_between(found, member, is_member)) continue;
        for (size_t i = 0; i < found; ++i) members.push_back(shape.member_offset(i, first));
      }
    }
    if (!members.empty()) visit(members);
  });
}

}  // namespace

void filter_matches(const Kernels& kernels, Frame frame, const Segment& segment, const Pattern& pattern,
                    NumbersVisitor visit) {
  const Buffer<u8> memory(segment.bits().size());
  const Segment firsts = possible_firsts(frame, segment, pattern, memory.data());
  visit_matches(kernels, frame, segment, pattern, firsts, visit);
}

void visit_consecutive(Frame frame, size_t members, std::span<const u64> run, NumbersVisitor visit) {
  std::vector<u64> kept;
  for (; !run.empty(); run = run.subspan(members)) {
    const auto member = [&](size_t i) { return frame.number(run[i]); };
    if (has_no_primes_between(members, member, [](u128 n) { return wide::is_prime(n); }))
      kept.insert(kept.end(), run.begin(), run.begin() + static_cast<i64>(members));
  }
  if (!kept.empty()) visit(kept);
}

u64 count_filtered(const Kernels& kernels, Frame frame, const Segment& segment, const Pattern& pattern) {
  const Buffer<u8> memory(segment.bits().size());
  const Segment firsts = possible_firsts(frame, segment, pattern, memory.data());

  // Each bit here is one match. Only a prime below kMaxMembers can begin two shapes, as 13 does of 24 members.
  const bool may_be_twice =
      pattern.shapes().size() > 1 && frame.number(segment.origin()) < Pattern::kMaxMembers;
  const size_t end = pattern.has_forms() || pattern.is_consecutive() ? 0 : shiftable_bytes(segment, pattern);
  const std::span<u8> settled = firsts.bits().first(end).subspan(may_be_twice ? std::min(end, sizeof(u64)) : 0);
  const u64 settled_matches = kernels.count_ones(settled);
  std::ranges::fill(settled, 0);

  u64 other_members = 0;
  visit_matches(kernels, frame, segment, pattern, firsts,
                [&](std::span<const u64> run) { other_members += run.size(); });
  return settled_matches + other_members / pattern.members();
}

}  // namespace sievekit::detail::inline primes_layer
