// Each worker summarises the gaps inside its segment; the calling thread adds the one between two segments.
#include "sievekit/gaps.hpp"

#include "base/estimates.hpp"
#include "primes/sieve_run.hpp"

namespace sievekit {

using namespace detail;

namespace {

struct Summary {
  u64 first = 0;  // 0 if the segment has no prime
  u64 last = 0;
  std::vector<Gap> gaps;
  std::vector<u64> counts;  // by size
};

// inside(summary, primes) looks at the gaps between neighbours of a run, in parallel.
// Then, in order, between(gap) takes the gap before a segment, and take(summary) the rest.
// It keeps the gaps of at least `kept_size`.
template <class Inside, class Between, class Take>
void scan(Range range, u64 kept_size, const Options& options, const Inside& inside, const Between& between,
          const Take& take) {
  // Gaps are distributed nearly exponentially.
  const auto bytes = [kept_size](Range part) {
    const double primes = expected_primes(part);
    return saturating_cast(sizeof(Gap) * primes * std::exp(-real(kept_size) * primes / real(part.size())));
  };
  const auto summarise = [&](const SieveTask& task, Summary& summary) {
    summary.first = 0;
    summary.gaps.clear();
    summary.counts.clear();
    task.read([&](std::span<const u64> run) {
      if (summary.first == 0) {
        summary.first = run.front();
      } else {
        inside(summary, std::array{summary.last, run.front()});
      }
      inside(summary, run);
      summary.last = run.back();
    });
  };
  u64 last = 0;
  Job job(options);
  SieveRun(job, {.range = range, .result_bytes = bytes})
      .in_order<Summary>(summarise, [&](const Summary& summary) {
        if (summary.first == 0) return true;
        if (last != 0) between(Gap{last, summary.first - last});
        take(summary);
        last = summary.last;
        return true;
      });
}

// With `records`, the bar rises past each gap that is found.
void large_gaps(Range range, u64 least, bool records, const GapVisitor& visit, const Options& options) {
  const auto inside = [least, records](Summary& summary, std::span<const u64> primes) {
    u64 bar = records && !summary.gaps.empty() ? summary.gaps.back().size + 1 : least;
    for (size_t i = 1; i < primes.size(); ++i) {
      const u64 size = primes[i] - primes[i - 1];
      if (size < bar) continue;
      summary.gaps.push_back({primes[i - 1], size});
      if (records) bar = size + 1;
    }
  };
  u64 bar = least;
  const auto offer = [&](const Gap& gap) {
    if (gap.size < bar) return;
    if (records) bar = gap.size + 1;
    visit(gap);
  };
  scan(range, records ? kMax64 : least, options, inside, offer,
       [&](const Summary& summary) { std::ranges::for_each(summary.gaps, offer); });
}

}  // namespace

void for_each_gap(u64 start, u64 stop, u64 least, const GapVisitor& visit, const Options& options) {
  large_gaps({start, stop}, least, false, visit, options);
}

void for_each_record_gap(u64 start, u64 stop, const GapVisitor& visit, const Options& options) {
  large_gaps({start, stop}, 1, true, visit, options);
}

std::map<u64, u64> gap_histogram(u64 start, u64 stop, const Options& options) {
  const auto inside = [](Summary& summary, std::span<const u64> primes) {
    for (size_t i = 1; i < primes.size(); ++i) {
      const u64 size = primes[i] - primes[i - 1];
      if (size >= summary.counts.size()) summary.counts.resize(size + 1);
      ++summary.counts[size];
    }
  };
  std::map<u64, u64> histogram;
  const auto take = [&](const Summary& summary) {
    for (u64 size = 0; size < summary.counts.size(); ++size) {
      if (summary.counts[size] != 0) histogram[size] += summary.counts[size];
    }
  };
  scan(
      {start, stop}, kMax64, options, inside, [&](const Gap& gap) { ++histogram[gap.size]; }, take);
  return histogram;
}

}  // namespace sievekit
