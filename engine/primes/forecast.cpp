// How many matches a search should find, and how long it should take.
#include "chunks/checkpoint.hpp"
#include "primes/methods.hpp"
#include "primes/parts.hpp"
#include "primes/sieve_run.hpp"
#include "sieve/patterns/density.hpp"

namespace sievekit {

using namespace detail;

namespace {

u64 forbidding_prime(const Pattern& pattern) {
  if (!Shapes(&pattern, {}).all().empty()) return 0;
  return factor(Progression::of(pattern)[0].forbidding_divisor())[0];
}

// A range that is too wide for one job is priced by its end.
double likely_seconds(WideRange range, const Pattern& pattern, const Options& options) {
  const WideRange priced =
      range.last <= kMax64 ? range : range & WideRange::ending(range.last, Frame::kMaxWidth);
  const Options own = for_walking(without_checkpoint(options));
  Job job(own);
  const double seconds = SieveRun(job, {job.place(priced), CountRequest(), &pattern}).likely_seconds();
  return priced == range ? seconds
                         : seconds * static_cast<double>(range.last - range.first) / real(priced.size());
}

}  // namespace

Forecast wide::forecast_matches(const Listing& listing, const Options& options) {
  const Pattern& pattern = listing.pattern;
  const Density density(pattern);
  WideRange firsts = firsts_in(range_of(listing), pattern);
  Forecast forecast{.forbidding_prime = forbidding_prime(pattern)};
  if (listing.count) {
    firsts = firsts.up_to(last_possible_first(pattern));
    firsts = firsts.up_to(density.end_of(firsts, real(*listing.count)));
  }
  if (firsts.empty()) return forecast;
  forecast.matches = std::min(density.expected(firsts), listing.count ? real(*listing.count) : HUGE_VAL);
  forecast.seconds = likely_seconds({firsts.first, firsts.last + pattern.span()}, pattern, options);
  return forecast;
}

Forecast forecast_matches(const Listing& listing, const Options& options) {
  return wide::forecast_matches(listing_in<u128>(listing), options);
}

}  // namespace sievekit
