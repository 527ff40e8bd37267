// From the sieve to an Output: one file, or numbered files, of a range or of its first so many matches.
#include "prime_files/write.hpp"

#include "base/errors.hpp"
#include "base/text.hpp"
#include "io/output/journal.hpp"
#include "io/output/plan_output.hpp"
#include "io/output/safe_file.hpp"
#include "io/output/split.hpp"
#include "prime_files/compressed_size.hpp"
#include "prime_files/list_writer.hpp"
#include "prime_files/listing.hpp"
#include "prime_files/manifest.hpp"
#include "primes/parts.hpp"

namespace sievekit {
namespace detail::inline prime_files_layer {
namespace {

// Numbered files that are finished have no journal to tell their edition. Those of the first have no manifests,
// but neither has a copy of later ones. So this form is tried first, and the contents decide.
std::optional<Form> likely_earlier_form(const Output& output, Format format) {
  constexpr u64 kMaxLostFiles = 100;
  if (output.split == 0 || !output.resume || output.force || unfinished_job(output.path)) return std::nullopt;
  const Form earlier = in_first_edition(output, format);
  for (u64 number = 1; number <= kMaxLostFiles; ++number) {
    for (const u64 count : {number, kMaxNumberedFiles - 1}) {
      const std::string path = numbered_path(output.path, earlier.compression, number, count);
      if (status_of(path)) return status_of(manifest_path(path)) ? std::nullopt : std::optional(earlier);
    }
  }
  return std::nullopt;
}

wide::Listing bounded(const wide::Listing& listing, const Form& form) {
  const wide::Listing reached = within_reach(listing, is_binary(form.format) && form.format != Format::primes);
  return form.edition == Edition::first ? reached : with_narrow_stop(reached);
}

// A search cannot go on where its words, or JSON's numbers, were chosen for a lower stop.
u128 last_stop_of(const wide::Listing& listing, const Form& form) {
  const u128 reached = bounded(listing, form).stop;
  return is_binary(form.format) || reached < kMax64 ? reached : listing.stop;
}

// One call of write_primes. Its plan is that of one file that is written from its start.
class ListJob {
 public:
  ListJob(Job& job, const wide::Listing& listing, const Output& output, const Form& form)
      : job_(job),
        output_(output),
        form_(form),
        listing_(bounded(listing, form)),
        last_stop_(last_stop_of(listing, form)) {
    const Pattern& pattern = listing_.pattern;
    job.place(range_of(listing_));
    if (listing_.start <= listing_.stop)
      refuse_if_too_large(form_.format, largest_member(pattern, listing_.stop));
    if (is_split() && listing_.count && !is_every_prime(pattern))
      reject("the first so many matches cannot be split; give a stop instead");
    fits_format_ = form_.format != Format::raw32 || is_known_to_fit_u32(listing_);

    const ListEncoding encoding = encoding_from(output.first_index.value_or(1));
    plan_output(job, output, layout_of(listing_, encoding));
    Query query = encoding.query(job.frame().offsets(likely_range(listing_)));
    query.starts_small = output.path.empty() || listing_.count;
    sieve_.emplace(job, std::move(query));
  }

  void run() {
    if (!fits_format_) count_that_it_fits_u32(listing_, job_.options());
    const u128 whole_start = listing_.shard ? listing_.shard->whole_start : listing_.start;
    const bool has_rows = listing_.start <= listing_.stop;
    const u64 first_index =
        output_.first_index.value_or(1) + (has_rows ? rows_between(whole_start, listing_.start) : 0);
    // These two need their end before they begin.
    const bool needs_stop = is_split() || form_.format == Format::primes;
    const wide::Listing listing = needs_stop ? with_exact_stop(listing_, job_.options()) : listing_;
    if (is_split()) return write_parts(listing, first_index);
    const u64 rows = write_file(listing, output_, first_index);
    const bool is_own_file = !output_.path.empty() && !is_written_in_place(output_.path);
    if (listing.shard && is_own_file)
      write_manifest(output_.path, manifest_of(listing, {}, range_of(listing), rows));
  }

 private:
  [[nodiscard]] bool is_split() const { return output_.split != 0 && !output_.path.empty(); }

  [[nodiscard]] ListEncoding encoding_from(u64 first_index) const {
    const u128 bound =
        std::max(bound_on_members(listing_), output_.whole_range ? output_.whole_range->stop : 0);
    return {job_, form_, listing_.pattern, bound, first_index};
  }

