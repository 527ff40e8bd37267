// The ordinary leaves: phi for the primes up to 17, from one period of the numbers that they leave.
#pragma once

#include "primes/formula/leaf_tables.hpp"

namespace sievekit::detail::inline primes_layer {

template <class Tally>
class PeriodicPhi {
 public:
  explicit PeriodicPhi(const Tally& model) : tally_(model.fresh()) { tally_.tally(periodic_bits(), 0); }

  // Adds the weight of d times phi at v.
  void add_leaf(typename Tally::Value& total, u64 v, u64 d) const {
    total += Tally::weight(d) * tally_.up_to(v, kPhiPeriod);
  }

 private:
  Tally tally_;
};

}  // namespace sievekit::detail::inline primes_layer
