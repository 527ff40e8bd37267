// Gaps in chunks. A chunk's words are pairs: a size, and the offset of a prime or a count.
#include "base/estimates.hpp"
#include "cli/chunks/jobs.hpp"
#include "cli/commands/commands.hpp"
#include "io/rows/number_rows.hpp"
#include "sievekit/info.hpp"

namespace sievekit::cli {

using namespace detail;

namespace {

Words find_gaps(const wide::GapListing& listing, Frame frame, const Options& options) {
  Words words;
  if (listing.kind == GapKind::histogram) {
    for (const auto& [size, count] : wide::gap_histogram(listing.start, listing.stop, options))
      words.insert(words.end(), {size, count});
  } else {
    wide::for_each_gap(
        listing,
        [&](const wide::Gap& gap) {
          words.insert(words.end(), {gap.size, frame.offset(gap.prime)});
        },
        options);
  }
  return words;
}

// Visits the pairs of the whole range.
void join_gaps(GapKind kind, const std::vector<const Words*>& results,
               FunctionRef<void(u64 size, u64 second)> visit) {
  std::map<u64, u64> counts;
  for (const Words* words : results) {
    for (size_t i = 0; i + 1 < words->size(); i += 2) {
      const u64 size = (*words)[i];
      const bool is_first = !counts.contains(size);
      const bool is_record = counts.empty() || size > counts.rbegin()->first;
      counts[size] += (*words)[i + 1];
      if (kind == GapKind::at_least || (kind == GapKind::first_of_each_size && is_first) ||
          (kind == GapKind::records && is_record))
        visit(size, (*words)[i + 1]);
    }
  }
  if (kind != GapKind::histogram) return;
  for (const auto& [size, count] : counts) visit(size, count);
}

void report_gaps(const Call& call, const wide::GapListing& listing, Frame frame,
                 const std::vector<const Words*>& results) {
  Report report(call, Results::rows, kRowFormats);
  const NumberRows encoder = gap_rows(listing, {.format = name_of(report.format())});
  u64 rows = 0;
  join_gaps(listing.kind, results, [&](u64 /*size*/, u64 /*second*/) { ++rows; });
  report.write(encoder.header() + encoder.late_header(rows));
  join_gaps(listing.kind, results, [&](u64 size, u64 second) {
    const u128 value = listing.kind == GapKind::histogram ? second : frame.number(second);
    report.row(encoder, {size, value, merit_of(listing, {value, size})});
  });
  report.finish();
}

std::string name_of_gaps(const wide::GapListing& listing) {
  if (listing.kind == GapKind::at_least) return formatted("gaps min {}", listing.least);
  if (listing.kind == GapKind::first_of_each_size) return "gaps first";
  return listing.kind == GapKind::histogram ? "gaps histogram" : "gaps records";
}

}  // namespace

wide::GapListing gaps_that_begin_in(WideRange part, wide::GapListing whole) {
  u128 end = part.last;
  if (!part.empty() && end < whole.stop) {
    do {
      ++end;
    } while (end < whole.stop && !wide::is_prime(end));
  }
  whole.start = part.first;
  whole.stop = end;
  return whole;
}

ChunkedJob gaps_in_chunks(const Call& call) {
  const wide::GapListing listing = gap_listing_of(call);
  const WideRange numbers{listing.start, listing.stop};
  const Frame frame = Frame::of(numbers);
  const auto part = [listing, frame](Range chunk) { return gaps_that_begin_in(frame.numbers(chunk), listing); };
  const auto check = [&call, listing, numbers](const Chunks& /*so_far*/) {
    // A growing vector may take twice what it holds.
    if (listing.kind == GapKind::at_least)
      require_memory(saturating_mul(likely_gaps(numbers, listing.least), 2 * sizeof(Gap)),
                     "holding these gaps until the end");
    refuse_if_too_large(gap_rows(listing, call.output()).format(), numbers.last);
    try_report(call, kRowFormats);
  };
  return {formatted("{} {}", name_of_gaps(listing), frame.describe(numbers)),
          frame.offsets(numbers),
          sieve_widths(numbers),
          [part](Range chunk, const Options& options) {
            return wide::plan_write_gaps(part(chunk), {}, options).plan();
          },
          [part, frame](Range chunk, const Options& options) { return find_gaps(part(chunk), frame, options); },
          check,
          [&call, listing, frame](const auto& results) { report_gaps(call, listing, frame, results); }};
}

}  // namespace sievekit::cli
