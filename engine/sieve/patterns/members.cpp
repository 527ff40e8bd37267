#include "sieve/patterns/members.hpp"

#include "arithmetic/primality.hpp"

namespace sievekit::detail::inline sieve_layer {

namespace {

enum class Strength { base_two, full };

// Moves the first members for which another passes the test to the front, and returns their number.
template <class Word>
size_t keep_passing_member(const Kernels& kernels, const Progression& shape, size_t member, Strength strength,
                           std::span<u64> firsts) {
  const u64 multiplier = shape.multiplier(member);
  const auto at_zero =
      static_cast<Word>(shape.frame.origin * multiplier + shape.addend(member));  // it may wrap
  std::array<Word, kTestedAtOnce> room;
  const std::span numbers = std::span(room).first(firsts.size());
  for (size_t i = 0; i < firsts.size(); ++i) numbers[i] = Word{firsts[i]} * multiplier + at_zero;
  const size_t count =
      strength == Strength::full ? keep_primes(kernels, numbers) : keep_probable_primes(kernels, numbers);
  if (multiplier == 1) {
    for (size_t i = 0; i < count; ++i) firsts[i] = static_cast<u64>(numbers[i] - at_zero);
    return count;
  }
  size_t kept = 0;
  for (size_t i = 0; kept < count; ++i) {  // those that passed are a subsequence, so no division is needed
    firsts[kept] = firsts[i];
    kept += Word{firsts[i]} * multiplier + at_zero == numbers[kept] ? 1 : 0;
  }
  return count;
}

}  // namespace

// Base 2 rejects nearly all that will be rejected, at a third of a prime's full price or less. So every member
// takes that first, and only whole matches take the full test.
size_t keep_matches(const Kernels& kernels, const Progression& shape, u64 sieving_limit, u64 last_first,
                    std::span<u64> firsts) {
  const auto test_member = [&](size_t member, Strength strength) {
    if (firsts.empty() || shape.root_of(member, last_first) <= sieving_limit)
      return;  // it has been sieved in full
    const bool is_wide = shape.member(member, last_first) > kMax64;
    firsts = firsts.first(is_wide ? keep_passing_member<u128>(kernels, shape, member, strength, firsts)
                                  : keep_passing_member<u64>(kernels, shape, member, strength, firsts));
  };
  const size_t last = shape.offsets.size() - 1;
  for (size_t member = 0; member < last; ++member) test_member(member, Strength::base_two);
  test_member(last, Strength::full);
  for (size_t member = 0; member < last; ++member) test_member(member, Strength::full);
  return firsts.size();
}

}  // namespace sievekit::detail::inline sieve_layer
