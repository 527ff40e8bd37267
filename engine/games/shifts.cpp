#include "games/shifts.hpp"

namespace sievekit::detail::inline games_layer {

void Shifts::clear() {
  for (std::vector<u32>& list : bytes_) list.clear();
}

void Shifts::apply(const Kernels& kernels, const u64* source, Range distances, std::span<u64> out) const {
  for (u64 bits = 0; bits < 8; ++bits) {
    if (distances.last < bits || bytes_[bits].empty()) continue;
    const std::span<const u32> offsets{
        std::ranges::lower_bound(bytes_[bits], ceil_div(saturating_sub(distances.first, bits), 8)),
        std::ranges::upper_bound(bytes_[bits], (distances.last - bits) / 8)};
    for (size_t first = 0; first < out.size() && !offsets.empty(); first += kSpanWords) {
      const size_t words = std::min(kSpanWords, out.size() - first);
      alignas(64) std::array<u64, kSpanWords + 1> sum{};
      kernels.or_windows(reinterpret_cast<const u8*>(source + first - 1), offsets,
                         {reinterpret_cast<u8*>(sum.data()), 8 * round_up(words + 1, 8)});
      u64* const to = &out[first];
      for (size_t i = 0; i < words; ++i) to[i] |= sum[i + 1] << bits | sum[i] >> 1 >> (63 - bits);
    }
  }
}

}  // namespace sievekit::detail::inline games_layer