  [[nodiscard]] Range offsets_of(const wide::Listing& listing) const {
    return job_.frame().offsets(range_of(listing));
  }

  // How many rows of a b-file lie from `first` up to, and without, `end`. No other format needs to know.
  [[nodiscard]] u64 rows_between(u128 first, u128 end) const {
    if (form_.format != Format::bfile || first >= end) return 0;
    return wide::count_matches(listing_.pattern, first, end - 1, job_.options());
  }

  [[nodiscard]] std::string name_of_job(const wide::Listing& listing) const {
    const std::string count = listing.count ? formatted(" first {}", *listing.count) : "";
    return formatted("list {}{}{}", job_.frame().describe(range_of(listing)), count,
                     describe_pattern(listing.pattern));
  }

  // That of a b-file whose first row has the index 1.
  [[nodiscard]] std::string job_numbered_from_one(const wide::Listing& listing) const {
    return layout_of(listing, encoding_from(1)).job;
  }

  [[nodiscard]] Layout layout_of(const wide::Listing& listing, const ListEncoding& encoding) const {
    const WideRange range = likely_range(listing);
    const u64 rows =
        std::min(listing.count.value_or(kMax64), likely_matches(range_of(listing), &listing.pattern));
    return encoding.layout(name_of_job(listing), job_.frame().offsets(range), rows,
                           largest_member(listing.pattern, range.last));
  }

  [[nodiscard]] Manifest manifest_of(const wide::Listing& listing, Manifest::Place file, WideRange range,
                                     u64 rows) const {
    const auto shard = listing.shard.value_or(BasicShard<u128>{listing.start, listing.stop, 1, 1});
    return {.whole = {shard.whole_start, shard.whole_stop},
            .pattern = std::string(trim(describe_pattern(listing.pattern))),
            .format = name_of(form_.format),
            .shard = {shard.index, shard.count},
            .file = file,
            .range = range,
            .count = rows};
  }

  // Returns the number of rows.
  u64 write_file(const wide::Listing& listing, const Output& output, u64 first_index) {
    const ListEncoding encoding = encoding_from(first_index);
    Layout layout = layout_of(listing, encoding);
    if (first_index != 1 && !output.first_index) layout.outdated_job = job_numbered_from_one(listing);
    ListWriter writer(job_, encoding, output, layout, offsets_of(listing), listing.count.value_or(kMax64));
    if (listing.count) {
      write_first_rows(listing, *listing.count, first_index, writer);
    } else {
      sieve_->aim_at(writer.rest());
      writer.write(*sieve_);
    }
    const u64 rows = writer.count();
    writer.finish();
    return rows;
  }

  // The journal has a summary only once the search has left its first frame: where it goes on.
  void write_first_rows(wide::Listing listing, u64 wanted, u64 first_index, ListWriter& writer) {
    const auto missing = [&] { return wanted - writer.count(); };
    const std::optional<SavedSummary> saved = writer.rows().take_summary();
    if (!saved) {
      search_in_steps(job_.frame(), writer.rest(), listing.pattern, missing, [&](Range step) {
        sieve_->aim_at(step);
        writer.write(*sieve_);
      });
      writer.rows().add_after_batches();
    }
    WideRange rest = beyond(listing, last_stop_);
    if (saved) rest.first = u128{saved->words.at(1)} << 64 | saved->words.at(0);
    if (missing() != 0 && !rest.empty())
      listing.stop =
          add_further_rows(rest, wanted - (saved ? saved->rows : writer.count()), first_index, writer.rows());
    if (missing() == 0) return;
    writer.abandon();
    refuse_too_few(writer.count(), listing);
  }

  // Matches are rare by now, so one thread can add them. Returns how far it came.
  u128 add_further_rows(WideRange rest, u64 missing, u64 first_index, RowWriter& writer) {
    const Pattern& pattern = listing_.pattern;
    const auto pause_before = [&](u128 next) {
      writer.pause(0, [&] { return Words{static_cast<u64>(next), static_cast<u64>(next >> 64)}; });
    };
    pause_before(rest.first);
    const auto add_rows = [&](std::span<const u64> members, u64 last_first) {
      const PrimeRows rows(job_.kernels(), writer.format(), pattern, job_.frame(), first_index);
      for (; !members.empty() && missing != 0; members = members.subspan(pattern.members()), --missing)
        writer.add_row([&](Bytes& bytes, u64 rows_before) {
          rows.append(bytes, members.first(pattern.members()), rows_before);
        });
      if (missing != 0) pause_before(job_.frame().number(last_first) + 1);
      return missing != 0;
    };
    const u128 reached = search_further(
        job_, rest, pattern, [&] { return missing; },
        [&](Range step) { visit_segments(job_, step, &pattern, add_rows); });
    writer.flush();
    return reached;
  }

