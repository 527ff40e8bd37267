// From a source or a sieve to an Output.
#pragma once

#include "formats/prime_rows.hpp"
#include "primes/source.hpp"

namespace sievekit::detail {

// Encodes in parallel and writes in order, until the sink has `most_rows` rows or the source ends.
void write_rows(Job& job, Source& source, const PrimeRows& encoder, size_t columns, Sink& sink,
                u64 most_rows = kMax64);

// Any format that can hold the pattern's matches.
Format listing_format(const Output& output, const Pattern& pattern);

}  // namespace sievekit::detail
