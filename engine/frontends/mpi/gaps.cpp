// A gap belongs to the chunk that has the prime that opens it. A chunk's words are pairs: a size, and a prime
// or a count.
#include "sievekit/gaps.hpp"

#include "base/estimates.hpp"
#include "base/formatted.hpp"
#include "io/rows/number_rows.hpp"
#include "mpi/commands.hpp"
#include "sievekit/info.hpp"

namespace sievekit::mpi {

using namespace detail;

namespace {

using Kind = GapListing::Kind;

// A chunk's last gap ends at the first prime beyond it.
GapListing part_of(GapListing listing, Range chunk) {
  listing.start = chunk.first;
  listing.stop = std::min(listing.stop, chunk.last < kLargestPrime ? next_prime(chunk.last) : kMax64);
  return listing;
}

Words find_gaps(const GapListing& listing, const Options& options) {
  Words words;
  const auto keep = [&](const Gap& gap) { words.insert(words.end(), {gap.size, gap.prime}); };
  if (listing.kind == Kind::histogram) {
    for (const auto& [size, count] : gap_histogram(listing.start, listing.stop, options))
      words.insert(words.end(), {size, count});
  } else if (listing.kind == Kind::at_least) {
    for_each_gap(listing.start, listing.stop, listing.least, keep, options);
  } else {
    for_each_record_gap(listing.start, listing.stop, keep, options);
  }
  return words;
}

void join_gaps(const GapListing& listing, const std::vector<const Words*>& results, cli::Report& report) {
  const NumberRows encoder = gap_rows(listing, {.format = name_of(report.format())});
  report.write(encoder.header());
  Bytes row;
  const auto write_row = [&](u64 size, u64 prime_or_count) {
    row.clear();
    encoder.append(row, 0, {size, prime_or_count});
    report.write(view(row));
  };
  std::map<u64, u64> counts;
  u64 record = 0;
  for (const Words* words : results) {
    for (size_t i = 0; i + 1 < words->size(); i += 2) {
      const u64 size = (*words)[i];
      if (listing.kind == Kind::histogram) {
        counts[size] += (*words)[i + 1];
      } else if (listing.kind == Kind::at_least || size > record) {
        write_row(size, (*words)[i + 1]);
        record = size;
      }
    }
  }
  for (const auto& [size, count] : counts) write_row(size, count);
}

std::string job_name(const GapListing& listing) {
  if (listing.kind == Kind::at_least) return formatted("gaps min {}", listing.least);
  return listing.kind == Kind::histogram ? "gaps histogram" : "gaps records";
}

void shared_gaps(cli::Call& call) {
  const GapListing listing = cli::gap_listing_of(call);
  const Range range{listing.start, listing.stop};
  const auto plan = [&](Range chunk, const Options& options) {
    return plan_write_gaps(part_of(listing, chunk), {}, options).plan();
  };
  const auto run = [&](Range chunk, const Options& options) {
    return find_gaps(part_of(listing, chunk), options);
  };
  const auto check = [&](const Chunks& /*so_far*/) {
    // A growing vector may take twice what it holds.
    if (listing.kind == Kind::at_least)
      require_memory(saturating_mul(likely_gaps(range, listing.least), 2 * sizeof(Gap)),
                     "holding these gaps on rank 0");
    try_report(call, cli::kRowFormats);
  };
  const auto join = [&](const std::vector<const Words*>& results) {
    cli::Report report(call, cli::Results::rows, cli::kRowFormats);
    join_gaps(listing, results, report);
    report.finish();
  };
  share(call, {named(job_name(listing), range), range, sieve_widths(range), plan, run, check, join});
}

}  // namespace

void add_gaps(cli::Commands& commands) {
  commands.push_back({"gaps", "[START] STOP", "List record gaps between primes, as GAP PRIME",
                      "  mpirun -n 4 sievekit-mpi gaps 1e12\n"
                      "  mpirun -n 4 sievekit-mpi gaps 1e12 --min 450 -o gaps.txt --resume",
                      shared_gaps, with_sharing(cli::gap_flags())});
}

}  // namespace sievekit::mpi
