// A gap belongs to the chunk that has the prime that opens it. A chunk's words are pairs: a size, and a prime
// or a count.
#include "sievekit/gaps.hpp"

#include "base/estimates.hpp"
#include "base/formatted.hpp"
#include "mpi/commands.hpp"
#include "parallel/job.hpp"
#include "services/services.hpp"

namespace sievekit::mpi {

using namespace detail;

namespace {

// Large gaps thin out about as exp(-size / ln x), and a little faster.
u64 likely_gap_bytes(Range range, u64 least) {
  return saturating_cast(2 * sizeof(Gap) * expected_primes(range) *
                         std::exp(-real(least) / std::log(real(range.last) + 3)));
}

void shared_gaps(cli::Call& call) {
  call.at_most_one({"--min", "--histogram"});
  const Range range = call.range();
  const auto least = call.number("--min");
  const bool histogram = call.has("--histogram");

  const auto run = [&](Range chunk, const Options& options) {
    const u64 last = std::min(range.last, chunk.last < kLargestPrime ? next_prime(chunk.last) : kMax64);
    Words words;
    const auto keep = [&](const Gap& gap) { words.insert(words.end(), {gap.size, gap.prime}); };
    if (histogram) {
      for (const auto& [size, count] : gap_histogram(chunk.first, last, options))
        words.insert(words.end(), {size, count});
    } else if (least) {
      for_each_gap(chunk.first, last, *least, keep, options);
    } else {
      for_each_record_gap(chunk.first, last, keep, options);
    }
    return words;
  };
  const auto check = [&](const Chunks& /*so_far*/) {
    services::check_sieve_algorithm(call.options());
    if (least) Job::require_room(likely_gap_bytes(range, *least), "holding these gaps on rank 0");
    try_report(call, cli::kRowFormats);
  };
  const auto join = [&](const std::vector<const Words*>& results) {
    cli::Report report(call, cli::Results::rows, cli::kRowFormats);
    cli::report_gap_header(report, histogram);
    std::map<u64, u64> counts;
    u64 record = 0;
    for (const Words* words : results) {
      for (size_t i = 0; i + 1 < words->size(); i += 2) {
        const u64 size = (*words)[i];
        if (histogram) {
          counts[size] += (*words)[i + 1];
        } else if (least || size > record) {
          cli::report_gap(report, {(*words)[i + 1], record = size});
        }
      }
    }
    cli::report_histogram(report, counts);
    report.finish();
  };
  const std::string kind = histogram ? "gaps histogram"
                           : least   ? formatted("gaps min {}", *least)
                                     : "gaps records";
  share(call, {named(kind, range), range, sieve_widths(range), run, check, join});
}

}  // namespace

void add_gaps(cli::Commands& commands) {
  commands.push_back({"gaps", "[START] STOP", "List record gaps between primes, as GAP PRIME",
                      "  mpirun -n 4 sievekit-mpi gaps 1e12\n"
                      "  mpirun -n 4 sievekit-mpi gaps 1e12 --min 450 -o gaps.txt --resume",
                      shared_gaps, with_sharing(cli::gap_flags())});
}

}  // namespace sievekit::mpi
