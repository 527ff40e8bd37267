#pragma once

#include "parallel/planned.hpp"
#include "sievekit/wide.hpp"

namespace sievekit::detail::inline prime_files_layer {

// Plans write_primes. The output must outlive the work.
Work<void> plan_list(Job& job, const wide::Listing& listing, const Output& output);

}  // namespace sievekit::detail::inline prime_files_layer
