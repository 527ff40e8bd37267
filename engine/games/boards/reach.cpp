#include "games/boards/reach.hpp"

namespace sievekit::detail::inline games_layer {

Reach::Reach(const Board& board, bool may_mirror)
    : board_(board), row_words_(ceil_div(board.columns, 64) + kBoardPadding) {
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
  // Those that lead furthest to the right come first. A line that leans right of the diagonal crosses it.
  std::ranges::sort(rays_, [](const Ray& a, const Ray& b) {
    return std::pair(a.move.across * b.move.down, a.move.down) >
           std::pair(b.move.across * a.move.down, b.move.down);
  });
  const auto has_mirror = [&](const BoardMove& move) {
    return std::ranges::count(board.moves, BoardMove{move.across, move.down, true}) != 0;
  };
  is_mirrored_ =
      may_mirror && has_each_value_once_ && ring_rows_ == 0 && std::ranges::all_of(board.moves, has_mirror);
  const auto crosses = [&](const Ray& ray) {
    return ray.move.across > ray.move.down || board.rows > board.columns;
  };
  crossing_rays_ = static_cast<size_t>(std::ranges::count_if(rays_, crosses));

  bitset_words_ = kHeadWords + ring_rows_ * row_words_;
  for (Ray& ray : rays_) {
    ray.first_word = bitset_words_;
    bitset_words_ = saturating_add(bitset_words_, saturating_mul(ray.move.down, ray.words_each));
  }
  // With an odd number of cache lines, the same place in each value's block falls in another set.
  constexpr u64 kLineWords = 8;
  const u64 words = saturating_add(bitset_words_, is_mirrored_ ? ceil_div(board.columns, 2) : 0);
  block_words_ = saturating_mul(ceil_div(words, kLineWords) | 1U, kLineWords);
}

BoardRow Reach::row(u64 number, Places& places) const {
  places.lines.clear();
  places.steps.clear();
  for (const auto& [move, first_word, words_each] : rays_) {
    const u64 head = first_word + number % move.down * words_each;
    const u64 shift = ((board_.rows - 1) / move.down - number / move.down) * move.across;
    places.lines.push_back({64 * (head + kHeadWords) + shift, head});
  }
  if (ring_rows_ != 0) places.lines.push_back({64 * ring_word(number), 0});
  for (const BoardMove& move : steps_)
    places.steps.push_back({64 * ring_word(number + move.down), move.across});
  const BoardRow::Mirror mirror{number, is_mirrored_ && number < board_.columns ? bitset_words_ : 0,
                                crossing_rays_};
  return {nullptr,      0,        board_.columns,       places.lines, rays_.size(),
          places.steps, strides_, has_each_value_once_, mirror};
}

void Reach::leave_row(u64 number, u64* blocks, u64 count) const {
  for (u64 block = 0; block < count && ring_rows_ != 0; ++block)
    std::fill_n(blocks + block * block_words_ + ring_word(number), row_words_, 0);
}

}  // namespace sievekit::detail::inline games_layer
