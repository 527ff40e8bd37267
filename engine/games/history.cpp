#include "games/history.hpp"

namespace sievekit::detail {

History::History(const Job& job, Form form, size_t value_groups, size_t size, std::span<const u32> known)
    : kernels_(job.kernels()),
      form_(form),
      value_groups_(value_groups),
      spacing_(size + 2 * kMaxChunk),
      wide_(values() >= job.tuning().narrow_values / kRowScale) {
  if (form == Form::masks) {
    std::fill_n(masks_.room(value_groups * spacing_), value_groups * spacing_, 0);
  } else if (wide_) {
    std::fill_n(wide_rows_.room(spacing_), spacing_, values() * kRowScale);
  } else {
    std::fill_n(narrow_rows_.room(spacing_), spacing_, static_cast<u16>(values() * kRowScale));
  }
  for (size_t heap = 0; heap < known.size(); ++heap) record(heap, known[heap]);
}

void History::record(size_t heap, u32 value) {
  if (form_ == Form::masks) {
    if (value < values()) masks_[value / 8 * spacing_ + kMaxChunk + heap] = static_cast<u8>(1U << (value % 8));
  } else if (wide_) {
    wide_rows_[kMaxChunk + heap] = std::min(value, values()) * kRowScale;
  } else {
    narrow_rows_[kMaxChunk + heap] = static_cast<u16>(std::min(value, values()) * kRowScale);
  }
}

void History::reach(size_t first, size_t count, std::span<const u32> moves, const u16* xors,
                    std::vector<u8>& rows, Reached out) const {
  moves = {moves.begin(), std::ranges::lower_bound(moves, first + count)};
  if (moves.empty()) return;
  if (form_ == Form::masks) {
    for (size_t group = 0; group < value_groups_; ++group) {
      kernels_.or_windows(&masks_[group * spacing_ + kMaxChunk + first], moves,
                          {out.bytes + group * out.spacing, count});
    }
    return;
  }
  rows.resize((2 * size_t{values()} + 1) * kGroupHeaps);  // the upper half takes the marks that mean nothing
  u8* const aligned = rows.data() + (0 - reinterpret_cast<uintptr_t>(rows.data())) % kGroupHeaps;
  for (size_t at = kMaxChunk + first; at < kMaxChunk + first + count;
       at += kGroupHeaps, out.bytes += kGroupHeaps) {
    wide_ ? kernels_.mark_wide_rows(&wide_rows_[at], moves, nullptr, aligned, out)
          : kernels_.mark_rows(&narrow_rows_[at], moves, xors, aligned, out);
  }
}

size_t Pipeline::lag() const { return slot_count(workers) * chunk; }

Stage Pipeline::stage(size_t heaps) const {
  return {"a pipeline", workers, {}, {{"play the far moves", ceil_div(heaps, chunk)}}};
}

Pipeline plan_pipeline(const Tuning& tuning, unsigned max_workers, size_t heaps, size_t least_chunk,
                       FunctionRef<double(size_t)> far, FunctionRef<double(size_t)> near) {
  constexpr double kHandOver = 4000;  // cycles to pass a chunk from one core to another
  const double grain = real(tuning.thread_grain) / 2;
  const u64 worthwhile = std::min<u64>(max_workers, saturating_cast(far(least_chunk) * real(heaps) / grain));
  Pipeline best{1, least_chunk};
  double least_time = far(least_chunk) + near(least_chunk);
  for (unsigned workers = 2; workers <= worthwhile; ++workers) {
    for (size_t chunk = least_chunk; chunk <= History::kMaxChunk; chunk *= 2) {
      const Pipeline option{workers, chunk};
      const double serial = near(option.lag()) + kHandOver / real(chunk);
      const double time =
          std::max(serial, (far(option.lag()) + serial + 4 * kHandOver / real(chunk)) / workers);
      if (time > 0.98 * least_time) continue;
      best = option;
      least_time = time;
    }
  }
  return tuning.always_share ? Pipeline{max_workers, least_chunk} : best;
}

}  // namespace sievekit::detail
