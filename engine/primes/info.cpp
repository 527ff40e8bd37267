#include "sievekit/info.hpp"

#include "base/named.hpp"
#include "machine/machine.hpp"
#include "machine/platform.hpp"
#include "primes/methods.hpp"

namespace sievekit {

using namespace detail;

const char* version() noexcept { return SIEVEKIT_VERSION; }

Machine machine() {
  const auto [l1, l2, l3] = Topology::detected().empty() ? core_caches() : Topology::detected().share(1);
  Machine found{platform::cpu_name(), usable_cores(), l1, l2, l3, free_memory(), {}};
  for (const Kernels* set : supported_kernels()) found.instruction_sets.emplace_back(set->name);
  return found;
}

std::vector<Algorithm> sieve_algorithms() {
  return describe(prime_methods(), [](const PrimeMethod& method) { return method.sieve != nullptr; });
}

std::vector<Algorithm> formula_algorithms() {
  return describe(prime_methods(), [](const PrimeMethod& method) { return method.has_formula; });
}

}  // namespace sievekit
