#include "prime_files/write.hpp"

#include "base/errors.hpp"
#include "base/estimates.hpp"
#include "io/output/split.hpp"
#include "prime_files/blocks/block_writer.hpp"
#include "prime_files/row_writer.hpp"
#include "primes/sieve_run.hpp"
#include "sieve/eratosthenes/planes.hpp"

namespace sievekit {
namespace detail {
namespace {

std::string describe(const Listing& listing, Format format) {
  std::string job = formatted("list {} {}", listing.start, listing.stop);
  if (listing.count) job += formatted(" first {}", *listing.count);
  return formatted("{}{} as {}", job, describe_pattern(listing.pattern), journal_name_of(format));
}

// Where the first `count` matches of a range will probably have been found, give or take a tenth for patterns.
u64 likely_end(Range range, const Pattern& pattern, u64 count) {
  if (is_every_prime(pattern)) {
    const u64 margin = saturating_cast(4 * std::sqrt(real(count))) + 64;
    return range
        .up_to(saturating_add(range.first, expected_width(range.first, saturating_add(count, margin), true)))
        .last;
  }
  u64 width = 1024;
  while (width < range.size() &&
         likely_matches(Range::starting(range.first, width), &pattern) < saturating_add(count, 32)) {
    width = saturating_add(width, width / 8);
  }
  return range.up_to(saturating_add(range.first, width)).last;
}

[[noreturn]] void too_few(u64 found, const Listing& listing) {
  fail(ErrorKind::not_found, "there {} only {} from {} {}, not {}", found == 1 ? "is" : "are", found,
       listing.start, listing.stop == kMax64 ? "to 2^64-1" : formatted("to {}", listing.stop),
       listing.count.value_or(0));
}

// The same listing, with the stop at which its count is reached.
Listing with_exact_stop(const Job& job, const Listing& listing, const Options& options) {
  if (!listing.count) return listing;
  if (!is_every_prime(listing.pattern))
    reject("the first so many matches cannot be split; give a stop instead");
  if (*listing.count == 0) return {1, 0};
  if (job.tuning().dry_run)
    return {listing.start, likely_end({listing.start, listing.stop}, listing.pattern, *listing.count)};
  const u64 stop = nth_prime_after(*listing.count, saturating_sub(listing.start, 1), options);
  if (stop > listing.stop) too_few(sievekit::count_primes(listing.start, listing.stop, options), listing);
  return {listing.start, stop};
}

void write_blocks(Job& job, const Listing& listing, const Output& output) {
  const Range range{listing.start, listing.stop};
  BlockWriter writer(job.kernels(),
                     open_output(job, output, BlockWriter::layout(range, describe(listing, Format::primes))),
                     range);
  sieve_blocks(job, writer.rest(), writer);
  writer.finish();
}

// The index that a b-file gives the listing's first row.
u64 first_index_of(Job& job, const Listing& listing, Format format, const Output& output) {
  const u64 whole_start = listing.whole_start.value_or(listing.start);
  const bool has_rows_before = format == Format::bfile && whole_start < listing.start && !job.tuning().dry_run;
  const u64 rows_before =
      has_rows_before ? count_matches(job, {whole_start, listing.start - 1}, &listing.pattern) : 0;
  return output.first_index.value_or(1) + rows_before;
}

void write_listing_rows(Job& job, const Listing& listing, Format format, const Output& output) {
  const Pattern& pattern = listing.pattern;
  const u64 first_index = first_index_of(job, listing, format, output);
  const PrimeRows encoder(job.kernels(), format, pattern.members(), first_index);
  const Range range{listing.start, listing.stop};
  const u64 wanted = listing.count.value_or(kMax64);
  const u64 largest = listing.count && !range.empty() ? likely_end(range, pattern, wanted) : range.last;
  Layout layout = encoder.layout(describe(listing, format), std::min(wanted, likely_matches(range, &pattern)),
                                 largest_member(pattern, largest));
  if (first_index != 1 && !output.first_index)
    layout.outdated_job = describe(listing, format);  // a shard from 1
  const auto sink = open_output(job, output, layout);

  // With a count to reach, each step goes as far as should be enough, and at least twice as far as the last.
  const u64 span = pattern.span();
  u64 width = 0;
  for (Range rest = sink->rest(range); !rest.empty() && sink->at().rows < wanted;) {
    Range step = rest;
    if (listing.count) {
      width =
          std::max(saturating_mul(width, 2), likely_end(rest, pattern, wanted - sink->at().rows) - rest.first);
      step = rest.up_to(saturating_add(saturating_add(rest.first, width), span));
    }
    sieve_rows(job, step, pattern, encoder, *sink, wanted);
    if (step.last == rest.last) break;
    rest = rest.above(step.last - span);
  }
  if (listing.count && sink->at().rows < wanted) {
    sink->abandon();
    too_few(sink->at().rows, listing);
  }
  sink->finish(encoder.late_header(sink->at().rows));
}

void write_split(Job& job, const Listing& listing, Format format, const Output& output) {
  const u64 span = listing.pattern.span();
  const u64 first_index = first_index_of(job, listing, format, output);
  const PrimeRows encoder(job.kernels(), format, listing.pattern.members(), first_index);
  const auto part_of = [&](Range firsts) {
    return Listing{firsts.first, std::min(listing.stop, saturating_add(firsts.last, span)), listing.pattern};
  };
  const auto likely_bytes = [&](Range firsts) {
    if (format == Format::primes) return blocks::likely_max_bytes(firsts);
    return encoder
        .layout({}, likely_matches(firsts, &listing.pattern),
                largest_member(listing.pattern, part_of(firsts).stop))
        .estimate;
  };
  u64 counted_to = listing.start;  // `index` is that of the first match from here on
  u64 index = first_index;
  const auto write = [&](Range firsts, Output part) {
    part.format = name_of(format);
    if (format == Format::bfile) {
      if (firsts.first > counted_to)
        index += count_matches(job, {counted_to, firsts.first - 1}, &listing.pattern);
      counted_to = firsts.first;
      part.first_index = index;
    }
    if (format == Format::primes) return write_blocks(job, part_of(firsts), part);
    write_listing_rows(job, part_of(firsts), format, part);
  };
  const Range range{listing.start, listing.stop};
  if (job.tuning().dry_run) return write(range, output);  // the files together are planned as one
  Layout whole = encoder.layout(describe(listing, format), 0, 0);
  if (format == Format::bfile && !output.first_index) {
    whole.outdated_job = describe(listing, format);  // its files each began at 1
    whole.job += " numbered on";
  }
  write_numbered_files(output, whole, range, likely_bytes, write);
}

void check_fits_u32(const Listing& listing, const Options& options) {
  constexpr u64 kFirstPrimeTooLarge = u64{kMax32} + 16;
  if (largest_member(listing.pattern, listing.stop) < kFirstPrimeTooLarge) return;
  if (listing.pattern.has_forms())
    reject("the u32 format ends at 4294967295, and a form may go beyond; choose u64");
  if (listing.count && *listing.count <= max_primes({listing.start, kMax32})) {
    // Near the limit only counting can tell, which takes under a second.
    if (likely_end({listing.start, kMax64}, listing.pattern, saturating_mul(*listing.count, 4)) < kMax32 &&
        is_every_prime(listing.pattern)) {
      return;
    }
    if (options.tuning != nullptr && options.tuning->dry_run) return;
    if (sievekit::count_matches(listing.pattern, listing.start, kMax32, options) >= *listing.count) return;
  }
  reject("the u32 format ends at 4294967295, and this list goes beyond; choose u64");
}

}  // namespace

void sieve_rows(Job& job, Range range, const Pattern& pattern, const PrimeRows& encoder, Sink& sink,
                u64 max_rows) {
  const auto bytes = [&](Range part) {
    return saturating_mul(likely_matches(part, &pattern),
                          encoder.row_bytes(largest_member(pattern, part.last)) + (encoder.numbered() ? 8 : 0));
  };
  RowWriter writer(encoder, pattern.members(), sink, max_rows);
  SieveRun(job, {.range = range, .pattern = &pattern, .result_bytes = bytes})
      .in_order<RowWriter::Encoded>(
          [&](const SieveTask& task, RowWriter::Encoded& slot) {
            writer.encode(
                task.number, [&](NumbersVisitor visit) { task.read(visit); }, slot);
          },
          [&](RowWriter::Encoded& slot) { return writer.reserve(slot); }, sink.writes_later());
}

void sieve_blocks(Job& job, Range range, BlockWriter& writer) {
  SieveRun(job, {.range = range, .result_bytes = [](Range part) { return blocks::likely_max_bytes(part); }})
      .in_order<BlockWriter::Encoded>(
          [&](const SieveTask& task, BlockWriter::Encoded& slot) { writer.encode(task.segment(), slot); },
          [&](BlockWriter::Encoded& slot) { return writer.reserve(slot); }, writer.writes_later());
}

void check_listing(const Listing& listing, const Output& output, const Options& options) {
  variant_named(options.algorithm);

  if (listing.start <= listing.stop) largest_member(listing.pattern, listing.stop);
  if (listing_format(output, listing.pattern) == Format::raw32) check_fits_u32(listing, options);
}

std::string describe_pattern(const Pattern& pattern) {
  std::string words;
  for (const Progression& shape : Progression::of(pattern)) {
    for (size_t i = 0; i < pattern.members(); ++i) {
      words += i == 0 ? " pattern " : ",";
      words += pattern.has_forms()
                   ? formatted("{}n{:+}", shape.multipliers[i], static_cast<i64>(shape.offsets[i]))
                   : std::to_string(shape.offsets[i]);
    }
  }
  return formatted("{} residue {} mod {}", words, pattern.residue(), pattern.modulus());
}

Format listing_format(const Output& output, const Pattern& pattern) {
  using enum Format;
  if (pattern.members() > 1)
    return choose_format(output, {text, csv, json, jsonl, raw32, raw64, npy}, "matches of a pattern");
  if (pattern.modulus() > 1)
    return choose_format(output, {text, csv, json, jsonl, bfile, raw32, raw64, npy}, "a residue class");
  return choose_format(output, {text, csv, json, jsonl, bfile, raw32, raw64, npy, primes}, "primes");
}

}  // namespace detail

using namespace detail;

void write_primes(const Listing& listing, const Output& output, const Options& options) {
  if (listing.count && listing.pattern.has_forms()) {  // the search ends where the forms do
    if (const u64 last = Progression::of(listing.pattern)[0].last_first();
        listing.start <= last && last < listing.stop)
      return write_primes({listing.start, last, listing.pattern, listing.count, listing.whole_start}, output,
                          options);
  }
  const Format format = listing_format(output, listing.pattern);
  Job job(options);
  check_listing(listing, output, options);
  if (output.split != 0 && !output.path.empty())
    return write_split(job, with_exact_stop(job, listing, options), format, output);
  if (format == Format::primes) return write_blocks(job, with_exact_stop(job, listing, options), output);
  write_listing_rows(job, listing, format, output);
}

Listing shard(const Listing& listing, u64 index, u64 count) {
  if (index == 0 || index > count) {
    reject("there is no shard {} of {}; they are numbered from 1", index, count);
  }
  if (listing.count) reject("the first so many cannot be sharded; give a stop instead");
  if (listing.start > listing.stop) return listing;
  // In integers, so that every machine of a cluster finds the same edges.
  const u128 size = u128{listing.stop} - listing.start + 1;
  const u128 begin = size * (index - 1) / count;
  const u128 end = size * index / count;
  if (begin == end) return {1, 0, listing.pattern};
  const u64 last = saturating_add(listing.start + static_cast<u64>(end - 1), listing.pattern.span());
  return {listing.start + static_cast<u64>(begin), std::min(last, listing.stop), listing.pattern, std::nullopt,
          listing.whole_start.value_or(listing.start)};
}

}  // namespace sievekit
