// What is checked before a listing is written.
#pragma once

#include "formats/format.hpp"
#include "kernels/types.hpp"
#include "sievekit/files.hpp"

namespace sievekit::detail {

// Rejects an unknown algorithm, and a format that cannot hold the listing.
void check_listing(const Listing& listing, const Output& output, const Options& options);

// For a journal's heading, with a space before it.
std::string describe_pattern(const Pattern& pattern);

// Any format that can hold the pattern's matches.
Format listing_format(const Output& output, const Pattern& pattern);

}  // namespace sievekit::detail
