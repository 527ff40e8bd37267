#include "primes/gap_search.hpp"

#include "base/estimates.hpp"
#include "primes/parts.hpp"

namespace sievekit::detail::inline primes_layer {
namespace {

GapSummary empty_summary(const wide::GapListing& listing) {
  return {listing.kind, listing.kind == GapKind::at_least ? listing.least : 1};
}

Query gap_query(const wide::GapListing& listing, Range range, Frame frame) {
  Query query{.range = range, .starts_small = listing.kind != GapKind::histogram};
  if (listing.kind != GapKind::at_least) return query;  // a summary then holds next to no gaps
  if (listing.least >= kMinLargeGap) query.request = GapRequest{listing.least};
  query.result_bytes = [least = listing.least, frame](Range part) {
    return saturating_mul(likely_gaps(frame.numbers(part), least), sizeof(Gap));
  };
  return query;
}

std::string name_in_journal(const wide::GapListing& listing) {
  if (listing.kind == GapKind::at_least) return formatted("gaps min {}", listing.least);
  if (listing.kind == GapKind::first_of_each_size) return "gaps first";
  return listing.kind == GapKind::histogram ? "gaps histogram" : "gaps records";
}

}  // namespace

GapSearch::GapSearch(Job& job, const wide::GapListing& listing)
    : kind_(listing.kind),
      range_(job.place({listing.start, listing.stop})),
      summary_(empty_summary(listing)),
      sieve_(job, gap_query(listing, range_, job.frame())) {}

void GapSearch::resume(u64 last_prime, std::span<const u64> saved) {
  summary_.restore(saved);
  sieve_.aim_at(range_ & Range{last_prime, kMax64});
}

void GapSearch::run(OffsetGapVisitor visit, FunctionRef<void()> pause) {
  std::atomic<u64> least_wanted =
      summary_.least_wanted();  // a worker that sees an old value only keeps more gaps
  const auto summarise = [&](const SieveTask& task, GapSummary& part) {
    part.reset(kind_, least_wanted.load(std::memory_order_relaxed));
    part.summarise(task);
  };
  sieve_.in_order<GapSummary>(summarise, [&](const GapSummary& part) {
    summary_.merge(part, visit);
    least_wanted.store(summary_.least_wanted(), std::memory_order_relaxed);
    if (part.last_prime() != 0) pause();
    return true;
  });
}

ChunkedJob chunks_of_gaps(const wide::GapListing& listing) {
  const WideRange range{listing.start, listing.stop};
  const Frame frame = Frame::of(range);
  const auto plan = [=](Range chunk, const Options& options) {
    Job job(options);
    const GapSearch search(job, part_that_begins_in(frame.numbers(chunk), listing));
    return job.summary();
  };
  const auto summarise = [=](Range chunk, const Options& options, WordsVisitor keep) {
    Job job(options);
    GapSearch search(job, part_that_begins_in(frame.numbers(chunk), listing));
    const auto keep_pair = [&](u64 size, u64 second) { keep(std::array{size, second}); };
    search.run([&](const Gap& gap) { keep_pair(gap.size, frame.offset(job.frame().number(gap.prime))); },
               [] {});
    if (listing.kind == GapKind::histogram) search.summary().for_each_size(keep_pair);
  };
  const std::string name = formatted("{} {}", name_in_journal(listing), frame.describe(range));
  return {name, frame.offsets(range), chunk_widths(range), plan, summarise};
}

GapSummary merge_gaps(const wide::GapListing& listing, const Ledger& ledger, const Options& options,
                      OffsetGapVisitor visit) {
  Options quiet = options;
  quiet.progress = [&](const Progress& /*none*/) { options.progress({1, 1}); };
  Job job(options.progress ? quiet : options);
  GapSummary whole = empty_summary(listing);
  GapSummary part = empty_summary(listing);
  ledger.read([&](std::span<const u64> words) {
    part.read(words);
    whole.merge(part, visit);
    job.poll();
  });
  return whole;
}

}  // namespace sievekit::detail::inline primes_layer
