// Each worker summarises the gaps inside its segment; the calling thread adds the one between two segments.
#include "sievekit/gaps.hpp"

#include "base/estimates.hpp"
#include "primes/large_gaps.hpp"
#include "primes/sieve_run.hpp"

namespace sievekit {

using namespace detail;

namespace {

struct Summary : SegmentGaps {
  std::vector<u64> counts;  // by size
};

// Calls inside(primes) for runs of the task's primes that overlap by one, and so hold every gap.
template <class Inside>
void read_gaps(const SieveTask& task, Summary& summary, const Inside& inside) {
  summary.first = 0;
  summary.gaps.clear();
  summary.counts.clear();
  task.read([&](std::span<const u64> run) {
    if (summary.first == 0) {
      summary.first = run.front();
    } else {
      inside(std::array{summary.last, run.front()});
    }
    inside(run);
    summary.last = run.back();
  });
}

// Calls summarise(task, summary) in parallel. Then, in order, between(gap) takes the gap before a segment, and
// take(summary) the rest. Summaries hold the gaps of at least `kept_size`, or next to none if that is 0.
template <class Summarise, class Between, class Take>
void scan(Range range, u64 kept_size, const Options& options, const Summarise& summarise,
          const Between& between, const Take& take) {
  // Gaps are distributed nearly exponentially.
  const auto bytes = [kept_size](Range part) {
    const double primes = kept_size == 0 ? 0 : expected_primes(part);
    return saturating_cast(sizeof(Gap) * primes * std::exp(-real(kept_size) * primes / real(part.size())));
  };
  u64 last = 0;
  Job job(options);
  SieveRun(job, {.range = range, .min_gap = kept_size >= kMinLargeGap ? kept_size : 0, .result_bytes = bytes})
      .in_order<Summary>(summarise, [&](const Summary& summary) {
        if (summary.first == 0) return true;
        if (last != 0) between(Gap{last, summary.first - last});
        take(summary);
        last = summary.last;
        return true;
      });
}

// With `records`, the bar rises past each gap that is found.
void visit_gaps(Range range, u64 min_size, bool records, const GapVisitor& visit, const Options& options) {
  std::atomic<u64> bar = std::max<u64>(min_size, 1);  // a worker that sees an old value only keeps more gaps
  const auto summarise = [&](const SieveTask& task, Summary& summary) {
    u64 own_bar = bar.load(std::memory_order_relaxed);
    if (own_bar >= kMinLargeGap)
      return find_large_gaps(task.kernels, task.segment(), task.thinned, own_bar, summary);
    read_gaps(task, summary, [&](std::span<const u64> primes) {
      for (size_t i = 1; i < primes.size(); ++i) {
        const u64 size = primes[i] - primes[i - 1];
        if (size < own_bar) continue;
        summary.gaps.push_back({primes[i - 1], size});
        if (records) own_bar = size + 1;
      }
    });
  };
  const auto offer = [&](const Gap& gap) {
    if (gap.size < bar.load(std::memory_order_relaxed)) return;
    if (records) bar.store(gap.size + 1, std::memory_order_relaxed);
    visit(gap);
  };
  scan(range, records ? 0 : bar.load(), options, summarise, offer,
       [&](const Summary& summary) { std::ranges::for_each(summary.gaps, offer); });
}

}  // namespace

void for_each_gap(u64 start, u64 stop, u64 least, const GapVisitor& visit, const Options& options) {
  visit_gaps({start, stop}, least, false, visit, options);
}

void for_each_record_gap(u64 start, u64 stop, const GapVisitor& visit, const Options& options) {
  visit_gaps({start, stop}, 1, true, visit, options);
}

void for_each_first_gap(u64 start, u64 stop, const GapVisitor& visit, const Options& options) {
  const auto is_new = [](std::vector<u64>& counts, u64 size) {
    if (size >= counts.size()) counts.resize(size + 1);
    return counts[size]++ == 0;
  };
  const auto summarise = [&](const SieveTask& task, Summary& summary) {
    read_gaps(task, summary, [&](std::span<const u64> primes) {
      for (size_t i = 1; i < primes.size(); ++i) {
        if (is_new(summary.counts, primes[i] - primes[i - 1]))
          summary.gaps.push_back({primes[i - 1], primes[i] - primes[i - 1]});
      }
    });
  };
  std::vector<u64> counts;
  const auto offer = [&](const Gap& gap) {
    if (is_new(counts, gap.size)) visit(gap);
  };
  scan({start, stop}, 0, options, summarise, offer,
       [&](const Summary& summary) { std::ranges::for_each(summary.gaps, offer); });
}

std::map<u64, u64> gap_histogram(u64 start, u64 stop, const Options& options) {
  const auto summarise = [](const SieveTask& task, Summary& summary) {
    read_gaps(task, summary, [&](std::span<const u64> primes) {
      for (size_t i = 1; i < primes.size(); ++i) {
        const u64 size = primes[i] - primes[i - 1];
        if (size >= summary.counts.size()) summary.counts.resize(size + 1);
        ++summary.counts[size];
      }
    });
  };
  std::map<u64, u64> histogram;
  const auto take = [&](const Summary& summary) {
    for (u64 size = 0; size < summary.counts.size(); ++size) {
      if (summary.counts[size] != 0) histogram[size] += summary.counts[size];
    }
  };
  scan(
      {start, stop}, 0, options, summarise, [&](const Gap& gap) { ++histogram[gap.size]; }, take);
  return histogram;
}

}  // namespace sievekit
