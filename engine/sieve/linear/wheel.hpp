// The wheel of the blocked linear sieve: all the primes up to a limit of some hundreds. It is far too large to
// hold whole, so it is laid down from the repeating bytes of a few primes at a time.
#pragma once

#include <vector>

#include "sieve/segment.hpp"

namespace sievekit::detail::inline sieve_layer {

class Wheel {
 public:
  explicit Wheel(u64 limit);

  [[nodiscard]] u64 limit() const { return limit_; }

  // The state for laying the wheel from this byte of a mod-30 bitmap on.
  [[nodiscard]] std::vector<PresieveBuffer> at(u64 byte) const;

  // Sets the bits of the wheel's multiples, and clears the others. `words` is whole steps of kPlaneStep bytes.
  void lay(const Kernels& kernels, std::vector<PresieveBuffer>& state, std::span<u32> words) const {
    kernels.presieve(words, table_.data(), state);
  }

 private:
  u64 limit_;
  std::vector<u8> table_;
  std::vector<PresieveBuffer> buffers_;
};

}  // namespace sievekit::detail::inline sieve_layer
