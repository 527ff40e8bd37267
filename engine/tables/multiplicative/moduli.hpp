// The moduli in which a sum is worked out, and how their residues give it.
#pragma once

#include <optional>
#include <vector>

#include "base/math.hpp"

namespace sievekit::detail::inline tables_layer {

// Each pass gives the sum times a scale, modulo a number below 2^63.
class Moduli {
 public:
  // For the residue of a sum. The scale has no prime factor above 5.
  static Moduli for_residue(u64 modulus, u64 scale);
  // For the sum itself, whose size is below 2^bits.
  static Moduli for_integer(double bits, u64 scale);

  [[nodiscard]] size_t passes() const { return parts_.size(); }
  [[nodiscard]] u64 of_pass(size_t pass) const { return parts_[pass].modulus * parts_[pass].shared_scale; }

  // Takes what a pass has found into the sum so far, which begins as 0. Returns nothing if that passes 128
  // bits.
  [[nodiscard]] std::optional<i128> take(i128 so_far, size_t pass, u64 found) const;

 private:
  // The parts' moduli are coprime. A pass keeps the factors of the scale that its part shares, and then divides
  // by them.
  struct Part {
    u64 modulus;
    u64 shared_scale;
    u64 inverse;         // of the rest of the scale
    u128 before;         // the product of the earlier parts' moduli
    u64 inverse_before;  // of that
  };

  void add_part(u64 modulus, u64 scale);

  std::vector<Part> parts_;
  bool is_signed_ = false;
};

}  // namespace sievekit::detail::inline tables_layer
