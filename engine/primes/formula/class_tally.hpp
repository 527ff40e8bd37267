// The tally of tallies.hpp for each residue class at once. With a Word of 64 bits it counts, and with one of
// 128 bits it adds.
#pragma once

#include "kernels/sieve/class_leaves.hpp"
#include "primes/formula/by_class.hpp"
#include "primes/formula/group_totals.hpp"
#include "primes/formula/periodic_phi.hpp"

namespace sievekit::detail::inline primes_layer {

template <class Word>
class ClassTally {
 public:
  using Value = ByClass<Word>;
  static constexpr bool kAdds = sizeof(Word) > sizeof(u64);

  ClassTally(const Kernels& kernels, const ResidueGroup& group) : kernels_(kernels), group_(group) {}

  [[nodiscard]] ClassTally fresh() const { return {kernels_, group_}; }
  [[nodiscard]] const Kernels& kernels() const { return kernels_; }
  [[nodiscard]] const ResidueGroup& group() const { return group_; }
  [[nodiscard]] size_t columns() const { return group_.size(); }

  // What a number adds to the total of its class.
  static Word amount(u64 n) { return kAdds ? n : 1; }

  void add_weight(Value& total, u64 n) const {
    if (const size_t number = group_.class_of(n); number != columns()) total.in(group_)[number] += amount(n);
  }

  [[nodiscard]] Value weight(u64 n) const {
    Value value;
    add_weight(value, n);
    return value;
  }

  void tally(std::span<const u64> words, u64 origin) {
    const size_t entries = (words.size() + 1) * columns();
    bits_ = group_.bits({words.data(), counts_before_.room(entries), origin});
    kernels_.rank_classes(bits_, words.size(), counts_before_.data());
    if constexpr (kAdds) {
      u64* before = offsets_before_.room(entries);
      std::fill_n(before, columns(), 0);
      for (size_t word = 0; word < words.size(); ++word, before += columns()) {
        const u64* const masks = masks_of(bits_, word);
        for (size_t c = 0; c < columns(); ++c)
          before[columns() + c] = before[c] + offsets_in(word, tally_of(words[word] & masks[c]));
      }
    }
    total_ = {};
    add_before(total_.in(group_), words.size());
  }

  [[nodiscard]] const Value& total() const { return total_; }

  // Adds each class's total up to n.
  void add_up_to(Word* totals, u64 n) const {
    const size_t word = (n - bits_.bits.origin) / RankedBits::kWidth;
    add_before(totals, word);
    add_words(totals, bits_, word, n);
  }

  // The same for any bitmap, from a word on.
  void add_words(Word* totals, const ClassBits& bits, size_t first_word, u64 n) const {
    if constexpr (kAdds) {
      const u64 offset = n - bits.bits.origin;
      for (size_t word = first_word; word <= offset / RankedBits::kWidth; ++word) {
        const bool is_last = word == offset / RankedBits::kWidth;
        const u64 set = bits.bits.words[word] & (is_last ? kBitsUpTo[offset % RankedBits::kWidth] : kMax64);
        const u64* const masks = masks_of(bits, word);
        for (size_t c = 0; c < columns(); ++c) {
          const WordTally own = tally_of(set & masks[c]);
          totals[c] += u128{bits.bits.origin} * own.count + offsets_in(word, own);
        }
      }
    } else {
      kernels_.count_classes(bits, first_word, n, totals);
    }
  }

  [[nodiscard]] Value up_to(u64 n) const {
    Value value;
    add_up_to(value.in(group_), n);
    return value;
  }

  // Adds `times` the weight of d, times the totals that `add` adds to an array.
  template <class Add>
  void add_product(Value& total, u64 d, Word times, const Add& add) const {
    const size_t number = group_.class_of(d);
    if (number == columns()) return;
    std::array<Word, ResidueGroup::kMaxClasses> own;
    std::fill_n(own.begin(), columns(), 0);
    add(own.data());
    Word* const totals = total.in(group_);
    const u16* const places = group_.products_with(number);
    for (size_t c = 0; c < columns(); ++c) totals[places[c]] += times * amount(d) * own[c];
  }

  void add_leaf(Value& total, u64 v, u64 d) const {
    add_product(total, d, 1, [&](Word* own) { add_up_to(own, v); });
  }

