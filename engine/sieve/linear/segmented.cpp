// Euler's sieve a segment at a time, as plainly as it can be: no wheel, a byte a number, one write a composite.
#include "sieve/linear/bands.hpp"

namespace sievekit::detail {
namespace {

Segment sieve_bytes(const Job& job, const Products& products, Range range, Buffer<u8>& scratch,
                    Buffer<u8>& bits) {
  u8* const composite = scratch.room(range.size());
  std::fill_n(composite, range.size(), 0);
  products.for_each_run(job.kernels(), range, [&](std::span<const ProductRun> runs, const u32* /*indices*/) {
    u8* const flags = composite;
    const u64 first = range.first;
    for (const auto [primes, count, cofactor] : runs) {
      for (const u64 prime : std::span(primes, count)) flags[cofactor * prime - first] = 1;
    }
    count_writes(job, runs);
  });
  return Segment::pack(range, bits, [=](u64 n) { return composite[n - range.first] == 0; });
}

constexpr LinearMethod kLinearBytes{"linear-segmented", 2, 30, 30, sieve_bytes};

}  // namespace

const Variant kLinearSegmented =
    linear_variant<kLinearBytes>("linear-segmented", "the linear sieve in plain segments, up to 2^33");

}  // namespace sievekit::detail
