#include "sieve/linear/wheel.hpp"

#include "sieve/eratosthenes/sieving_primes.hpp"

namespace sievekit::detail::inline sieve_layer {

// The least primes are paired with the greatest, which keeps the periods short.
Wheel::Wheel(u64 limit) : limit_(limit) {
  constexpr u32 kMaxPairPeriod = 8000;
  for (std::span<const u16> rest = small_primes({7, limit}); !rest.empty();
       rest = rest.first(rest.size() - 1)) {
    std::vector<u32> group{rest.back()};
    if (rest.size() > 1 && u32{rest.front()} * rest.back() <= kMaxPairPeriod) {
      group.push_back(rest.front());
      rest = rest.subspan(1);
    }
    const u32 period = group[0] * (group.size() > 1 ? group[1] : 1);
    const size_t start = table_.size();
    table_.resize(start + period + kPlaneStep);
    for (const u64 prime : group) {
      for (const u64 residue : kResidues30) {
        for (size_t byte = start + prime * residue / 30; byte < table_.size(); byte += prime)
          table_[byte] |= kMask30[prime * residue % 30];
      }
    }
    buffers_.push_back({static_cast<u32>(start), period, kPlaneStep % period, 0});
  }
}

std::vector<PresieveBuffer> Wheel::at(u64 byte) const {
  std::vector<PresieveBuffer> state = buffers_;
  for (PresieveBuffer& buffer : state) buffer.phase = static_cast<u32>(byte % buffer.period);
  return state;
}

}  // namespace sievekit::detail::inline sieve_layer
