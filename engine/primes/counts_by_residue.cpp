// The count of every residue class, from one pass of the sieve.
#include "base/estimates.hpp"
#include "chunks/checkpoint.hpp"
#include "chunks/late_output.hpp"
#include "io/output/plan_output.hpp"
#include "io/rows/row_writer.hpp"
#include "primes/class_counter.hpp"
#include "primes/folds.hpp"
#include "primes/parts.hpp"
#include "primes/passes.hpp"

namespace sievekit {

using namespace detail;

namespace {

using ClassVisitorOfCounts = FunctionRef<void(u64 residue, u64 count)>;

// The summary: a count for each class. As words, it is a residue and a count for each class that has matches.
class ClassCounts {
 public:
  explicit ClassCounts(const Classes& classes) : classes_(classes), counts_(classes.count()) {}

  static u64 bytes(const Classes& classes) { return saturating_mul(classes.count(), sizeof(u64)); }

  std::span<u64> by_index() { return counts_; }

  void merge(const ClassCounts& other) {
    for (size_t index = 0; index < counts_.size(); ++index) counts_[index] += other.counts_[index];
  }

  void merge(std::span<const u64> words) {
    for (size_t i = 0; i + 1 < words.size(); i += 2) {
      const u64 index = classes_.index_of_residue(words[i]);
      if (index >= counts_.size()) fail(ErrorKind::bad_data, "the journal holds a damaged count");
      counts_[index] += words[i + 1];
    }
  }

  // Visits the classes that have matches, in the order of their residues.
  void for_each(ClassVisitorOfCounts visit) const {
    const u64 least_residue_at = std::min<u64>(classes_.index_of_residue(0), counts_.size());
    const auto visit_from = [&](u64 begin, u64 end) {
      for (u64 index = begin; index < end; ++index) {
        if (counts_[index] != 0) visit(classes_.residue_at(index), counts_[index]);
      }
    };
    visit_from(least_residue_at, counts_.size());
    visit_from(0, least_residue_at);
  }

 private:
  Classes classes_;
  Array<u64> counts_;
};

class CountsByResidue {
 public:
  CountsByResidue(Job& job, const Pattern& pattern, WideRange range, u64 modulus)
      : job_(job), question_{pattern, classes_in(job, range, modulus)}, sieve_(job, query()) {}

  ClassCounts run() {
    ClassCounts whole(question_.classes);
    PerWorker<ClassCounts> parts(sieve_.workers());
    PerWorker<ClassCounter> counters(sieve_.workers());

    // Calls find(add), where `add` takes a ClassShare on this worker.
    const auto with_adder = [&](unsigned worker, const auto& find) {
      if (is_shared()) {
        return find([counts = whole.by_index().data()](const ClassShare& share) {
          std::atomic_ref(counts[share.index]).fetch_add(share.count, std::memory_order_relaxed);
        });
      }
      u64* const counts = parts.get(worker, question_.classes).by_index().data();
      find([counts](const ClassShare& share) { counts[share.index] += share.count; });
    };
    sieve_.for_each([&](const SieveTask& task) {
      with_adder(task.worker, [&](const auto& add) { counters.get(task.worker, question_).count(task, add); });
    });
    const u64 tallies = question_.tally_bytes() != 0 ? sieve_.workers() : 0;
    execute_part(job_, sieve_.workers(), {"read tallies", tallies}, [&](const Task& task) {
      ClassCounter& counter = counters.get(static_cast<unsigned>(task.index), question_);
      with_adder(task.worker, [&](const auto& add) { counter.flush(add); });
    });
    parts.each([&](const ClassCounts& part) { whole.merge(part); });
    return whole;
  }

 private:
  static Classes classes_in(Job& job, WideRange range, u64 modulus) {
    const Range offsets = job.place(range);
    return {job.frame(), offsets, modulus};
  }

  [[nodiscard]] bool is_shared() const { return question_.classes.count() > kMaxPrivateClasses; }

  [[nodiscard]] Query query() const {
    const u64 bytes = ClassCounts::bytes(question_.classes);
    Query query = question_.query();
    query.memory = query.memory + Footprint{.shared = bytes, .per_worker = is_shared() ? 0 : bytes};
    return query;
  }

