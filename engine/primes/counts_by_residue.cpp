// The calls that count every residue class, and the rows that they write.
#include "base/estimates.hpp"
#include "chunks/checkpoint.hpp"
#include "chunks/late_output.hpp"
#include "io/output/plan_output.hpp"
#include "io/rows/row_writer.hpp"
#include "primes/class_counts.hpp"
#include "primes/folds.hpp"
#include "primes/parts.hpp"
#include "primes/passes.hpp"
#include "primes/sieve_run.hpp"

namespace sievekit {

using namespace detail;

namespace {

Work<ClassCounts> plan_listing(Job& job, const wide::Listing& listing, u64 modulus) {
  return plan_class_counts(job, {listing.pattern, job.place(range_of(listing)), modulus});
}

Planned<ClassCounts> planned_counts(const wide::Listing& listing, u64 modulus, const Options& options) {
  return planned<ClassCounts>(options, [=](Job& job) { return plan_listing(job, listing, modulus); });
}

Fold<ClassCounts> fold_of_class_counts(const wide::Listing& listing, u64 modulus) {
  const WideRange range = range_of(listing);
  const Frame frame = Frame::of(range);
  const Classes classes(frame, frame.offsets(range), modulus);
  const auto plan_chunk = [=](Range chunk, const Options& options) {
    return planned_counts(part_that_begins_in(frame.numbers(chunk), listing), modulus, options);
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
  plan_listing(job, listing, modulus)().for_each(in_host_mode(visit));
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
    return [rows, count = plan_listing(job, listing, modulus)] { rows.write(count); };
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
