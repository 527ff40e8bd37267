// The public facts about the machine.
#include "sievekit/info.hpp"

#include "base/errors.hpp"
#include "base/text.hpp"
#include "kernels/kernels.hpp"
#include "machine/machine.hpp"
#include "machine/platform.hpp"
#include "machine/tuning.hpp"

namespace sievekit {

using namespace detail;

const char* version() noexcept { return SIEVEKIT_VERSION; }

Machine machine() {
  const auto [l1, l2, l3] = Topology::detected().empty() ? core_caches() : Topology::detected().share(1);
  Machine found{platform::cpu_name(), usable_cores(), l1, l2, l3, free_memory(), {}};
  for (const Kernels* set : supported_kernels()) found.instruction_sets.emplace_back(set->name);
  return found;
}

Setup setup(const Options& options) {
  const Tuning tuning = Tuning::of(options);
  return {kernels_named(options.isa).name, tuning.processor->name, tuning.tile_bytes, tuning.block_bytes};
}

void require_memory(u64 bytes, std::string_view what) {
  if (bytes <= kSmallMemory) return;
  if (const u64 free = free_memory(); bytes > free) {
    fail(ErrorKind::memory, "{} would take {} of memory, but only {} is free; take it in blocks", what,
         size_text(bytes), size_text(free));
  }
}

}  // namespace sievekit