  Job& job_;
  ClassQuestion question_;
  SieveRun sieve_;
};

Planned<ClassCounts> plan_class_counts(const wide::Listing& listing, u64 modulus, const Options& options) {
  return planned<ClassCounts>(options, [=](Job& job) {
    return work_of<CountsByResidue>(job, listing.pattern, range_of(listing), modulus);
  });
}

Fold<ClassCounts> fold_of_class_counts(const wide::Listing& listing, u64 modulus) {
  const WideRange range = range_of(listing);
  const Frame frame = Frame::of(range);
  const Classes classes(frame, frame.offsets(range), modulus);
  const auto plan_chunk = [=](Range chunk, const Options& options) {
    return plan_class_counts(part_that_begins_in(frame.numbers(chunk), listing), modulus, options);
  };
  const auto plan = [=](Range chunk, const Options& options) {
    Job(options).allowance().require(Footprint{ClassCounts::bytes(classes)}.total(1), "merging these counts");
    return plan_chunk(chunk, options).plan();
  };
  const auto summarise = [=](Range chunk, const Options& options, WordsVisitor keep) {
    plan_chunk(chunk, options).run().for_each([&](u64 residue, u64 count) {
      keep(std::array{residue, count});
    });
  };
  const auto merge = [classes](const Ledger& ledger, const Options& /*options*/) {
    ClassCounts whole(classes);
    ledger.read([&](std::span<const u64> words) { whole.merge(words); });
    return whole;
  };
  const std::string name =
      formatted("count{} by {} {}", describe_pattern(listing.pattern), modulus, frame.describe(range));
  return {{name, classes.range(), chunk_widths(range), plan, summarise}, merge};
}

class ClassRows {
 public:
  ClassRows(const wide::Listing& listing, u64 modulus, const Output& output)
      : output_(output), format_(format_for(listing, modulus, output)) {
    constexpr u64 kLikelyCountDigits = 3;  // where there are many rows
    const std::string name = formatted("count {} {}{} by {}", listing.start, listing.stop,
                                       describe_pattern(listing.pattern), modulus);
    const u64 rows = std::min<u64>(modulus, likely_matches(range_of(listing), &listing.pattern));
    layout_ = format_.layout(name, rows, digits_in(modulus) + kLikelyCountDigits);
  }

  [[nodiscard]] const Output& output() const { return output_; }
  [[nodiscard]] const Layout& layout() const { return layout_; }

  // The output is opened first, so that it is refused before the work.
  void write(FunctionRef<ClassCounts()> count) const {
    RowWriter writer(format_, output_, layout_);
    count().for_each([&](u64 residue, u64 matches) { writer.add({residue, matches}); });
    writer.finish();
  }

 private:
  static RowFormat format_for(const wide::Listing& listing, u64 modulus, const Output& output) {
    const WideRange whole = whole_range(output, range_of(listing));
    const u128 largest_residue = std::min<u128>(saturating_sub(modulus, 1), whole.last);
    return {choose_form(output, {Format::csv, Format::tsv, Format::npy}, "counts"),
            {{"residue", largest_residue}, {"count", max_primes(whole)}}};
  }

  Output output_;
  RowFormat format_;
  Layout layout_;
};

}  // namespace

void detail::visit_counts_by_residue(Job& job, const wide::Listing& listing, u64 modulus,
                                     const CountVisitor& visit) {
  CountsByResidue(job, listing.pattern, range_of(listing), modulus).run().for_each(in_host_mode(visit));
}

Fold<void> detail::fold_of_counts_by_residue(const wide::Listing& listing, u64 modulus, const Output& output) {
  const Fold<ClassCounts> counts = fold_of_class_counts(listing, modulus);
  const ClassRows rows(listing, modulus, late_output(output));
  const auto merge = [counts, rows](const Ledger& ledger, const Options& options) {
    rows.write([&] { return counts.merge(ledger, options); });
  };
  const auto check = [rows](const std::string& journal) {
    try_late_output(rows.output(), rows.layout(), journal);
  };
  return {counts.chunks, merge, check};
}

void wide::count_by_residue(const Pattern& pattern, WideWhole start, WideLimit stop, Whole modulus,
                            const CountVisitor& visit, const Options& options) {
  const Listing listing{start, stop, pattern};
  if (!options.checkpoint.empty())
    return plan_with_checkpoint(fold_of_class_counts(listing, modulus), options).run().for_each(visit);
  Job job(options);
  visit_counts_by_residue(job, listing, modulus, visit);
}

void count_by_residue(const Pattern& pattern, Whole start, Limit stop, Whole modulus, const CountVisitor& visit,
                      const Options& options) {
  wide::count_by_residue(pattern, start, stop, modulus, visit, options);
}

Planned<void> wide::plan_write_counts_by_residue(const Pattern& pattern, WideWhole start, WideLimit stop,
                                                 Whole modulus, const Output& output, const Options& options) {
  const Listing listing{start, stop, pattern};
  if (!options.checkpoint.empty())
    return plan_with_checkpoint(fold_of_counts_by_residue(listing, modulus, output), options);
  return planned<void>(options, [=](Job& job) {
    const ClassRows rows(listing, modulus, output);
    plan_output(job, output, rows.layout());
    return [rows, count = work_of<CountsByResidue>(job, listing.pattern, range_of(listing), modulus)] {
      rows.write(count);
    };
  });
}

Planned<void> plan_write_counts_by_residue(const Pattern& pattern, Whole start, Limit stop, Whole modulus,
                                           const Output& output, const Options& options) {
  return wide::plan_write_counts_by_residue(pattern, start, stop, modulus, output, options);
}

void wide::write_counts_by_residue(const Pattern& pattern, WideWhole start, WideLimit stop, Whole modulus,
                                   const Output& output, const Options& options) {
  wide::plan_write_counts_by_residue(pattern, start, stop, modulus, output, options).run();
}

void write_counts_by_residue(const Pattern& pattern, Whole start, Limit stop, Whole modulus,
                             const Output& output, const Options& options) {
  wide::write_counts_by_residue(pattern, start, stop, modulus, output, options);
}

}  // namespace sievekit
