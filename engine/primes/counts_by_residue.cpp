// The count of every residue class, from one pass of the sieve. Where it can, the blocked sieve keeps each of
// its planes within one class, and counts those. Otherwise the bits of its bitmaps are tallied, or at worst
// each match is divided by the modulus.
#include "base/errors.hpp"
#include "io/output/plan_output.hpp"
#include "io/rows/number_rows.hpp"
#include "primes/bit_tally.hpp"
#include "primes/classes.hpp"
#include "primes/sieve_run.hpp"
#include "sievekit/wide.hpp"

namespace sievekit {

using namespace detail;

namespace {

// Counts are indexed from the range's start, so a narrow range needs few, however large the modulus is.
u64 classes_in(Range range, u64 modulus) {
  if (modulus == 0) reject("the modulus must be at least 1");
  return std::min(modulus, range.size());
}

class CountsByResidue {
 public:
  CountsByResidue(Job& job, const Pattern& pattern, Range range, u64 modulus)
      : job_(job),
        members_(pattern.members()),
        start_(range.first),
        modulus_(modulus),
        classes_(classes_in(range, modulus)),
        start_class_(range.first % modulus),
        tally_bytes_(is_every_prime(pattern) ? BitTally::bytes(modulus, range) : 0),
        sieve_(job, {.range = range,
                     .use = Query::Use::count_by_class,
                     .pattern = &pattern,
                     .class_modulus = modulus,
                     .tallies_bits = tally_bytes_ != 0,
                     .memory = {bytes(), tally_bytes_ + (is_shared() ? 0 : bytes())}}) {}

  void run(const CountVisitor& visit) {
    const Charge charge(bytes());
    std::vector<std::atomic<u64>> totals(classes_);
    PerWorker<std::vector<u64>> own(sieve_.workers());
    PerWorker<BitTally> tallies(sieve_.workers());
    // Calls find(add), where add(index of a class, count) is this worker's.
    const auto with_adder = [&](unsigned worker, const auto& find) {
      if (is_shared())
        return find([&](u64 index, u64 count) { totals[index].fetch_add(count, std::memory_order_relaxed); });
      u64* const counts = own.get(worker, classes_).data();
      find([counts](u64 index, u64 count) { counts[index] += count; });
    };
    sieve_.for_each([&](const SieveTask& task) {
      with_adder(task.worker, [&](const auto& add) { count_in(task, tallies, add); });
    });
    std::vector<BitTally*> unread;
    tallies.each([&](BitTally& tally) { unread.push_back(&tally); });
    if (!unread.empty()) {
      execute(job_, {"", sieve_.workers(), {}, {{"read tallies", unread.size()}}}, [&](const Task& task) {
        with_adder(task.worker, [&](const auto& add) {
          unread[task.index]->flush([&](u64 member, u64 count) { add(index_of(member), count); });
        });
      });
    }
    own.each([&](const std::vector<u64>& counts) {
      for (size_t i = 0; i < counts.size(); ++i) totals[i] += counts[i];
    });

    const auto residue_at = [&](u64 index) {
      return static_cast<u64>(job_.frame().number(start_ + index) % modulus_);
    };
    const u64 index_of_zero = std::min(modulus_ - residue_at(0), classes_);
    for (u64 i = 0; i < classes_; ++i) {
      const u64 index = (index_of_zero + i) % classes_;
      if (totals[index] != 0) visit(residue_at(index), totals[index]);
    }
  }

 private:
  [[nodiscard]] bool is_shared() const { return classes_ > kMaxPrivateClasses; }
  [[nodiscard]] u64 bytes() const { return saturating_mul(classes_, sizeof(u64)); }

  // For the offsets that leave this remainder.
  [[nodiscard]] u64 index_of(u64 member) const {
    return member >= start_class_ ? member - start_class_ : member + (modulus_ - start_class_);
  }

  // Adds the matches of a task, except those that it leaves in the worker's tally.
  template <class Add>
  void count_in(const SieveTask& task, PerWorker<BitTally>& tallies, const Add& add) const {
    if (task.counts_classes) {
      task.sieve.count_classes(task, {}, [&](size_t /*piece*/, u64 member, u64 count) {
        if (count != 0) add(index_of(member % modulus_), count);
      });
    } else if (tally_bytes_ != 0) {
      BitTally& tally = tallies.get(task.worker, task.kernels, modulus_);
      tally.add(task.segment(), [&](u64 member, u64 count) { add(index_of(member), count); });
    } else {
      task.read([&](std::span<const u64> run) {
        for_each_class(run, members_, start_, modulus_, [&](u64 index, u64 /*n*/) { add(index, 1); });
      });
    }
  }

  Job& job_;
  size_t members_;
  u64 start_;
  u64 modulus_;
  u64 classes_;
  u64 start_class_;
  u64 tally_bytes_;  // 0 if there are no tallies
  SieveRun sieve_;
};

}  // namespace

void count_by_residue(const Pattern& pattern, Whole start, Limit stop, Whole modulus, const CountVisitor& visit,
                      const Options& options) {
  wide::count_by_residue(pattern, start, stop, modulus, visit, options);
}

void wide::count_by_residue(const Pattern& pattern, WideWhole start, WideLimit stop, Whole modulus,
                            const CountVisitor& visit, const Options& options) {
  Job job(options);
  CountsByResidue(job, pattern, job.place({start, stop}), modulus).run(in_host_mode(visit));
}

Planned<void> wide::plan_write_counts_by_residue(const Pattern& pattern, WideWhole start, WideLimit stop,
                                                 Whole modulus, const Output& output, const Options& options) {
  return planned<void>(options, [=](Job& job) {
    const Range range = job.place({start, stop});
    const NumberRows encoder(number_rows_format(output, "counts"), {{"residue"}, {"count"}});
    const std::string name = formatted("count {} {}{} by {}", start, stop, describe_pattern(pattern), modulus);
    const Layout layout =
        encoder.layout(name, std::min<u64>(modulus, likely_matches({start, stop}, &pattern)), modulus);
    plan_output(job, output, layout);
    return [&output, encoder, layout, counts = CountsByResidue(job, pattern, range, modulus)]() mutable {
      RowStream rows(encoder, output, layout);
      counts.run([&](u64 residue, u64 count) { rows.add_unless_kept({residue, count}); });
      rows.finish();
    };
  });
}

}  // namespace sievekit
