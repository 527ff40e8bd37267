// How many matches a pattern should have, by the conjectures of Hardy and Littlewood and of Bateman and Horn.
// No result comes from this.
#pragma once

#include "sieve/eratosthenes/planes.hpp"

namespace sievekit::detail::inline sieve_layer {

// How many residues modulo a prime the first member must avoid. The prime does not divide the modulus.
u32 forbidden_residues(const Progression& shape, u32 prime);

class Density {
 public:
  // The pattern or the shapes must outlive it.
  explicit Density(const Pattern& pattern) : Density(Progression::of(pattern), pattern.is_consecutive()) {}
  explicit Density(std::span<const Progression> shapes, bool is_consecutive = false);

  // Of the matches whose first members lie in the range. It is 0 for a pattern that is not admissible.
  [[nodiscard]] double expected(WideRange firsts) const;

  // Where so many of those are expected to have begun, to within a few percent; or else the range's end.
  [[nodiscard]] u128 end_of(WideRange firsts, double matches) const;

 private:
  struct Shape {
    Progression progression;
    double singular_series;
    // For consecutive primes: each number between the members is r times as likely as any other to be prime
    // too. These are the sums of r and of its square.
    std::array<double, 2> between{};

    [[nodiscard]] double at(double n) const;
  };

  std::vector<Shape> shapes_;
};

}  // namespace sievekit::detail::inline sieve_layer
