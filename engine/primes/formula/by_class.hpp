// Totals by residue class, as a ring.
//
// The formula holds for any weight that is completely multiplicative. Let the weight of n be its class modulo
// Q, or 0 if n has a factor in common with Q. A sum of such weights is a total for each class, and a product of
// two sums multiplies their classes pair by pair (Deleglise, Dusart and Roblot, "Counting primes in residue
// classes", 2004).
#pragma once

#include <span>

#include "base/array.hpp"
#include "kernels/kernels.hpp"

namespace sievekit::detail::inline primes_layer {

// The residues that are coprime to a modulus. They are numbered in ascending order, so class 0 is that of 1.
class ResidueGroup {
 public:
  // With more, a product takes longer than the leaves that it stands for.
  static constexpr u64 kMaxClasses = 256;

  // The number of classes, or more than kMaxClasses.
  static u64 size_of(u64 modulus);
  static u64 bytes(u64 modulus);

  explicit ResidueGroup(u64 modulus);

  [[nodiscard]] u32 modulus() const { return modulus_; }
  [[nodiscard]] size_t size() const { return residues_.size(); }
  [[nodiscard]] u64 residue(size_t number) const { return residues_[number]; }
  // size() if it is in none.
  [[nodiscard]] size_t class_of(u64 n) const { return class_of_[n % modulus_]; }
  [[nodiscard]] size_t class_of_residue(u32 residue) const { return class_of_[residue]; }
  [[nodiscard]] const u16* products_with(size_t number) const { return &products_[number * size()]; }

  // After so many numbers, a mod-30 bitmap's classes repeat.
  [[nodiscard]] u64 period() const { return u64{30} * rows_; }
  [[nodiscard]] ClassBits bits(RankedBits ranked) const;

 private:
  u32 modulus_;
  u32 rows_;
  std::vector<u32> residues_;
  std::vector<u16> class_of_;
  Array<u16> products_;
  Array<u64> masks_;
};

// A number is so many times the class of 1. Totals wrap around in their type.
template <class Word>
class ByClass {
 public:
  ByClass(Word number = 0) : size_(number != 0 ? 1 : 0) { few_[0] = number; }

  // The totals of the first so many classes. The others are 0.
  [[nodiscard]] std::span<const Word> totals() const {
    return {size_ <= kFew ? few_.data() : many_.data(), size_};
  }

  // All of them, to be changed.
  Word* in(const ResidueGroup& group) {
    if (group.size() > kFew && size_ <= kFew) {
      many_.resize(group.size());
      many_[0] = few_[0];
    }
    group_ = &group;
    size_ = group.size();
    return size_ <= kFew ? few_.data() : many_.data();
  }

  ByClass& operator+=(const ByClass& other) { return add(other, 1); }
  ByClass& operator-=(const ByClass& other) { return add(other, 0 - Word{1}); }
  friend ByClass operator+(ByClass a, const ByClass& b) { return a += b; }
  friend ByClass operator-(ByClass a, const ByClass& b) { return a -= b; }

  // It takes a step for each class, and for each class of `a` that is not 0.
  friend ByClass operator*(const ByClass& a, const ByClass& b) {
    ByClass product;
    if (a.size_ == 0 || b.size_ == 0) return product;
    if (a.group_ == nullptr) return product.add(b, a.few_[0]);
    if (b.group_ == nullptr) return product.add(a, b.few_[0]);
    Word* const sums = product.in(*a.group_);
    const std::span<const Word> right = b.totals();
    for (size_t i = 0; i < a.size_; ++i) {
      const Word left = a.totals()[i];
      if (left == 0) continue;
      const u16* const places = a.group_->products_with(i);
      for (size_t j = 0; j < right.size(); ++j) sums[places[j]] += left * right[j];
    }
    return product;
  }

  // Each total is a multiple of the divisor, and has not wrapped.
  friend ByClass operator/(ByClass a, Word divisor) {
    Word* const own = a.group_ != nullptr ? a.in(*a.group_) : a.few_.data();
    for (size_t i = 0; i < a.size_; ++i) own[i] /= divisor;
    return a;
  }

 private:
  // So many take no memory from the heap.
  static constexpr size_t kFew = 8;

  ByClass& add(const ByClass& other, Word times) {
    const ResidueGroup* const group = group_ != nullptr ? group_ : other.group_;
    size_ = group != nullptr ? size_ : std::max(size_, other.size_);
    Word* const own = group != nullptr ? in(*group) : few_.data();
    const std::span<const Word> added = other.totals();
    for (size_t i = 0; i < added.size(); ++i) own[i] += times * added[i];
    return *this;
  }

  const ResidueGroup* group_ = nullptr;  // null for a number
  size_t size_;
  std::array<Word, kFew> few_{};
  std::vector<Word> many_;
};

}  // namespace sievekit::detail::inline primes_layer
