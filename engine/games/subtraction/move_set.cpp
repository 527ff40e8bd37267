#include "games/subtraction/move_set.hpp"

namespace sievekit::detail::inline games_layer {
namespace {

// Sets bit a + b - first for each pair whose sum lies in `out`.
void cross_off_pairs(std::span<const u32> few, std::span<const u32> many, u64 first, std::span<u64> out) {
  u64* const bits = out.data();
  const u64 end = first + 64 * out.size();
  auto from = many.end();
  for (const u64 a : few) {
    // Each start is a little below the last one, and so is found by steps.
    while (from - many.begin() >= 8 && a + from[-8] >= first) from -= 8;
    while (from != many.begin() && a + from[-1] >= first) --from;
    for (auto b = from; b != many.end() && a + *b < end; ++b) set_heap(bits, a + *b - first);
  }
}

}  // namespace

void NumberSet::reset(u64 first, u64 end, size_t max_listed) {
  words_.room(end / 64 + 2 * kBitmapMargin + 1);
  cleared_ = first / 64;
  max_listed_ = max_listed;
  list_.clear();
  shifts_.clear();
}

void NumberSet::open_below(u64 end) {
  const size_t last = std::clamp<size_t>(end / 64 + 2 * kBitmapMargin + 1, cleared_, words_.size());
  std::fill(words_.data() + cleared_, words_.data() + last, 0);
  cleared_ = last;
}

MoveSet::MoveSet(const Kernels& kernels, std::span<const u32> moves, u64 end) : kernels_(kernels) {
  moves_.reset(0, end, moves.size());
  moves_.open_below(moves.back());
  for (const u32 move : moves) moves_.add(move);
  const auto short_moves = moves_.list({0, kSpanHeaps});
  if (real(short_moves.size()) * kCrossCost < 1.5 * kShiftCost) return;
  short_moves_.resize(8);
  for (size_t shift = 0; shift < 8; ++shift) {
    for (const u32 move : short_moves) set_heap(&short_moves_[shift][8], move + shift);
  }
}

void MoveSet::cross_off(const NumberSet& heaps, Range targets, u64 first, std::span<u64> out) const {
  if (out.size() > kSpanWords && !heaps.is_listed()) {
    for (size_t word = 0; word < out.size(); word += kSpanWords)
      cross_off(heaps, targets, first + 64 * word, out.subspan(word, std::min(kSpanWords, out.size() - word)));
    return;
  }
  targets = targets & Range{saturating_sub(first, largest()), kMax64};
  if (targets.empty()) return;
  const Range distances{first - targets.last, first + 64 * out.size() - 1 - targets.first};
  const std::span<const u32> moves = moves_.list(distances);
  const std::span<const u32> listed = heaps.list(targets);
  const bool by_moves = !heaps.is_listed() || moves.size() < listed.size();
  if (heaps.is_listed()) {
    constexpr double kLoopCost = 40;  // two loops end where the processor cannot foresee it
    const double density =
        by_moves ? real(listed.size()) / real(targets.size()) : real(moves.size()) / real(distances.size());
    if (kLoopCost + kCrossCost * density * 64 * real(out.size()) < kShiftCost * real(out.size()) / kSpanWords)
      return cross_off_pairs(by_moves ? moves : listed, by_moves ? listed : moves, first, out);
  }
  for (size_t word = 0; word < out.size(); word += kSpanWords) {
    const std::span<u64> span = out.subspan(word, std::min(kSpanWords, out.size() - word));
    const u64 start = first + 64 * word;
    if (by_moves) {
      moves_.shifts().apply(kernels_, heaps.bits() + start / 64,
                            distances.up_to(start + 64 * span.size() - 1 - targets.first), span);
    } else if (const Range near = targets & Range{saturating_sub(start, largest()), kMax64}; !near.empty()) {
      heaps.shifts().apply(kernels_, moves_.bits() + start / 64, near, span);
    }
  }
}

void MoveSet::cross_off_from(size_t at, std::span<u64> out) const {
  if (short_moves_.empty() || out.size() > kSpanWords) {
    u64* const bits = out.data();
    const size_t room = 64 * out.size() - at;
    for (const u32 move : moves_.list()) {
      if (move >= room) break;
      set_heap(bits, at + move);
    }
    return;
  }
  const size_t line = at / 512 * 8;  // the first word of the heap's cache line
  const auto offset = static_cast<u32>(at % 512 / 8);
  kernels_.or_windows(reinterpret_cast<const u8*>(&short_moves_[at % 8][8]), {&offset, 1},
                      {reinterpret_cast<u8*>(&out[line]), 8 * round_up(out.size() - line, 8)});
}

}  // namespace sievekit::detail::inline games_layer
