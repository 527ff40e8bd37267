// From the sieve to a sink: plan, sieve a segment, encode it, and hand over the bytes.
#pragma once

#include "prime_files/blocks/block_writer.hpp"
#include "prime_files/row_writer.hpp"
#include "primes/sieve_run.hpp"

namespace sievekit::detail {

// What to ask of the sieve for the matches in a range, as rows or as the blocks of a .primes file.
Query rows_query(Frame frame, Range range, const Pattern& pattern, const PrimeRows& encoder);
Query blocks_query(Frame frame, Range range);

// These run such a query, and append its matches. `write_rows` stops once the sink has `max_rows`.
void write_rows(SieveRun& sieve, const PrimeRows& encoder, Sink& sink, u64 max_rows);
void write_blocks(SieveRun& sieve, BlockWriter& writer);

}  // namespace sievekit::detail
