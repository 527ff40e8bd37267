// Each worker summarises the gaps inside its segment; the calling thread adds the one between two segments.
#include "sievekit/wide.hpp"

#include "base/errors.hpp"
#include "base/estimates.hpp"
#include "io/output/plan_output.hpp"
#include "io/rows/number_rows.hpp"
#include "primes/large_gaps.hpp"
#include "primes/sieve_run.hpp"

namespace sievekit {

using namespace detail;

namespace {

using Kind = GapListing::Kind;

// How often each size of gap has been seen.
class GapCounts {
 public:
  // Returns whether this is the first of its size.
  bool add(u64 size, u64 count = 1) {
    if (size >= counts_.size()) counts_.resize(size + 1);
    counts_[size] += count;
    return counts_[size] == count;
  }

  template <class Visit>
  void for_each(const Visit& visit) const {
    for (u64 size = 0; size < counts_.size(); ++size) {
      if (counts_[size] != 0) visit(size, counts_[size]);
    }
  }

  void clear() { counts_.clear(); }

 private:
  std::vector<u64> counts_;
};

struct Summary : SegmentGaps {
  GapCounts counts;
};

// Visits every gap inside the task's segment, and notes its first and last prime.
template <class Visit>
void read_gaps(const SieveTask& task, Summary& summary, const Visit& visit) {
  summary.first = 0;
  summary.gaps.clear();
  summary.counts.clear();
  task.read([&](std::span<const u64> run) {
    if (summary.first == 0) {
      summary.first = run.front();
    } else {
      visit(Gap{summary.last, run.front() - summary.last});
    }
    for (size_t i = 1; i < run.size(); ++i) visit(Gap{run[i - 1], run[i] - run[i - 1]});
    summary.last = run.back();
  });
}

Query gap_query(const wide::GapListing& listing, Range range, Frame frame) {
  Query query{.range = range, .starts_small = listing.kind != Kind::histogram};
  if (listing.kind != Kind::at_least) return query;  // a summary then holds next to no gaps
  if (listing.least >= kMinLargeGap) query.min_gap = listing.least;
  query.result_bytes = [least = listing.least, frame](Range part) {
    return saturating_mul(likely_gaps(frame.numbers(part), least), sizeof(Gap));
  };
  return query;
}

class GapSearch {
 public:
  GapSearch(Job& job, const wide::GapListing& listing)
      : listing_(listing),
        range_(job.place({listing.start, listing.stop})),
        frame_(job.frame()),
        bar_(listing.kind == Kind::at_least ? std::max<u64>(listing.least, 1) : 1),
        sieve_(job, gap_query(listing, range_, frame_)) {}

  // These two resume a search: a size that it has found, and the last prime that it has dealt with.
  void recall(u64 size) { accept(size); }
  void resume_at(u64 prime) { sieve_.aim_at({prime, range_.last}); }

  // Visits the gaps of the listing, unless it is a histogram. `reach` gets the last prime of each segment.
  void run(FunctionRef<void(const wide::Gap&)> visit, FunctionRef<void(u64 prime)> reach) {
    const auto offer = [&](const Gap& gap) {
      if (accept(gap.size)) visit({frame_.number(gap.prime), gap.size});
    };
    u64 last_prime = 0;
    sieve_.in_order<Summary>(
        [&](const SieveTask& task, Summary& summary) { summarise(task, summary); },
        [&](const Summary& summary) {
          if (summary.first == 0) return true;
          if (last_prime != 0) offer({last_prime, summary.first - last_prime});
          std::ranges::for_each(summary.gaps.span(), offer);
          if (listing_.kind == Kind::histogram)
            summary.counts.for_each([&](u64 size, u64 count) { counts_.add(size, count); });
          last_prime = summary.last;
          reach(last_prime);
          return true;
        });
  }

  [[nodiscard]] const GapCounts& histogram() const { return counts_; }

 private:
  // Keeps the gaps that may be wanted. Only `accept`, which sees them in order, can tell for certain.
  void summarise(const SieveTask& task, Summary& summary) const {
    if (listing_.kind == Kind::histogram)
      return read_gaps(task, summary, [&](const Gap& gap) { summary.counts.add(gap.size); });
    if (listing_.kind == Kind::first_of_each_size) {
      return read_gaps(task, summary, [&](const Gap& gap) {
        if (summary.counts.add(gap.size)) summary.gaps.push_back(gap);
      });
    }
    u64 bar = bar_.load(std::memory_order_relaxed);
    if (bar >= kMinLargeGap)
      return find_large_gaps(task.kernels, frame_, task.segment(), task.thinned, bar, summary);
    read_gaps(task, summary, [&, is_for_records = listing_.kind == Kind::records](const Gap& gap) {
      if (gap.size < bar) return;
      summary.gaps.push_back(gap);
      if (is_for_records) bar = gap.size + 1;
    });
  }

  // Whether the next gap, of this size, is one to visit.
  bool accept(u64 size) {
    if (listing_.kind == Kind::histogram || listing_.kind == Kind::first_of_each_size)
      return counts_.add(size) && listing_.kind != Kind::histogram;
    if (size < bar_.load(std::memory_order_relaxed)) return false;
    if (listing_.kind == Kind::records) bar_.store(size + 1, std::memory_order_relaxed);
    return true;
  }

