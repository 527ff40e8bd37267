#include "sieve/segment.hpp"

#include <array>

namespace sievekit::detail::inline sieve_layer {
namespace {

constexpr std::array<u64, 3> kBitlessPrimes{2, 3, 5};

}  // namespace

Segment::Segment(Range range, u8* bits) : range_(range), bits_(bits, bytes_for(range)) {
  for (const u8 residue : kResidues30) {
    const auto others = static_cast<u8>(~kMask30[residue]);
    if (residue < range.first % 30 || (residue == 1 && range.first < 30)) bits_.front() &= others;
    if (residue > range.last % 30) bits_.back() &= others;
  }
}

Segment Segment::blank(Range range, u8* bits) {
  std::memset(bits, 0, bytes_for(range));
  return {range, bits};
}

u64 Segment::count(const Kernels& kernels) const {
  u64 count = kernels.count_ones(bits_);
  for (const u64 prime : kBitlessPrimes) count += range_.contains(prime) ? 1 : 0;
  return count;
}

template <class T>
size_t Segment::bitless_primes(size_t run, T* out) const {
  size_t found = 0;
  for (const u64 prime : kBitlessPrimes) {
    if (run == 0 && range_.contains(prime)) out[found++] = static_cast<T>(prime);
  }
  return found;
}

std::span<const u8> Segment::bytes_of(size_t run) const {
  return bits_.subspan(run * kExtractBytes, std::min(kExtractBytes, bits_.size() - run * kExtractBytes));
}

size_t Segment::extract(const Kernels& kernels, size_t run, u64* out) const {
  const size_t found = bitless_primes(run, out);
  return found + kernels.extract(bytes_of(run), origin() + run * kRunWidth, out + found);
}

size_t Segment::extract(const Kernels& kernels, size_t run, u16* out) const {
  const size_t found = bitless_primes(run, out);
  return found + kernels.extract_offsets(bytes_of(run), out + found);
}

void Segment::copy_to(const Kernels& kernels, u64* out) const {
  for (size_t run = 0; run < runs(); ++run) out += extract(kernels, run, out);
}

void Segment::copy_to(const Kernels& kernels, u32* out) const {
  visit(kernels, [&](std::span<const u64> run) {
    out = std::transform(run.begin(), run.end(), out, [](u64 prime) { return static_cast<u32>(prime); });
  });
}

void Segment::visit(const Kernels& kernels, NumbersVisitor visitor) const {
  alignas(64) std::array<u64, kMaxPerRun> primes;
  for (size_t run = 0; run < runs(); ++run) {
    if (const size_t found = extract(kernels, run, primes.data())) visitor({primes.data(), found});
  }
}

}  // namespace sievekit::detail::inline sieve_layer
