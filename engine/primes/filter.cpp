// The bitmap is thinned a word at a time, to the primes that may begin a match. Only those are unpacked.
#include "primes/filter.hpp"

#include <bit>
#include <numeric>

#include "sieve/eratosthenes/planes.hpp"
#include "sievekit/wide.hpp"

namespace sievekit::detail {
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

// If a first member is at bit j of byte i, the member `offset` later is at a fixed bit of byte
// i + (residue j + offset) / 30. So one shift tests it for eight bytes. The end of the segment is left as it
// is.
void keep_shapes(const Segment& primes, const Pattern& pattern, std::span<u8> firsts) {
  struct Member {
    size_t byte;
    int bit;
  };
  std::vector<Member> members;  // a whole shape for each bit at which it can begin
  for (const auto& offsets : pattern.shapes()) {
    for (const u64 residue : kResidues30) {
      const auto mask = [&](u64 offset) { return kMask30[(residue + offset % 30) % 30]; };
      if (!std::ranges::all_of(offsets, mask)) continue;
      for (const u64 offset : offsets)
        members.push_back({(residue + offset) / 30, std::countr_zero(mask(offset))});
    }
  }
  const auto word_at = [](const u8* bytes) {
    u64 word = 0;
    std::memcpy(&word, bytes, sizeof word);
    return word;
  };
  const u8* const bits = primes.bits().data();
  const size_t size = pattern.members();
  for (size_t i = 0, end = saturating_sub(firsts.size(), pattern.span() / 30 + 10); i < end; i += 8) {
    u64 kept = 0;
    for (size_t first = 0; first < members.size(); first += size) {
      u64 all = 0x0101010101010101;
      for (const auto [byte, bit] : std::span(members).subspan(first, size))
        all &= word_at(bits + i + byte) >> bit;
      kept |= all << members[first].bit;
    }
    kept &= word_at(&firsts[i]);
    std::memcpy(&firsts[i], &kept, sizeof kept);
  }
}

}  // namespace

void filter_matches(const Kernels& kernels, Frame frame, const Segment& segment, const Pattern& pattern,
                    NumbersVisitor visit) {
  const Buffer<u8> memory(segment.bits().size());
  const Segment firsts = keep_residue_class(segment, Progression::class_of(pattern, frame), memory.data());
  if (pattern.span() != 0) keep_shapes(segment, pattern, firsts.bits());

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
        for (size_t i = 0; found == pattern.members() && i < found; ++i)
          members.push_back(shape.member_offset(i, first));
      }
    }
    if (!members.empty()) visit(members);
  });
}

}  // namespace sievekit::detail
