#include "games/octal/candidates.hpp"

#include "base/array.hpp"
#include "games/octal/pipeline.hpp"

namespace sievekit::detail::inline games_layer {
namespace {

// Moves that can reach a common value: amounts taken, ascending, each with the value of the part that it splits
// off.
struct CommonMoves {
  Array<u32> takes;
  Array<u16> xors;

  CommonMoves(const RuleData& rule, const SparseSpace& space, const u16* table) {
    Array<std::pair<u32, u16>> moves;
    for (const u32 take : rule.reducing) moves.emplace_back(take, 0);
    for (const u32 take : rule.splitting) {
      for (const u32 part : space.rare_heaps()) moves.emplace_back(take + part, table[part]);
    }
    std::ranges::sort(moves);
    for (const auto& [take, value] : moves) {
      takes.push_back(take);
      xors.push_back(value);
    }
  }

  [[nodiscard]] size_t below(size_t take) const {
    return static_cast<size_t>(std::ranges::lower_bound(takes, take) - takes.begin());
  }
};

// The values that a chunk of heaps does not reach by its far moves, as a bitmap for each heap.
class Missed {
 public:
  void find(const Kernels& kernels, const u16* heaps, size_t count, std::span<const u32> takes, const u16* xors,
            size_t words) {
    rows_.resize((64 * words + 1) * kGroupHeaps);
    u8* const rows = rows_.data() + (0 - reinterpret_cast<uintptr_t>(rows_.data())) % kGroupHeaps;
    u8* const reached = reached_.room(8 * words * kGroupHeaps);
    words_ = words;
    bits_.room(round_up(count, kGroupHeaps) * words);
    for (size_t group = 0; group < count; group += kGroupHeaps) {
      kernels.mark_rows(heaps + group, takes, xors, rows, {reached, kGroupHeaps, 8 * words});
      for (size_t word = 0; word < words; ++word) {
        for (size_t heap = 0; heap < kGroupHeaps; heap += 8)
          transpose(reached + 8 * word * kGroupHeaps + heap, group + heap, word);
      }
    }
  }

  [[nodiscard]] const u64* of(size_t heap) const { return &bits_[heap * words_]; }

 private:
  // From a byte for each of 8 groups of values and 8 heaps, to a word for each heap.
  void transpose(const u8* bytes, size_t heap, size_t word) {
    std::array<u64, 8> rows;
    for (size_t i = 0; i < 8; ++i) std::memcpy(&rows[i], bytes + i * kGroupHeaps, sizeof(u64));
#pragma GCC unroll 3
    for (size_t step = 4; step != 0; step /= 2) {
      const u64 low = kMax64 / ((u64{1} << 8 * step) + 1);
#pragma GCC unroll 8
      for (size_t i = 0; i < 8; ++i) {
        if ((i & step) != 0) continue;
        const u64 swapped = (rows[i] >> 8 * step ^ rows[i + step]) & low;
        rows[i] ^= swapped << 8 * step;
        rows[i + step] ^= swapped;
      }
    }
    for (size_t i = 0; i < 8; ++i) bits_[(heap + i) * words_ + word] = ~rows[i];
  }

  Array<u8> rows_;
  Buffer<u8> reached_;
  Buffer<u64> bits_;
  size_t words_ = 0;
};

}  // namespace

u64 write_candidates(Job& job, const RuleData& rule, const SparseSpace& space, u16* table, Range heaps,
                     unsigned max_workers) {
  const u32 bound = space.bound();
  const size_t words = ceil_div(bound, 64);
  std::array<Array<u64>, 2> common;  // for even and odd heaps
  for (u64 heap = 0; heap < 2; ++heap) {
    common[heap].resize(words);
    for (u32 value = 0; value < bound; ++value)
      common[heap][value / 64] |= u64{space.is_common(value, heap)} << value % 64;
  }
  const CommonMoves moves(rule, space, table);
  const Pipeline pipeline = plan_pipeline(
      job.tuning(), max_workers, heaps.size(), kGroupHeaps,
      [&](size_t lag) { return real(moves.takes.size() - moves.below(lag) + bound / 6); },
      [&](size_t lag) { return 40 + 2 * real(moves.below(lag)); });
  const size_t near = moves.below(pipeline.lag());
  const Partition chunks(heaps, pipeline.chunk);

  const auto produce = [&](const Task& task, Missed& missed) {
    missed.find(job.kernels(), table + chunks[task.index].first, chunks[task.index].size(),
                std::span(moves.takes).subspan(near), moves.xors.data() + near, words);
  };
  u64 heap = heaps.first;
  MexMarks marks;
  const auto consume = [&](const Missed& missed) {
    const u32* const takes = moves.takes.data();
    const u16* const xors = moves.xors.data();
    for (size_t at = 0; at < pipeline.chunk && heap <= heaps.last; ++at, ++heap) {
      marks.begin(bound);
      const MexMarks::Pen pen = marks.pen();
      const u16* const own = table + heap;
#pragma GCC unroll 4
      for (size_t k = near; k-- > 0;) pen.mark(*(own - takes[k]) ^ xors[k]);
      u32 value = bound;
      for (size_t word = 0; word < words && value == bound; ++word) {
        for (u64 bits = missed.of(at)[word] & common[heap % 2][word]; bits != 0 && value == bound;
             bits &= bits - 1) {
          const auto least = static_cast<u32>(64 * word) + static_cast<u32>(std::countr_zero(bits));
          if (!pen.has(least)) value = least;
        }
      }
      if (value == bound) return false;
      table[heap] = static_cast<u16>(value);
    }
    return true;
  };
  execute_in_order<Missed>(job, pipeline.stage(heaps.size()), produce, consume);
  return heap;
}

}  // namespace sievekit::detail::inline games_layer
