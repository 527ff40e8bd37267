// From a source or a sieve to an Output.
#pragma once

#include "formats/rows/prime_rows.hpp"
#include "primes/source.hpp"

namespace sievekit::detail {

// Encodes in parallel and writes in order, until the sink has `most_rows` rows or the source ends.
void write_rows(Job& job, Source& source, const PrimeRows& encoder, size_t columns, Sink& sink,
                u64 most_rows = kMax64);

// Rejects a listing that has a number above 32 bits.
void check_fits_u32(const Listing& listing, const Options& options);

// For a journal's heading, with a space before it.
std::string describe_pattern(const Pattern& pattern);

// Any format that can hold the pattern's matches.
Format listing_format(const Output& output, const Pattern& pattern);

}  // namespace sievekit::detail
