// The tuned linear sieve: only numbers coprime to 30, a bit each, in blocks that fit L2.
#include "sieve/linear/bands.hpp"

namespace sievekit::detail {
namespace {

Segment sieve_bits(const Job& job, const Products& products, Range range, Buffer<u8>& /*scratch*/,
                   Buffer<u8>& bits) {
  const size_t words = ceil_div(Segment::bytes_for(range), 4);
  auto* const plane = reinterpret_cast<u32*>(bits.room(4 * words));
  std::fill_n(plane, words, 0);
  products.for_each_run(job.kernels(), range, [&](std::span<const ProductRun> runs, const u32* /*indices*/) {
    job.kernels().cross_off_products(plane, round_down(range.first, 30), runs);
    count_writes(job, runs);
  });
  for (u32& word : std::span(plane, words)) word = ~word;
  return {range, bits.data()};
}

}  // namespace

const LinearMethod kLinearBits{"linear-blocked", 7, 0, 4, sieve_bits};
const Variant kLinearBlocked =
    linear_variant<kLinearBits>("linear-blocked", "the linear sieve with a wheel and L2 blocks, up to 3e10");

}  // namespace sievekit::detail
