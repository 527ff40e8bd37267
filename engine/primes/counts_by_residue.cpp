// The count of every residue class, from one pass of the sieve. Where it can, the blocked sieve keeps each of
// its planes within one class, and counts those. Otherwise each match is divided by the modulus.
#include "base/errors.hpp"
#include "io/output/plan_output.hpp"
#include "io/rows/number_rows.hpp"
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
      : frame_(job.frame()),
        members_(pattern.members()),
        start_(range.first),
        modulus_(modulus),
        classes_(classes_in(range, modulus)),
        sieve_(job, {.range = range,
                     .use = Query::Use::count_by_class,
                     .pattern = &pattern,
                     .class_modulus = modulus,
                     .memory = {bytes(), is_shared() ? 0 : bytes()}}) {}

  void run(const CountVisitor& visit) {
    const Charge charge(bytes());
    std::vector<std::atomic<u64>> totals(classes_);
    PerWorker<std::vector<u64>> own(sieve_.workers());
    sieve_.for_each([&](const SieveTask& task) {
      if (is_shared())
        return for_each_count(
            task, [&](u64 index, u64 count) { totals[index].fetch_add(count, std::memory_order_relaxed); });
      u64* const counts = own.get(task.worker, classes_).data();
      for_each_count(task, [counts](u64 index, u64 count) { counts[index] += count; });
    });
    own.each([&](const std::vector<u64>& counts) {
      for (size_t i = 0; i < counts.size(); ++i) totals[i] += counts[i];
    });

    const auto residue_at = [&](u64 index) {
      return static_cast<u64>(frame_.number(start_ + index) % modulus_);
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

  // Calls visit(index of a class, count) until it has had all the matches.
  template <class Visit>
  void for_each_count(const SieveTask& task, const Visit& visit) const {
    if (task.counts_classes) {
      return task.sieve.count_classes(task, {}, [&](size_t /*piece*/, u64 member, u64 count) {
        if (count != 0) visit((member + modulus_ - start_ % modulus_) % modulus_, count);
      });
    }
    task.read([&](std::span<const u64> run) {
      for_each_class(run, members_, start_, modulus_, [&](u64 index, u64 /*n*/) { visit(index, 1); });
    });
  }

  Frame frame_;
  size_t members_;
  u64 start_;
  u64 modulus_;
  u64 classes_;
  SieveRun sieve_;
};

}  // namespace

void count_by_residue(const Pattern& pattern, u64 start, u64 stop, u64 modulus, const CountVisitor& visit,
                      const Options& options) {
  wide::count_by_residue(pattern, start, stop, modulus, visit, options);
}

void wide::count_by_residue(const Pattern& pattern, u128 start, u128 stop, u64 modulus,
                            const CountVisitor& visit, const Options& options) {
  Job job(options);
  CountsByResidue(job, pattern, job.place({start, stop}), modulus).run(visit);
}

Planned<void> wide::plan_write_counts_by_residue(const Pattern& pattern, u128 start, u128 stop, u64 modulus,
                                                 const Output& output, const Options& options) {
  return planned<void>(options, [=](Job& job) {
    const Range range = job.place({start, stop});
    const NumberRows encoder(number_rows_format(output, "counts"), {{"residue"}, {"count"}});
    const std::string name = formatted("count {} {}{} by {}", start, stop, describe_pattern(pattern), modulus);
    const Layout layout =
        encoder.layout(name, std::min(modulus, likely_matches({start, stop}, &pattern)), modulus);
    plan_output(job, output, layout);
    return [&output, encoder, layout, counts = CountsByResidue(job, pattern, range, modulus)]() mutable {
      RowStream rows(encoder, output, layout);
      counts.run([&](u64 residue, u64 count) { rows.add_unless_kept({residue, count}); });
      rows.finish();
    };
  });
}

}  // namespace sievekit