  wide::GapListing listing_;
  Range range_;
  Frame frame_;
  std::atomic<u64> bar_;  // the least size that is wanted; a worker that sees an old value only keeps more gaps
  GapCounts counts_;
  SieveRun sieve_;
};

class GapWriter {
 public:
  GapWriter(Job& job, const wide::GapListing& listing, const Output& output)
      : listing_(listing),
        frame_(Frame::of({listing.start, listing.stop})),
        output_(output),
        encoder_(gap_rows(listing, output)),
        layout_(layout()) {
    if (listing.with_merit && listing.kind == Kind::histogram) reject("a histogram of gaps has no merits");
    plan_output(job, output, layout_);
    search_.emplace(job, listing);
  }

  void run() { listing_.kind == Kind::histogram ? write_histogram() : write_gaps(); }

 private:
  [[nodiscard]] Layout layout() const {
    constexpr std::array kKindNames{"records", "at least", "first", "histogram"};
    constexpr u64 kMaxSizes = 1000;  // no job meets a gap much above 2000
    const bool is_at_least = listing_.kind == Kind::at_least;
    const std::string job =
        formatted("gaps {} {} {}{}", frame_.describe({listing_.start, listing_.stop}),
                  kKindNames.at(static_cast<size_t>(listing_.kind)), is_at_least ? listing_.least : 1,
                  listing_.with_merit ? " with merit" : "");
    return encoder_.layout(
        job, is_at_least ? likely_gaps({listing_.start, listing_.stop}, listing_.least) : kMaxSizes,
        listing_.stop);
  }

  // The rows of records and of first gaps are far less than a compressed frame, so they are always seen again.
  void write_gaps() {
    NumberRows::RowVisitor recall;
    if (listing_.kind != Kind::at_least)
      recall = [&](auto row) { search_->recall(static_cast<u64>(row[0].value_or(0))); };
    RowStream rows(encoder_, output_, layout_, recall);
    if (const auto prime = rows.covered_before()) search_->resume_at(*prime);
    search_->run(
        [&](const wide::Gap& gap) {
          rows.add({gap.size, gap.prime, merit_of(listing_, gap)});
          rows.cover(frame_.offset(gap.prime + gap.size));
        },
        [&](u64 prime) { rows.reach(prime); });
    rows.finish();
  }

  void write_histogram() {
    RowStream rows(encoder_, output_, layout_);
    search_->run([](const wide::Gap& /*none*/) {}, [](u64 /*prime*/) {});
    search_->histogram().for_each([&](u64 size, u64 count) { rows.add_unless_kept({size, count}); });
    rows.finish();
  }

  const wide::GapListing& listing_;
  Frame frame_;
  const Output& output_;
  NumberRows encoder_;
  Layout layout_;
  std::optional<GapSearch> search_;
};

GapCounts search_gaps(const wide::GapListing& listing, FunctionRef<void(const wide::Gap&)> visit,
                      const Options& options) {
  Job job(options);
  GapSearch search(job, listing);
  search.run(visit, [](u64 /*prime*/) {});
  return search.histogram();
}

void visit_narrow_gaps(const wide::GapListing& listing, const GapVisitor& visit, const Options& options) {
  search_gaps(
      listing,
      [&](const wide::Gap& gap) {
        in_host_mode(visit)(Gap{static_cast<u64>(gap.prime), gap.size});
      },
      options);
}

}  // namespace

void wide::for_each_gap(const GapListing& listing, const std::function<void(const Gap&)>& visit,
                        const Options& options) {
  if (listing.kind == Kind::histogram) reject("a histogram has no gaps to visit; call gap_histogram");
  search_gaps(listing, in_host_mode(visit), options);
}

void for_each_gap(Whole start, Limit stop, Whole least, const GapVisitor& visit, const Options& options) {
  visit_narrow_gaps({start, stop, Kind::at_least, least}, visit, options);
}

void for_each_record_gap(Whole start, Limit stop, const GapVisitor& visit, const Options& options) {
  visit_narrow_gaps({start, stop, Kind::records}, visit, options);
}

void for_each_first_gap(Whole start, Limit stop, const GapVisitor& visit, const Options& options) {
  visit_narrow_gaps({start, stop, Kind::first_of_each_size}, visit, options);
}

std::map<u64, u64> wide::gap_histogram(WideWhole start, WideLimit stop, const Options& options) {
  std::map<u64, u64> histogram;
  const GapCounts counts = search_gaps(
      {start, stop, Kind::histogram}, [](const Gap& /*none*/) {}, options);
  counts.for_each([&](u64 size, u64 count) { histogram[size] = count; });
  return histogram;
}

std::map<u64, u64> gap_histogram(Whole start, Limit stop, const Options& options) {
  return wide::gap_histogram(start, stop, options);
}

Planned<void> wide::plan_write_gaps(const GapListing& listing, const Output& output, const Options& options) {
  return planned<void>(options, [=](Job& job) { return work_of<GapWriter>(job, listing, output); });
}

Planned<void> plan_write_gaps(const GapListing& listing, const Output& output, const Options& options) {
  return wide::plan_write_gaps({listing.start, listing.stop, listing.kind, listing.least, listing.with_merit},
                               output, options);
}

}  // namespace sievekit