  // One at a time, with `add(totals, v)` in place of add_up_to.
  template <class Add>
  [[nodiscard]] Part<Value> leaves_by(const Add& add, u64 n, Divisors divisors, const i16* least,
                                      u32 prime) const {
    Part<Value> part;
    for (size_t i = 0; i < divisors.count; ++i) {
      const u64 d = divisors.values[i];
      const size_t number = group_.class_of(d);
      if (number == columns() || (least != nullptr && static_cast<u32>(std::abs(least[i])) <= prime)) continue;
      const Word sign = least != nullptr && least[i] < 0 ? 0 - Word{1} : 1;
      add_product(part.total, d, sign, [&](Word* own) { add(own, n / d); });
      part.weight.in(group_)[number] += sign * amount(d);
    }
    return part;
  }

  [[nodiscard]] Part<Value> leaves(u64 n, Divisors divisors, const i16* least = nullptr, u32 prime = 0) const {
    if constexpr (kAdds) {
      return leaves_by([&](Word* own, u64 v) { add_up_to(own, v); }, n, divisors, least, prime);
    } else {
      Part<Value> part;
      if (divisors.count != 0)
        kernels_.sum_class_ranks(bits_, n, divisors, least, prime, part.total.in(group_),
                                 part.weight.in(group_));
      return part;
    }
  }

 private:
  static const u64* masks_of(const ClassBits& bits, size_t word) {
    return bits.masks + (bits.first_row + 8 * word) % bits.rows * bits.classes;
  }
  static u64 offsets_in(size_t word, WordTally tally) {
    return tally.offsets + tally.count * word * RankedBits::kWidth;
  }

  void add_before(Word* totals, size_t word) const {
    for (size_t c = 0; c < columns(); ++c) {
      const u64 count = counts_before_[word * columns() + c];
      if constexpr (kAdds) {
        totals[c] += u128{bits_.bits.origin} * count + offsets_before_[word * columns() + c];
      } else {
        totals[c] += count;
      }
    }
  }

  const Kernels& kernels_;
  const ResidueGroup& group_;
  ClassBits bits_{};
  Buffer<u32> counts_before_;
  Buffer<u64> offsets_before_;  // their sums, from the origin
  Value total_;
};

// As the general template. Each group has one more total, for the numbers that are in no class.
template <class Word>
class GroupTotals<ClassTally<Word>> {
 public:
  using Value = ByClass<Word>;

  GroupTotals(const ClassTally<Word>& tally, size_t words, size_t margin_words)
      : tally_(tally),
        columns_(tally.columns() + 1),
        margin_(margin_words / kGroupWords),
        groups_((ceil_div(words, kGroupWords) + 2 * margin_) * columns_),
        totals_(columns_) {}

  void start(std::span<const u64> words, u64 origin) {
    bits_ = tally_.group().bits({words.data(), nullptr, origin});
    std::ranges::fill(totals_, 0);
    const u64 width = words.size() * RankedBits::kWidth;
    for (size_t group = 0; group * kGroupWidth < width; ++group) {
      Word* const own = &groups_[(margin_ + group) * columns_];
      std::fill_n(own, columns_, 0);
      tally_.add_up_to(own, origin + std::min((group + 1) * kGroupWidth, width) - 1);
      for (size_t c = 0; c < columns_; ++c) {
        own[c] -= totals_[c];
        totals_[c] += own[c];
      }
    }
  }

  [[nodiscard]] const Value& total() const {
    std::copy_n(totals_.begin(), tally_.columns(), total_.in(tally_.group()));
    return total_;
  }

  template <class CrossOff>
  void follow(const CrossOff& cross_off) {
    const ResidueGroup& classes = tally_.group();
    const loops::Remainders residues(classes.modulus());
    const u64 origin = bits_.bits.origin;
    // Congruent to the origin, and so large that no number of the margin comes out below 0.
    const auto lifted =
        static_cast<u32>(origin % classes.modulus() + round_up(margin_ * kGroupWidth, classes.modulus()));
    Word* const groups = &groups_[margin_ * columns_];
    Word* const totals = totals_.data();
    const auto columns = static_cast<i64>(columns_);
    cross_off([&](i64 byte, u32 residue, bool was_set) {
      const auto number = static_cast<i64>(
          classes.class_of_residue(residues.of(lifted + 30 * static_cast<u32>(byte) + residue)));
      const Word amount =
          ClassTally<Word>::amount(origin + 30 * static_cast<u64>(byte) + residue) * u64{was_set};
      groups[(byte >> kGroupBytesShift) * columns + number] -= amount;
      totals[number] -= amount;
    });
  }

