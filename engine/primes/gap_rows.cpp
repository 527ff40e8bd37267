// Writing gaps: GAP PRIME with perhaps a merit, or GAP COUNT.
#include "base/errors.hpp"
#include "base/estimates.hpp"
#include "chunks/checkpoint.hpp"
#include "chunks/late_output.hpp"
#include "io/output/plan_output.hpp"
#include "io/rows/row_writer.hpp"
#include "primes/folds.hpp"
#include "primes/gap_search.hpp"
#include "primes/parts.hpp"

namespace sievekit {

using namespace detail;

namespace {

class GapRows {
 public:
  GapRows(const wide::GapListing& listing, Output output)
      : listing_(listing),
        frame_(Frame::of({listing.start, listing.stop})),
        output_(std::move(output)),
        format_(choose_format()),
        layout_(choose_layout()) {}

  [[nodiscard]] const Output& output() const { return output_; }
  [[nodiscard]] const Layout& layout() const { return layout_; }
  [[nodiscard]] RowWriter open() const { return {format_, output_, layout_}; }

  void add(RowWriter& writer, const Gap& gap) const {
    const u128 prime = frame_.number(gap.prime);
    writer.add({gap.size, prime, listing_.with_merit ? merit_in_ten_thousandths(prime, gap.size) : 0});
  }

  void finish(RowWriter& writer, const GapSummary& whole) const {
    if (listing_.kind == GapKind::histogram)
      whole.for_each_size([&](u64 size, u64 count) { writer.add({size, count}); });
    writer.finish();
  }

 private:
  static u64 merit_in_ten_thousandths(u128 prime, u64 size) {
    return static_cast<u64>(std::llrint(real(10'000 * size) / std::log(static_cast<double>(prime))));
  }

  [[nodiscard]] RowFormat choose_format() const {
    const Form form = choose_form(output_, {Format::csv, Format::tsv, Format::npy}, "gaps");
    const WideRange whole = whole_range(output_, {listing_.start, listing_.stop});
    refuse_if_too_large(form.format, whole.last);
    const bool is_histogram = listing_.kind == GapKind::histogram;
    if (listing_.with_merit && is_histogram) reject("a histogram of gaps has no merits");
    if (listing_.with_merit && form.format == Format::npy)
      reject("a .npy array of gaps holds integers, so it has no merits; choose csv");
    std::vector<RowColumn> columns{{.name = "gap", .largest = kMax32, .type = WordType::of<u32>()}};
    columns.push_back(is_histogram ? RowColumn{"count", max_primes(whole)} : RowColumn{"prime", whole.last});
    if (listing_.with_merit) columns.push_back({.name = "merit", .kind = RowColumn::Kind::four_decimals});
    return {form, columns};
  }

  [[nodiscard]] Layout choose_layout() const {
    constexpr std::array kKindNames{"records", "at least", "first", "histogram"};
    constexpr u64 kMaxSizes = 1000;   // no job meets a gap much above 2000
    constexpr u64 kLikelyDigits = 3;  // of a size
    constexpr u64 kMeritDigits = 6;
    const WideRange range{listing_.start, listing_.stop};
    const bool is_at_least = listing_.kind == GapKind::at_least;
    const std::string name =
        formatted("gaps {} {} {}{}", frame_.describe(range), kKindNames.at(static_cast<size_t>(listing_.kind)),
                  is_at_least ? listing_.least : 1, listing_.with_merit ? " with merit" : "");
    const u64 rows = is_at_least ? likely_gaps(range, listing_.least) : kMaxSizes;
    return format_.layout(name, rows,
                          kLikelyDigits + digits_in(range.last) + (listing_.with_merit ? kMeritDigits : 0));
  }

  wide::GapListing listing_;
  Frame frame_;
  Output output_;
  RowFormat format_;
  Layout layout_;
};

void write_searched_gaps(const GapRows& rows, GapSearch& search) {
  RowWriter writer = rows.open();
  if (const auto saved = writer.take_summary()) search.resume(saved->covered, saved->words);
  const GapSummary& summary = search.summary();
  search.run([&](const Gap& gap) { rows.add(writer, gap); },
             [&] { writer.pause(summary.last_prime(), [&] { return summary.save(); }); });
  rows.finish(writer, summary);
}

}  // namespace

Fold<void> detail::fold_of_gaps(const wide::GapListing& listing, const Output& output) {
  const GapRows rows(listing, late_output(output));
  const auto merge = [listing, rows](const Ledger& ledger, const Options& options) {
    RowWriter writer = rows.open();
    rows.finish(writer, merge_gaps(listing, ledger, options, [&](const Gap& gap) { rows.add(writer, gap); }));
  };
  const auto check = [rows](const std::string& journal) {
    try_late_output(rows.output(), rows.layout(), journal);
  };
  return {chunks_of_gaps(listing), merge, check};
}

Planned<void> wide::plan_write_gaps(const GapListing& listing, const Output& output, const Options& options) {
  if (!options.checkpoint.empty()) return plan_with_checkpoint(fold_of_gaps(listing, output), options);
  return planned<void>(options, [=](Job& job) {
    const GapRows rows(listing, output);
    plan_output(job, output, rows.layout());
    return [rows, search = std::make_shared<GapSearch>(job, listing)] { write_searched_gaps(rows, *search); };
  });
}

Planned<void> plan_write_gaps(const GapListing& listing, const Output& output, const Options& options) {
  return wide::plan_write_gaps(listing_in<u128>(listing), output, options);
}

void wide::write_gaps(const GapListing& listing, const Output& output, const Options& options) {
  wide::plan_write_gaps(listing, output, options).run();
}

void write_gaps(const GapListing& listing, const Output& output, const Options& options) {
  wide::write_gaps(listing_in<u128>(listing), output, options);
}

}  // namespace sievekit