  void write_parts(const wide::Listing& listing, u64 first_index) {
    const ListEncoding encoding = encoding_from(first_index);
    Layout whole = layout_of(listing, encoding);
    if (form_.format == Format::bfile && !output_.first_index) {
      whole.outdated_job = job_numbered_from_one(listing);  // its files each began at 1
      whole.job += " numbered on";
    }
    std::optional<u64> packed_bytes;  // of a few rows
    if (form_.compression != Compression::none && form_.edition != Edition::first && !encoding.has_blocks()) {
      packed_bytes = likely_compressed_bytes(encoding.rows(), listing.pattern, job_.frame(),
                                             offsets_of(listing), output_.split);
      whole.job += formatted(" at {}/{} bytes a row", *packed_bytes, kRowsInSizeUnit);
    }

    const auto part_of = [&](Range firsts) {
      return part_that_begins_in(job_.frame().numbers(firsts), listing);
    };
    const auto likely_bytes = [&](Range firsts) {
      const u64 rows = likely_matches(job_.frame().numbers(firsts), &listing.pattern);
      const u128 largest = largest_member(listing.pattern, part_of(firsts).stop);
      if (!packed_bytes) return encoding.layout({}, firsts, rows, largest).estimate;
      return saturating_add(saturating_mul(rows, *packed_bytes) / kRowsInSizeUnit, whole.header.size());
    };
    u128 counted_to = listing.start;
    u64 index = first_index;  // of the first row from `counted_to` on
    const auto write_part = [&](Range firsts, Output part, u64 number, u64 count) {
      if (part_of(firsts).start < counted_to) {  // a later file was checked first
        counted_to = listing.start;
        index = first_index;
      }
      index += rows_between(counted_to, part_of(firsts).start);
      counted_to = part_of(firsts).start;
      part.first_index = index;
      const u64 rows = write_file(part_of(firsts), part, index);
      if (form_.edition == Edition::first) return;
      write_manifest(part.path, manifest_of(listing, {number, count}, range_of(part_of(firsts)), rows));
    };

    write_numbered_files(output_, whole, offsets_of(listing), likely_bytes, write_part);
  }

  Job& job_;
  const Output& output_;
  Form form_;
  wide::Listing listing_;
  u128 last_stop_;           // a search for the first so many may go on up to here
  bool fits_format_ = true;  // if not, only counting can tell
  std::optional<SieveRun> sieve_;
};

}  // namespace

Work<void> plan_list(Job& job, const wide::Listing& listing, const Output& output) {
  const Form form = listing_form(output, listing.pattern);
  const std::optional<Form> earlier = likely_earlier_form(output, form.format);
  if (!earlier) return work_of<ListJob>(job, listing, output, form);
  return [&job, listing, &output, form, as_earlier = work_of<ListJob>(job, listing, output, *earlier)] {
    try {
      as_earlier();
    } catch (const Error& error) {
      const bool has_begun = unfinished_job(output.path).has_value();
      if (error.kind() != ErrorKind::io || has_begun) throw;
      ListJob(job, listing, output, form).run();
    }
  };
}

void write_list_as(const Form& form, const wide::Listing& listing, const Output& output,
                   const Options& options) {
  Job job(options);
  ListJob(job, listing, output, form).run();
}

}  // namespace detail::inline prime_files_layer

using namespace detail;

Planned<void> plan_write_primes(const Listing& listing, const Output& output, const Options& options) {
  return wide::plan_write_primes(listing_in<u128>(listing), output, options);
}

Planned<void> wide::plan_write_primes(const Listing& listing, const Output& output, const Options& options) {
  return planned<void>(options, [=](Job& job) { return plan_list(job, listing, output); });
}

void wide::write_primes(const Listing& listing, const Output& output, const Options& options) {
  Job job(options);
  plan_list(job, listing, output)();
}

void write_primes(const Listing& listing, const Output& output, const Options& options) {
  wide::write_primes(listing_in<u128>(listing), output, options);
}

}  // namespace sievekit
