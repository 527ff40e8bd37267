// Builds an instruction set's table from the shared loops, so that a new kernel is listed once.
//
// A set is a struct with its vector type, the few steps that need its own instructions, and
// `entry<loop>`: a function compiled for that set into which the loop is inlined.
#pragma once

#include "kernels/games/board.hpp"
#include "kernels/games/grundy.hpp"
#include "kernels/primality/curves.hpp"
#include "kernels/primality/tests.hpp"
#include "kernels/sieve/bitmap.hpp"
#include "kernels/sieve/buckets.hpp"
#include "kernels/sieve/class_leaves.hpp"
#include "kernels/sieve/cross_off.hpp"
#include "kernels/sieve/first_multiples.hpp"
#include "kernels/sieve/leaves.hpp"
#include "kernels/sieve/presieve.hpp"
#include "kernels/sieve/products.hpp"
#include "kernels/sieve/strips.hpp"
#include "kernels/tables/loops.hpp"
#include "kernels/tables/quotients.hpp"
#include "kernels/text/decimal.hpp"

namespace sievekit::detail::loops {

template <class Set>
static constexpr Kernels make_table(const char* name) {
  using Vector = typename Set::Vector;
  return {
      .name = name,
      .presieve = Set::template entry<presieve<Vector>>,
      .cross_off = Set::template entry<cross_off<Set>>,
      .first_multiples = Set::template entry<first_multiples>,
      .shift_residue = Set::template entry<shift_residue>,
      .count_ones = Set::template entry<count_ones>,
      .add_bits = Set::template entry<add_bits<Vector>>,
      .interleave = Set::template entry<interleave<Vector, Set::zip>>,
      .extract = Set::template entry<extract<Set>>,
      .extract_offsets = Set::template entry<extract_offsets<Set>>,
      .format_lines = Set::template entry<format_lines<Set>>,
      .list_multiples = Set::template entry<list_multiples<Set>>,
      .fill_buckets = Set::fill_buckets,
      .empty_bucket = Set::template entry<empty_bucket<Set>>,
      .find_runs = Set::template entry<find_runs>,
      .cross_off_products = Set::template entry<cross_off_products<Set>>,
      .sieve_strips = Set::template entry<sieve_strips<Set, Vector>>,
      .list_survivors = Set::template entry<list_survivors>,
      .tables = kTableKernels<Set, functions::All>.data(),
      .sum_bytes = Set::template entry<sum_bytes>,
      .sum_words = Set::template entry<sum_words>,
      .running_sums = Set::template entry<running_sums>,
      .sum_at_quotients = Set::template entry<sum_at_quotients>,
      .sum_coprime_counts = Set::template entry<sum_coprime_counts>,
      .or_windows = Set::template entry<or_windows<Vector>>,
      .mark_rows = Set::template entry<mark_rows<Vector>>,
      .find_xors = Set::template entry<find_xors<Set>>,
      .place_values = Set::template entry<place_values<Set>>,
      .and_repeating = Set::template entry<and_repeating<Vector>>,
      .rank_words = Set::template entry<rank_words>,
      .sum_ranks = Set::template entry<sum_ranks>,
      .sum_signed_ranks = Set::template entry<sum_signed_ranks>,
      .find_leaves = Set::template entry<find_leaves>,
      .rank_classes = Set::template entry<rank_classes>,
      .count_classes = Set::template entry<count_classes>,
      .sum_class_ranks = Set::template entry<sum_class_ranks>,
      .tally_words = Set::tally_words,
      .keep_primes = Set::template entry<keep_primes<>>,
      .keep_wide_primes = Set::template entry<keep_wide_primes<>>,
      .keep_probable_primes = Set::template entry<keep_probable_primes<u64>>,
      .keep_wide_probable_primes = Set::template entry<keep_probable_primes<u128>>,
      .run_curves = Set::template entry<run_curves<u64>>,
      .run_wide_curves = Set::template entry<run_curves<u128>>,
  };
}

}  // namespace sievekit::detail::loops
