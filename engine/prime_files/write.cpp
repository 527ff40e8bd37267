#include "prime_files/write.hpp"

#include "base/errors.hpp"
#include "base/text.hpp"
#include "io/output/plan_output.hpp"
#include "io/output/split.hpp"
#include "prime_files/listing.hpp"
#include "prime_files/manifest.hpp"

namespace sievekit {
namespace detail {

Query rows_query(Frame frame, Range range, const Pattern& pattern, const PrimeRows& encoder) {
  const auto bytes = [&pattern, encoder, frame](Range offsets) {
    const WideRange part = frame.numbers(offsets);
    const u64 held_bytes = encoder.numbered() ? sizeof(u64) : 0;  // a b-file's primes wait for their indices
    return saturating_mul(likely_matches(part, &pattern),
                          encoder.row_bytes(largest_member(pattern, part.last)) + held_bytes);
  };
  return {.range = range, .pattern = &pattern, .result_bytes = bytes};
}

// Beside its blocks, each result buffer keeps the two fragments at the ends of its segment.
Query blocks_query(Frame frame, Range range) {
  return {.range = range,
          .memory = {.per_slot = 2 * blocks::kBitmapBytes},
          .result_bytes = [frame](Range part) { return blocks::likely_max_bytes(frame, part); }};
}

void write_rows(SieveRun& sieve, const PrimeRows& encoder, Sink& sink, u64 max_rows) {
  RowWriter writer(encoder, sink, max_rows);
  const auto encode = [&](const SieveTask& task, RowWriter::Encoded& slot) {
    writer.encode(
        task.number, [&](NumbersVisitor visit) { task.read(visit); }, slot);
  };
  const auto reserve = [&](RowWriter::Encoded& slot) { return writer.reserve(slot); };
  sieve.in_order<RowWriter::Encoded>(encode, reserve, sink.writes_later());
}

void write_blocks(SieveRun& sieve, BlockWriter& writer) {
  const auto encode = [&](const SieveTask& task, BlockWriter::Encoded& slot) {
    writer.encode(task.segment(), slot);
  };
  const auto reserve = [&](BlockWriter::Encoded& slot) { return writer.reserve(slot); };
  sieve.in_order<BlockWriter::Encoded>(encode, reserve, writer.writes_later());
}

namespace {

// One call of write_primes. Its plan is that of one file that is written from its start.
class ListJob {
 public:
  ListJob(Job& job, const wide::Listing& listing, const Output& output)
      : job_(job),
        output_(output),
        format_(listing_format(output, listing.pattern)),
        listing_(within_reach(listing, format_)) {
    const Pattern& pattern = listing_.pattern;
    job.place(range_of(listing_));
    if (listing_.start <= listing_.stop) refuse_if_too_large(format_, largest_member(pattern, listing_.stop));
    if (is_split() && listing_.count && !is_every_prime(pattern))
      reject("the first so many matches cannot be split; give a stop instead");
    fits_format_ = format_ != Format::raw32 || is_known_to_fit_u32(listing_);

    const PrimeRows encoder = encoder_from(output.first_index.value_or(1));
    const Range range = job.frame().offsets(likely_range(listing_));
    plan_output(job, output, layout_of(listing_, encoder));
    Query query = format_ == Format::primes ? blocks_query(job.frame(), range)
                                            : rows_query(job.frame(), range, pattern, encoder);
    query.starts_small = output.path.empty();
    sieve_.emplace(job, std::move(query));
  }

  void run() {
    if (!fits_format_) count_that_it_fits_u32(listing_, job_.options());
    const u128 whole_start = listing_.shard ? listing_.shard->whole_start : listing_.start;
    const bool has_rows = listing_.start <= listing_.stop;
    const u64 first_index =
        output_.first_index.value_or(1) + (has_rows ? rows_between(whole_start, listing_.start) : 0);
    // These two need their end before they begin.
    const bool needs_stop = is_split() || format_ == Format::primes;
    const wide::Listing listing = needs_stop ? with_exact_stop(listing_, job_.options()) : listing_;
    if (is_split()) return write_parts(listing, first_index);
    const u64 rows = write_file(listing, output_, first_index);
    const bool is_own_file = !output_.path.empty() && !is_written_in_place(output_.path);
    if (listing.shard && is_own_file)
      write_manifest(output_.path, manifest_of(listing, {}, range_of(listing), rows));
  }

 private:
  [[nodiscard]] bool is_split() const { return output_.split != 0 && !output_.path.empty(); }

  [[nodiscard]] PrimeRows encoder_from(u64 first_index) const {
    return {job_.kernels(), format_, listing_.pattern, job_.frame(), first_index};
  }

  [[nodiscard]] Range offsets_of(const wide::Listing& listing) const {
    return job_.frame().offsets(range_of(listing));
  }

  // How many rows of a b-file lie from `first` up to, and without, `end`. No other format needs to know.
  [[nodiscard]] u64 rows_between(u128 first, u128 end) const {
    if (format_ != Format::bfile || first >= end) return 0;
    return wide::plan_count_matches(listing_.pattern, first, end - 1, job_.options()).run();
  }

  [[nodiscard]] std::string name_of_job(const wide::Listing& listing) const {
    const std::string count = listing.count ? formatted(" first {}", *listing.count) : "";
    return formatted("list {}{}{} as {}", job_.frame().describe(range_of(listing)), count,
                     describe_pattern(listing.pattern), journal_name_of(format_));
  }

