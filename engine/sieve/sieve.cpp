#include "sieve/sieve.hpp"

namespace sievekit::detail::inline sieve_layer {

Range Query::firsts() const {
  return range.empty() || range.last - range.first < span() ? Range::none() : range.up_to(range.last - span());
}

// Primes are densest at the start, and text is widest at the end. Each buffer holds one segment of the sample.
double Query::result_density(Range part, const Resources& machine) const {
  if (!result_bytes) return 0;
  const u64 modulus = pattern != nullptr ? pattern->modulus() : 1;
  const u64 sample =
      std::min(part.size(), saturating_mul(30 * kSegmentBytes * slot_count(machine.threads), modulus));
  const u64 at_end = sample < part.size() ? result_bytes(Range::ending(part.last, sample)) : 0;
  return real(std::max(result_bytes(Range::starting(part.first, sample)), at_end)) / real(sample);
}

SieveStage plain_stage(const Query& query, const Resources& machine, const char* method, Footprint memory,
                       u64 workers, u64 width) {
  SieveStage stage{{method}, query.firsts()};
  stage.filtered = query.pattern != nullptr;
  stage.segments = {stage.range, width, 30};
  width = std::min(width, stage.range.size());
  stage.memory = memory + query.memory +
                 Footprint{0, width / 30 * (stage.filtered ? 2 : 1),
                           saturating_cast(real(width) * query.result_density(stage.range, machine))};
  stage.workers = machine.workers(workers, stage.memory);
  stage.phases = {{"read segments", stage.segments.count(), stage.range.size()}};
  return stage;
}

}  // namespace sievekit::detail::inline sieve_layer
