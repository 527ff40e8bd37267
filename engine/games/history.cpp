#include "games/history.hpp"

#include "parallel/ordered.hpp"

namespace sievekit::detail {

History::History(const Job& job, Form form, size_t planes, size_t size, std::span<const u32> known)
    : kernels_(job.kernels()),
      form_(form),
      planes_(planes),
      spacing_(size + 2 * kMostChunk),
      wide_(values() >= job.tuning().narrow_values / kRowScale) {
  if (form == Form::masks) {
    std::fill_n(masks_.room(planes * spacing_), planes * spacing_, 0);
  } else if (wide_) {
    std::fill_n(wide_rows_.room(spacing_), spacing_, values() * kRowScale);
  } else {
    std::fill_n(narrow_rows_.room(spacing_), spacing_, static_cast<u16>(values() * kRowScale));
  }
  for (size_t heap = 0; heap < known.size(); ++heap) record(heap, known[heap]);
}

void History::record(size_t heap, u32 value) {
  if (form_ == Form::masks) {
    if (value < values()) masks_[value / 8 * spacing_ + kMostChunk + heap] = static_cast<u8>(1U << (value % 8));
  } else if (wide_) {
    wide_rows_[kMostChunk + heap] = std::min(value, values()) * kRowScale;
  } else {
    narrow_rows_[kMostChunk + heap] = static_cast<u16>(std::min(value, values()) * kRowScale);
  }
}

void History::reach(size_t first, size_t count, std::span<const u32> moves, const u16* xors,
                    std::vector<u8>& rows, Reached out) const {
  moves = {moves.begin(), std::ranges::lower_bound(moves, first + count)};
  if (moves.empty()) return;
  if (form_ == Form::masks) {
    for (size_t plane = 0; plane < planes_; ++plane) {
      kernels_.or_windows(&masks_[plane * spacing_ + kMostChunk + first], moves,
                          {out.bytes + plane * out.spacing, count});
    }
    return;
  }
  rows.resize((2 * size_t{values()} + 1) * kGroupHeaps);  // the upper half takes the marks that mean nothing
  u8* const aligned = rows.data() + (0 - reinterpret_cast<uintptr_t>(rows.data())) % kGroupHeaps;
  for (size_t at = kMostChunk + first; at < kMostChunk + first + count;
       at += kGroupHeaps, out.bytes += kGroupHeaps) {
    wide_ ? kernels_.mark_wide_rows(&wide_rows_[at], moves, nullptr, aligned, out)
          : kernels_.mark_rows(&narrow_rows_[at], moves, xors, aligned, out);
  }
}

size_t Pipeline::lag() const { return slot_count(lanes) * chunk; }

Pipeline plan_pipeline(Job& job, size_t heaps, size_t least_chunk, FunctionRef<double(size_t)> far,
                       FunctionRef<double(size_t)> near) {
  constexpr double kHandOver = 4000;  // cycles to pass a chunk from one core to another
  const double grain = real(job.tuning().thread_grain) / 2;
  const unsigned most_lanes = job.lanes(saturating_cast(far(least_chunk) * real(heaps) / grain));
  Pipeline best{1, least_chunk};
  double least_time = far(least_chunk) + near(least_chunk);
  for (unsigned lanes = 2; lanes <= most_lanes; ++lanes) {
    for (size_t chunk = least_chunk; chunk <= History::kMostChunk; chunk *= 2) {
      const Pipeline option{lanes, chunk};
      const double serial = near(option.lag()) + kHandOver / real(chunk);
      const double time = std::max(serial, (far(option.lag()) + serial + 4 * kHandOver / real(chunk)) / lanes);
      if (time > 0.98 * least_time) continue;
      best = option;
      least_time = time;
    }
  }
  return job.tuning().always_share ? Pipeline{job.lanes(kMostThreads), least_chunk} : best;
}

}  // namespace sievekit::detail