  [[nodiscard]] Layout layout_of(const wide::Listing& listing, const PrimeRows& encoder) const {
    const WideRange range = likely_range(listing);
    if (format_ == Format::primes)
      return BlockWriter::layout(job_.frame(), job_.frame().offsets(range), name_of_job(listing));
    const u64 rows =
        std::min(listing.count.value_or(kMax64), likely_matches(range_of(listing), &listing.pattern));
    return encoder.layout(name_of_job(listing), rows, largest_member(listing.pattern, range.last));
  }

  [[nodiscard]] Manifest manifest_of(const wide::Listing& listing, Manifest::Place file, WideRange range,
                                     u64 rows) const {
    const auto shard = listing.shard.value_or(BasicShard<u128>{listing.start, listing.stop, 1, 1});
    return {.whole = {shard.whole_start, shard.whole_stop},
            .pattern = std::string(trim(describe_pattern(listing.pattern))),
            .format = name_of(format_),
            .shard = {shard.index, shard.count},
            .file = file,
            .range = range,
            .count = rows};
  }

  // Returns the number of rows.
  u64 write_file(const wide::Listing& listing, const Output& output, u64 first_index) {
    const PrimeRows encoder = encoder_from(first_index);
    Layout layout = layout_of(listing, encoder);
    if (first_index != 1 && !output.first_index)
      layout.outdated_job = name_of_job(listing);  // a shard that began at 1
    std::unique_ptr<Sink> sink = Sink::open(output, layout);
    if (format_ == Format::primes) {
      BlockWriter writer(job_.kernels(), std::move(sink), job_.frame(), offsets_of(listing));
      sieve_->aim_at(writer.rest());
      write_blocks(*sieve_, writer);
      writer.finish();
      return writer.primes();
    }
    if (listing.count) {
      write_first_rows(listing, *listing.count, encoder, *sink);
    } else {
      sieve_->aim_at(sink->rest(offsets_of(listing)));
      write_rows(*sieve_, encoder, *sink, kMax64);
    }
    const u64 rows = sink->at().rows;
    sink->finish(encoder.late_header(rows));
    return rows;
  }

  // Each step goes as far as should be enough, and at least twice as far as the last.
  void write_first_rows(const wide::Listing& listing, u64 wanted, const PrimeRows& encoder, Sink& sink) {
    const u64 span = listing.pattern.span();
    u64 width = 0;
    for (Range rest = sink.rest(offsets_of(listing)); !rest.empty() && sink.at().rows < wanted;) {
      const u64 likely_width = job_.frame().offset(likely_end(job_.frame().numbers(rest), listing.pattern,
                                                              wanted - sink.at().rows)) -
                               rest.first;
      width = std::max(saturating_mul(width, 2), likely_width);
      const Range step = rest.up_to(saturating_add(saturating_add(rest.first, width), span));
      sieve_->aim_at(step);
      write_rows(*sieve_, encoder, sink, wanted);
      if (step.last == rest.last) break;
      rest = rest.above(step.last - span);  // a match that began later would not have ended in the step
    }
    if (sink.at().rows == wanted) return;
    sink.abandon();
    refuse_too_few(sink.at().rows, listing);
  }

  void write_parts(const wide::Listing& listing, u64 first_index) {
    const PrimeRows encoder = encoder_from(first_index);
    const auto part_of = [&](Range firsts) {
      const WideRange numbers = job_.frame().numbers(firsts);
      const u128 stop = std::min(listing.stop, wide_saturating_add(numbers.last, listing.pattern.span()));
      return wide::Listing{numbers.first, stop, listing.pattern};
    };
    const auto likely_bytes = [&](Range firsts) {
      if (format_ == Format::primes) return blocks::likely_max_bytes(job_.frame(), firsts);
      const u128 largest = largest_member(listing.pattern, part_of(firsts).stop);
      return encoder.layout({}, likely_matches(job_.frame().numbers(firsts), &listing.pattern), largest)
          .estimate;
    };
    u128 counted_to = listing.start;
    u64 index = first_index;  // of the first row from `counted_to` on
    const auto write_part = [&](Range firsts, Output part, u64 number, u64 count) {
      index += rows_between(counted_to, part_of(firsts).start);
      counted_to = part_of(firsts).start;
      part.first_index = index;
      const u64 rows = write_file(part_of(firsts), part, index);
      write_manifest(part.path, manifest_of(listing, {number, count}, range_of(part_of(firsts)), rows));
    };

    Layout whole = encoder.layout(name_of_job(listing), 0, 0);
    if (format_ == Format::bfile && !output_.first_index) {
      whole.outdated_job = name_of_job(listing);  // its files each began at 1
      whole.job += " numbered on";
    }
    write_numbered_files(output_, whole, offsets_of(listing), likely_bytes, write_part);
  }

  Job& job_;
  const Output& output_;
  Format format_;
  wide::Listing listing_;
  bool fits_format_ = true;  // if not, only counting can tell
  std::optional<SieveRun> sieve_;
};

}  // namespace
}  // namespace detail

using namespace detail;

Planned<void> plan_write_primes(const Listing& listing, const Output& output, const Options& options) {
  return wide::plan_write_primes(listing_in<u128>(listing), output, options);
}

Planned<void> wide::plan_write_primes(const Listing& listing, const Output& output, const Options& options) {
  return planned<void>(options, [=](Job& job) { return work_of<ListJob>(job, listing, output); });
}

// The output is not copied, since its writer may have a state that the caller reads afterwards.
void write_primes(const Listing& listing, const Output& output, const Options& options) {
  Job job(options);
  ListJob(job, listing_in<u128>(listing), output).run();
}

}  // namespace sievekit
