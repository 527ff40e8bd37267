// Extending a file of primes: it is verified, copied, and followed by a listing of the new primes.
#pragma once

#include "prime_files/stored.hpp"

namespace sievekit::detail::inline prime_files_layer {

// The file covers `held`, and is to reach `stop`. The reader must outlive the work.
Work<void> plan_extension(Job& job, const PrimeReader& reader, WideRange held, u128 stop);

}  // namespace sievekit::detail::inline prime_files_layer