  [[nodiscard]] Part<Value> leaves(u64 n, Divisors divisors, const i16* least = nullptr, u32 prime = 0) const {
    // The quotients fall, so the totals before their groups are kept from one to the next.
    std::array<Word, ResidueGroup::kMaxClasses> before;
    std::fill_n(before.begin(), tally_.columns(), 0);
    size_t reached = 0;
    const auto add_up_to = [&](Word* own, u64 v) {
      const size_t group = (v - bits_.bits.origin) / kGroupWidth;
      const Word* const first = &groups_[margin_ * columns_];
      for (size_t c = 0; c < tally_.columns(); ++c) {
        Word sum = before[c];
        for (size_t i = reached; i < group; ++i) sum += first[i * columns_ + c];
        for (size_t i = group; i < reached; ++i) sum -= first[i * columns_ + c];
        own[c] = before[c] = sum;
      }
      reached = group;
      tally_.add_words(own, bits_, group * kGroupWords, v);
    };
    return tally_.leaves_by(add_up_to, n, divisors, least, prime);
  }

 private:
  const ClassTally<Word>& tally_;
  size_t columns_;
  size_t margin_;  // in groups
  Array<Word> groups_;
  Array<Word> totals_;
  mutable Value total_;
  ClassBits bits_{};
};

// The classes of the numbers that the primes up to 17 leave repeat too slowly for a table. Those of the numbers
// that 2, 3 and 5 leave do not, and the other four primes are taken out of them by inclusion and exclusion.
template <class Word>
class PeriodicPhi<ClassTally<Word>> {
 public:
  explicit PeriodicPhi(const ClassTally<Word>& model)
      : tally_(model.fresh()),
        period_(model.group().period()),
        words_(words_for(period_)),
        per_period_(model.columns()) {
    std::fill_n(reinterpret_cast<u8*>(words_.data()), period_ / 30, 0xFF);
    tally_.tally(words_, 0);
    counts_.tally(words_, 0);
    counts_.add_up_to(per_period_.data(), period_ - 1);
  }

  void add_leaf(ByClass<Word>& total, u64 v, u64 d) const {
    static constexpr std::array<i64, 16> kDivisors{1,   -7,  -11, -13,   -17,   77,    91,    119,
                                                   143, 187, 221, -1001, -1309, -1547, -2431, 17017};
    for (const i64 signed_divisor : kDivisors) {
      const auto divisor = static_cast<u64>(std::abs(signed_divisor));
      if (divisor > v) return;
      tally_.add_product(total, d * divisor, signed_divisor < 0 ? 0 - Word{1} : 1,
                         [&](Word* own) { add_up_to(own, v / divisor); });
    }
  }

 private:
  void add_up_to(Word* totals, u64 v) const {
    const u64 periods = v / period_;
    const std::span<const Word> whole = tally_.total().totals();
    tally_.add_up_to(totals, v % period_);
    for (size_t c = 0; c < whole.size(); ++c) totals[c] += periods * whole[c];
    if constexpr (ClassTally<Word>::kAdds) {
      std::array<u64, ResidueGroup::kMaxClasses> in_rest;
      std::fill_n(in_rest.begin(), whole.size(), 0);
      counts_.add_up_to(in_rest.data(), v % period_);
      const u128 periods_passed = u128{periods} * (periods - 1) / 2;
      for (size_t c = 0; c < whole.size(); ++c)
        totals[c] += (periods_passed * per_period_[c] + u128{periods} * in_rest[c]) * period_;
    }
  }

  ClassTally<Word> tally_;
  ClassTally<u64> counts_{tally_.kernels(), tally_.group()};
  u64 period_;
  Array<u64> words_;
  Array<u64> per_period_;  // the count of each class
};

}  // namespace sievekit::detail::inline primes_layer
