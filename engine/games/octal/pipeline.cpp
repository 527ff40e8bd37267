#include "games/octal/pipeline.hpp"

namespace sievekit::detail::inline games_layer {

size_t Pipeline::lag() const { return slot_count(workers) * chunk; }

Stage Pipeline::stage(size_t heaps) const {
  return {"a pipeline", workers, {}, {{"play the far moves", ceil_div(heaps, chunk)}}};
}

Pipeline plan_pipeline(const Tuning& tuning, unsigned max_workers, size_t heaps, size_t least_chunk,
                       FunctionRef<double(size_t)> far, FunctionRef<double(size_t)> near) {
  constexpr double kHandOversPerGrain = 2500;
  constexpr size_t kMaxChunk = 1024;
  const double grain = real(tuning.thread_grain) / 2;
  const double hand_over =
      real(tuning.thread_grain) / kHandOversPerGrain;  // cycles to pass a chunk to another core
  const u64 worthwhile = std::min<u64>(max_workers, saturating_cast(far(least_chunk) * real(heaps) / grain));
  Pipeline best{1, least_chunk};
  double least_time = far(least_chunk) + near(least_chunk);
  for (unsigned workers = 2; workers <= worthwhile; ++workers) {
    for (size_t chunk = least_chunk; chunk <= kMaxChunk; chunk *= 2) {
      const Pipeline option{workers, chunk};
      const double serial = near(option.lag()) + hand_over / real(chunk);
      const double time =
          std::max(serial, (far(option.lag()) + serial + 4 * hand_over / real(chunk)) / workers);
      if (time > (best.workers == 1 ? 0.85 : 0.98) * least_time) continue;
      best = option;
      least_time = time;
    }
  }
  return best;
}

}  // namespace sievekit::detail::inline games_layer
