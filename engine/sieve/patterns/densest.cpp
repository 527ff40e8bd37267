// A pattern is admissible if it leaves out a residue modulo each prime, which only the primes up to its number
// of members can fail. So for each width in turn, this tries every choice of those residues that spares both
// ends, and gives up on a choice once too few offsets are left. At the first width that works, none can be
// spare.
#include "sieve/patterns/densest.hpp"

#include <bitset>
#include <set>

#include "sieve/eratosthenes/sieving_primes.hpp"

namespace sievekit::detail::inline sieve_layer {

namespace {

// Bit i stands for the offset 2 i. Thirty-two members span 158.
using Halves = std::bitset<128>;

class ShapeSearch {
 public:
  explicit ShapeSearch(size_t members) : members_(members), primes_(small_primes({3, members})) {
    for (const size_t prime : primes_) {
      Halves& own = multiples_.emplace_back();
      for (size_t i = 0; i < own.size(); i += prime) own.set(i);
    }
  }

  std::set<std::vector<u64>> shapes_of_width(size_t half_width) {
    half_width_ = half_width;
    choose_residue(0, ~Halves() >> (Halves().size() - 1 - half_width));
    return found_;
  }

 private:
  void choose_residue(size_t index, const Halves& left) {  // NOLINT(misc-no-recursion): once for each prime
    if (left.count() < members_) return;
    if (index == primes_.size()) return keep(left);
    const size_t prime = primes_[index];
    for (size_t residue = 1; residue < prime; ++residue) {
      const bool is_left_out = (left & multiples_[index] << residue).none();
      if (is_left_out) return choose_residue(index + 1, left);  // no other choice can do better
    }
    for (size_t residue = 1; residue < prime; ++residue) {
      if (residue != half_width_ % prime) choose_residue(index + 1, left & ~(multiples_[index] << residue));
    }
  }

  void keep(const Halves& left) {
    std::vector<u64> offsets;
    for (size_t i = 0; i <= half_width_; ++i) {
      if (left[i]) offsets.push_back(2 * i);
    }
    found_.insert(offsets);
  }

  size_t members_;
  std::span<const u16> primes_;
  std::vector<Halves> multiples_;
  size_t half_width_ = 0;
  std::set<std::vector<u64>> found_;
};

}  // namespace

std::vector<std::vector<u64>> densest_shapes(size_t members) {
  ShapeSearch search(members);
  for (size_t half_width = members - 1;; ++half_width) {
    const std::set<std::vector<u64>> shapes = search.shapes_of_width(half_width);
    if (!shapes.empty()) return {shapes.begin(), shapes.end()};
  }
}

}  // namespace sievekit::detail::inline sieve_layer
