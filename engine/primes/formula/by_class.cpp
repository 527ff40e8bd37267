#include "primes/formula/by_class.hpp"

#include <numeric>

#include "kernels/sieve/wheel30.hpp"
#include "sievekit/primes.hpp"

namespace sievekit::detail::inline primes_layer {

u64 ResidueGroup::size_of(u64 modulus) {
  constexpr u64 kMaxModulusPerClass = 8;  // which no 64-bit modulus reaches
  if (modulus > kMaxModulusPerClass * kMaxClasses) return kMaxClasses + 1;
  u64 size = modulus;
  u64 last = 0;
  for (const u64 prime : factor(modulus)) {
    if (prime != last) size -= size / prime;
    last = prime;
  }
  return size;
}

u64 ResidueGroup::bytes(u64 modulus) {
  return size_of(modulus) * (modulus * sizeof(u64) + size_of(modulus) * sizeof(u16));
}

ResidueGroup::ResidueGroup(u64 modulus)
    : modulus_(static_cast<u32>(modulus)), rows_(modulus_ / std::gcd(modulus_, 30U)) {
  for (u32 residue = 0; residue < modulus_; ++residue) {
    if (std::gcd(residue, modulus_) == 1) residues_.push_back(residue);
  }
  class_of_.assign(modulus_, static_cast<u16>(size()));
  for (size_t number = 0; number < size(); ++number) class_of_[residues_[number]] = static_cast<u16>(number);
  for (const u64 a : residues_) {
    for (const u64 b : residues_) products_.push_back(class_of_[a * b % modulus_]);
  }
  masks_.resize(rows_ * size());
  for (u64 row = 0; row < rows_; ++row) {
    for (u64 bit = 0; bit < 64; ++bit) {
      const size_t number = class_of(30 * row + number_at_bit(bit));
      if (number != size()) masks_[row * size() + number] |= u64{1} << bit;
    }
  }
}

ClassBits ResidueGroup::bits(RankedBits ranked) const {
  return {.bits = ranked,
          .modulus = modulus_,
          .classes = static_cast<u32>(size()),
          .class_of = class_of_.data(),
          .products = products_.data(),
          .masks = masks_.data(),
          .rows = rows_,
          .first_row = static_cast<u32>(ranked.origin / 30 % rows_)};
}

}  // namespace sievekit::detail::inline primes_layer
