#pragma once

#include "io/format.hpp"
#include "parallel/planned.hpp"
#include "sievekit/wide.hpp"

namespace sievekit::detail::inline prime_files_layer {

// Plans write_primes. The output must outlive the work.
Work<void> plan_list(Job& job, const wide::Listing& listing, const Output& output);

// write_primes for one of several files, which must have the form in which the others were begun.
void write_list_as(const Form& form, const wide::Listing& listing, const Output& output,
                   const Options& options);

}  // namespace sievekit::detail::inline prime_files_layer
