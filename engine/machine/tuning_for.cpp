#include "machine/machine.hpp"
#include "machine/tuning.hpp"

namespace sievekit::detail {

Tuning tuning_for(const Options& options) {
  if (options.tile_bytes == 0 && options.block_bytes == 0) return Tuning::detected();
  return Tuning::for_caches(Processor::detected(), core_caches(), options.tile_bytes, options.block_bytes);
}

}  // namespace sievekit::detail
