#include "base/segment.hpp"

#include <array>

namespace sievekit::detail {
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

size_t Segment::extract(const Kernels& kernels, size_t run, u64* out) const {
  size_t found = 0;
  for (const u64 prime : kBitlessPrimes) {
    if (run == 0 && range_.contains(prime)) out[found++] = prime;
  }
  const size_t at = run * kExtractBytes;
  const auto bytes = bits_.subspan(at, std::min(kExtractBytes, bits_.size() - at));
  return found + kernels.extract(bytes, origin() + 30 * at, out + found);
}

void Segment::visit(const Kernels& kernels, NumbersVisitor visitor) const {
  alignas(64) std::array<u64, kMostPerRun> primes;
  for (size_t run = 0; run < runs(); ++run) {
    if (const size_t found = extract(kernels, run, primes.data())) visitor({primes.data(), found});
  }
}

}  // namespace sievekit::detail
