#include "games/boards/reach.hpp"

namespace sievekit::detail::inline games_layer {

Reach::Reach(const Board& board) : board_(board), row_words_(ceil_div(board.columns, 64) + kBoardPadding) {
  for (const BoardMove& move : board.moves) {
    if (!move.repeats || move.options(board.rows - 1, board.columns - 1) == 1) {
      steps_.push_back(move);
      ring_rows_ = std::max(ring_rows_, move.down + 1);
    } else if (move.down != 0) {
      const u64 shift_words = ceil_div((board.rows - 1) / move.down * move.across, 64);
      rays_.push_back({move, 0, kHeadWords + shift_words + row_words_});
    } else if (move.across != 1) {
      strides_.push_back(move.across);
      ring_rows_ = std::max<u64>(ring_rows_, 1);
    } else {
      has_each_value_once_ = true;
    }
  }
  block_words_ = kHeadWords + ring_rows_ * row_words_;
  for (Ray& ray : rays_) {
    ray.first_word = block_words_;
    block_words_ = saturating_add(block_words_, saturating_mul(ray.move.down, ray.bitset_words));
  }
  // With an odd number of cache lines, the same place in each value's block falls in another set.
  constexpr u64 kLineWords = 8;
  block_words_ = saturating_mul(ceil_div(block_words_, kLineWords) | 1U, kLineWords);
}

BoardRow Reach::row(u64 number, Places& places) const {
  places.lines.clear();
  places.steps.clear();
  for (const auto& [move, first_word, bitset_words] : rays_) {
    const u64 head = first_word + number % move.down * bitset_words;
    const u64 shift = ((board_.rows - 1) / move.down - number / move.down) * move.across;
    places.lines.push_back({64 * (head + kHeadWords) + shift, head});
  }
  if (ring_rows_ != 0) places.lines.push_back({64 * ring_word(number), 0});
  for (const BoardMove& move : steps_)
    places.steps.push_back({64 * ring_word(number + move.down), move.across});
  return {nullptr, 0, board_.columns, places.lines, rays_.size(), places.steps, strides_, has_each_value_once_};
}

void Reach::leave_row(u64 number, u64* blocks, u64 count) const {
  for (u64 block = 0; block < count && ring_rows_ != 0; ++block)
    std::fill_n(blocks + block * block_words_ + ring_word(number), row_words_, 0);
}

}  // namespace sievekit::detail::inline games_layer
