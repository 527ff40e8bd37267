// From the sieve to an output, and what is checked before a listing is written.
#pragma once

#include "prime_files/blocks/block_writer.hpp"
#include "prime_files/row_writer.hpp"
#include "sievekit/files.hpp"

namespace sievekit::detail {

// These append the matches that lie in a range. `sieve_rows` stops once the sink has `max_rows`.
void sieve_rows(Job& job, Range range, const Pattern& pattern, const PrimeRows& encoder, Sink& sink,
                u64 max_rows);
void sieve_blocks(Job& job, Range range, BlockWriter& writer);

// Rejects an unknown algorithm, and a format that cannot hold the listing.
void check_listing(const Listing& listing, const Output& output, const Options& options);

// For a journal's heading, with a space before it.
std::string describe_pattern(const Pattern& pattern);

// Any format that can hold the pattern's matches.
Format listing_format(const Output& output, const Pattern& pattern);

}  // namespace sievekit::detail
