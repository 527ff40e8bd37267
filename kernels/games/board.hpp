// The cells of one row of a board that have a given Sprague-Grundy value: those that are unsolved, and cannot
// move to a cell of that value.
//
// A move that may be repeated divides the board into lines, and a bit for each line says whether the value is
// on it yet. Along a row, those bits are consecutive. Most of them lie in one long run of ones, which the
// search leaps over, so its time grows far more slowly than the board.
#pragma once

#include "kernels/common.hpp"

namespace sievekit::detail::loops {

template <size_t kBytes>
struct WordVector {
  using Type [[gnu::vector_size(kBytes)]] = u64;
};

// Clears the cells that a bitset has from this bit on.
template <class Words>
SIEVEKIT_LOOP void clear_reached(Words& cells, const u64* block, u64 bit) {
  Words low;
  Words high;
  std::memcpy(&low, block + bit / 64, sizeof low);
  std::memcpy(&high, block + bit / 64 + 1, sizeof high);
  cells &= ~(low >> bit % 64 | high << 1 << (63 - bit % 64));
}

// The first column from this word on that is unsolved and not reached, or else one past the row's end.
template <class Set, class Lines>
SIEVEKIT_LOOP u64 next_open_cell(const u64* unsolved, u64 words, const u64* block, Lines lines, u64 word) {
  using Words = typename WordVector<sizeof(typename Set::Vector)>::Type;
  for (;; word += sizeof(Words) / sizeof(u64)) {
    for (const BoardRow::Line& line : lines) {
      const u64 begin = block[line.run];
      const u64 end = block[line.run + 1];
      word = line.origin + 64 * word - begin < end - begin ? (end - line.origin) / 64 : word;
    }
    if (word >= words) return 64 * words;
    Words cells;
    std::memcpy(&cells, unsolved + word, sizeof cells);
    for (const BoardRow::Line& line : lines) clear_reached(cells, block, line.origin + 64 * word);
    const unsigned lanes = Set::nonzero_words(&cells);
    if (lanes == 0) continue;
    const auto lane = static_cast<u64>(std::countr_zero(lanes));
    return 64 * (word + lane) + static_cast<u64>(std::countr_zero(cells[lane]));
  }
}

// A word that is never full stands at each end of a bitset.
SIEVEKIT_LOOP void mark_line(u64* block, BoardRow::Line line, u64 column) {
  const u64 bit = line.origin + column;
  if ((block[bit / 64] |= u64{1} << bit % 64) != kMax64) return;
  u64* const run = block + line.run;
  u64 begin = bit / 64;
  u64 end = begin + 1;
  if (64 * begin == run[1]) begin = run[0] / 64;
  if (64 * end == run[0]) end = run[1] / 64;
  while (block[begin - 1] == kMax64) --begin;
  while (block[end] == kMax64) ++end;
  if (64 * (end - begin) < run[1] - run[0]) return;
  run[0] = 64 * begin;
  run[1] = 64 * end;
}

// Marks every `stride`th cell after this one.
SIEVEKIT_LOOP void mark_stride(u64* reached, u64 width, u64 column, u64 stride) {
  u64 pattern = 0;
  u64 span = 0;
  for (; span < 64; span += stride) pattern |= u64{1} << span;
  for (u64 next = column + stride; next < width;) {
    reached[next / 64] |= pattern << next % 64;
    const u64 next_word = next / 64 * 64 + 64;
    next += span;
    while (next - stride >= next_word) next -= stride;
  }
}

template <class Set, class Lines>
SIEVEKIT_LOOP size_t place_by_search(const BoardRow& row, Lines lines, u64* block, size_t block_words,
                                     u32 first_value, u32 count, BoardCell* found) {
  u64* const unsolved = row.unsolved;
  const u64 width = row.width;
  const u64 words = (width + 63) / 64;
  u64 first_word = row.first_word;
  BoardCell* next = found;
  for (u32 value = first_value; value != first_value + count; ++value, block += block_words) {
    while (first_word < words && unsolved[first_word] == 0) ++first_word;
    for (u64 column = 64 * first_word;;) {
      column = next_open_cell<Set>(unsolved, words, block, lines, column / 64);
      if (column >= width) break;
      unsolved[column / 64] ^= u64{1} << column % 64;
      *next++ = {static_cast<u32>(column), value};
      for (const BoardRow::Line& line : lines.first(row.rays)) mark_line(block, line, column);
      for (const auto [origin, across] : row.steps) {
        if (column + across < width) block[(origin + column + across) / 64] |= u64{1} << (column + across) % 64;
      }
      if (row.has_each_value_once) break;
      for (const u64 stride : row.strides) mark_stride(block + lines.back().origin / 64, width, column, stride);
    }
  }
  return static_cast<size_t>(next - found);
}

// For a rule that treats both heaps alike, and under which a row has each value once. Row a has a value left of
// the diagonal just if column a has it above, and then in the mirrored place. So only the other values are
// searched for, from the diagonal on. The two kinds are sorted first, since a branch on each value could not be
// predicted.
template <class Set, class Lines>
SIEVEKIT_LOOP size_t place_by_symmetry(const BoardRow& row, Lines lines, u64* blocks, size_t block_words,
                                       u32 first_value, u32 count, BoardCell* found) {
  const auto [number, first_mirror_word, crossing_lines] = row.mirror;
  const auto mirror_of = [first = first_mirror_word](u64* block) {
    return reinterpret_cast<u32*>(block + first);
  };
  u64 mirrored = 0;
  const u64* const column_word = blocks + (lines.back().origin + number) / 64;
  for (u32 i = 0; i < count; ++i) mirrored |= (column_word[i * block_words] >> number % 64 & 1) << i;

  BoardCell* next = found;
  for (u64 left = mirrored; left != 0; left &= left - 1) {
    const auto i = static_cast<u32>(std::countr_zero(left));
    *next++ = {mirror_of(blocks + i * block_words)[number], first_value + i};
  }
  for (const BoardRow::Line& line : lines.first(crossing_lines)) {
    for (const auto [column, value] : std::span(found, next))
      mark_line(blocks + (value - first_value) * block_words, line, column);
  }

  u64* const unsolved = row.unsolved;
  const u64 width = row.width;
  const u64 words = (width + 63) / 64;
  u64 first_word = row.first_word;
  for (u64 left = ~mirrored & kMax64 >> (64 - count); left != 0; left &= left - 1) {
    while (first_word < words && unsolved[first_word] == 0) ++first_word;
    const auto i = static_cast<u32>(std::countr_zero(left));
    u64* const block = blocks + i * block_words;
    const u64 column = next_open_cell<Set>(unsolved, words, block, lines, first_word);
    if (column >= width) continue;
    unsolved[column / 64] ^= u64{1} << column % 64;
    *next++ = {static_cast<u32>(column), first_value + i};
    mirror_of(block)[column] = static_cast<u32>(number);
    for (const BoardRow::Line& line : lines) mark_line(block, line, column);
  }
  return static_cast<size_t>(next - found);
}

template <class Set, class Lines>
SIEVEKIT_LOOP size_t place_on_lines(const BoardRow& row, Lines lines, u64* blocks, size_t block_words,
                                    u32 first_value, u32 count, BoardCell* found) {
  return row.mirror.first_word != 0
             ? place_by_symmetry<Set>(row, lines, blocks, block_words, first_value, count, found)
             : place_by_search<Set>(row, lines, blocks, block_words, first_value, count, found);
}

// With two lines, their places stay in registers.
template <class Set>
SIEVEKIT_LOOP size_t place_values(const BoardRow& row, u64* blocks, size_t block_words, u32 first_value,
                                  u32 count, BoardCell* found) {
  if (row.lines.size() != 2)
    return place_on_lines<Set>(row, row.lines, blocks, block_words, first_value, count, found);
  const std::array lines{row.lines[0], row.lines[1]};
  return place_on_lines<Set>(row, std::span(lines), blocks, block_words, first_value, count, found);
}

}  // namespace sievekit::detail::loops
