#include "primes/write.hpp"

#include "base/errors.hpp"
#include "base/estimates.hpp"
#include "formats/blocks/block_writer.hpp"
#include "formats/output/split.hpp"
#include "parallel/running_total.hpp"
#include "primes/match_plan.hpp"
#include "sieve/registry.hpp"

namespace sievekit {
namespace detail {
namespace {

std::string describe(const Listing& listing, Format format) {
  std::string job = "list " + std::to_string(listing.start) + " " + std::to_string(listing.stop);
  if (listing.count) job += " first " + std::to_string(*listing.count);
  return job + describe_pattern(listing.pattern) + " as " + name_of(format);
}

u64 likely_rows(Range range, const Pattern& pattern) {
  if (is_every_prime(pattern)) return likely_most_primes(range);
  u64 rows = 0;
  for (const auto& shape : pattern.shapes()) rows += likely_most_matches(range, shape, pattern.modulus());
  return rows;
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
         likely_rows(Range::starting(range.first, width), pattern) < saturating_add(count, 32)) {
    width = saturating_add(width, width / 8);
  }
  return range.up_to(saturating_add(range.first, width)).last;
}

[[noreturn]] void too_few(u64 found, const Listing& listing) {
  fail(ErrorKind::not_found,
       "there are only " + std::to_string(found) + " from " + std::to_string(listing.start) +
           (listing.stop == kMax64 ? " below 2^64" : " to " + std::to_string(listing.stop)) + ", not " +
           std::to_string(listing.count.value_or(0)));
}

// The same listing, with the stop at which its count is reached.
Listing with_exact_stop(const Listing& listing, const Options& options) {
  if (!listing.count) return listing;
  if (!is_every_prime(listing.pattern))
    reject("the first so many matches cannot be split; give a stop instead");
  if (*listing.count == 0) return {1, 0};
  const u64 stop = nth_prime_after(*listing.count, saturating_sub(listing.start, 1), options);
  if (stop > listing.stop) too_few(sievekit::count_primes(listing.start, listing.stop, options), listing);
  return {listing.start, stop};
}

void write_blocks(Job& job, const Listing& listing, const Output& output) {
  const Range range{listing.start, listing.stop};
  BlockWriter writer(job.kernels(), output, range, describe(listing, Format::primes));
  job.expect(writer.rest().size());
  const auto sieve = open_sieve({job, writer.rest(), {0, kSlotsPerLane * 3 * kSegmentBytes}});
  Ring<BlockWriter::Encoded> ring;
  for (Batch batch = sieve->next_batch(); batch.size != 0; batch = sieve->next_batch()) {
    ring.run(
        job, batch.size, batch.lanes,
        [&](u64 index, unsigned lane, BlockWriter::Encoded& slot) {
          writer.encode(sieve->segment(index, lane), slot);
        },
        [&](const BlockWriter::Encoded& slot) {
          writer.write(slot);
          return true;
        });
  }
  writer.finish();
}

void write_listing_rows(Job& job, const Listing& listing, Format format, const Output& output) {
  const Pattern& pattern = listing.pattern;
  const PrimeRows encoder(job.kernels(), format, pattern.members());
  const Range range{listing.start, listing.stop};
  const u64 wanted = listing.count.value_or(kMax64);
  const u64 largest = listing.count && !range.empty() ? likely_end(range, pattern, wanted) : range.last;
  const auto sink = Sink::open(output, encoder.layout(describe(listing, format),
                                                      std::min(wanted, likely_rows(range, pattern)), largest));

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
    job.expect(step.size());
    const u64 bytes = ceil_div(encoder.row_bytes(step.last), pattern.members()) + (encoder.numbered() ? 8 : 0);
    const auto source = open_source({job, step, ring_footprint(step, pattern, bytes)}, pattern);
    write_rows(job, *source, encoder, pattern.members(), *sink, wanted);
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
  const PrimeRows encoder(job.kernels(), format, listing.pattern.members());
  const auto part_of = [&](Range firsts) {
    return Listing{firsts.first, std::min(listing.stop, saturating_add(firsts.last, span)), listing.pattern};
  };
  const auto likely_bytes = [&](Range firsts) {
    if (format == Format::primes) return blocks::likely_most_bytes(firsts);
    return encoder.layout({}, likely_rows(firsts, listing.pattern), part_of(firsts).stop).estimate;
  };
  write_numbered_files(output, describe(listing, format), {listing.start, listing.stop}, likely_bytes,
                       [&](Range firsts, const Output& part) {
                         if (format == Format::primes) return write_blocks(job, part_of(firsts), part);
                         write_listing_rows(job, part_of(firsts), format, part);
                       });
}

}  // namespace

void check_fits_u32(const Listing& listing, const Options& options) {
  constexpr u64 kFirstPrimeTooLarge = u64{kMax32} + 16;
  if (listing.stop < kFirstPrimeTooLarge) return;
  if (listing.count && *listing.count <= most_primes({listing.start, kMax32})) {
    // Near the limit only counting can tell, which takes under a second.
    if (likely_end({listing.start, kMax64}, listing.pattern, saturating_mul(*listing.count, 4)) < kMax32 &&
        is_every_prime(listing.pattern)) {
      return;
    }
    if (sievekit::count_matches(listing.pattern, listing.start, kMax32, options) >= *listing.count) return;
  }
  reject("the u32 format ends at 4294967295, and this list goes beyond; choose u64");
}

std::string describe_pattern(const Pattern& pattern) {
  std::string words;
  for (const auto& shape : pattern.shapes()) {
    for (const u64 offset : shape) words += (offset == 0 ? " pattern " : ",") + std::to_string(offset);
  }
  return words + " residue " + std::to_string(pattern.residue()) + " mod " + std::to_string(pattern.modulus());
}

Format listing_format(const Output& output, const Pattern& pattern) {
  using enum Format;
  if (pattern.members() > 1)
    return choose_format(output, {text, csv, json, raw32, raw64, npy}, "matches of a pattern");
  if (pattern.modulus() > 1)
    return choose_format(output, {text, csv, json, bfile, raw32, raw64, npy}, "a residue class");
  return choose_format(output, {text, csv, json, bfile, raw32, raw64, npy, primes}, "primes");
}

void write_rows(Job& job, Source& source, const PrimeRows& encoder, size_t columns, Sink& sink, u64 most_rows) {
  struct Slot {
    Appender<u64> held;  // where rows are numbered
    Bytes bytes;
    u64 checksum = 0;
    u64 rows = 0;
    u64 covered = 0;  // the last row's first member
  };
  RunningTotal rows_before;
  const auto produce = [&](u64 index, unsigned lane, Slot& slot) {
    slot.held.clear();
    slot.bytes.clear();
    slot.rows = 0;
    const auto read = [&] {
      source.read(index, lane, [&](std::span<const u64> run) {
        encoder.numbered() ? slot.held.append(run) : encoder.append(slot.bytes, run, 0);
        slot.rows += run.size() / columns;
        slot.covered = run[run.size() - columns];
      });
      return slot.rows;
    };
    if (encoder.numbered()) {
      const u64 before = rows_before.add(index, read);
      encoder.append(slot.bytes, slot.held.span(), before);
    } else {
      read();
    }
    slot.checksum = sink.checksum_of(view(slot.bytes));
  };
  const auto consume = [&](const Slot& slot) {
    const u64 room = most_rows - sink.at().rows;
    if (slot.rows > room) {
      const std::string_view body = encoder.first_rows(view(slot.bytes), room);
      sink.write({body, sink.checksum_of(body), slot.covered, room});
    } else if (slot.rows != 0) {
      sink.write({view(slot.bytes), slot.checksum, slot.covered, slot.rows});
    }
    return slot.rows < room;
  };
  Ring<Slot> ring;
  for (Batch batch = source.next_batch(); batch.size != 0; batch = source.next_batch()) {
    rows_before.restart(sink.at().rows);
    if (!ring.run(job, batch.size, batch.lanes, produce, consume)) return;
  }
}

}  // namespace detail

using namespace detail;

void write_primes(const Listing& listing, const Output& output, const Options& options) {
  const Format format = listing_format(output, listing.pattern);
  Job job(options, 0);
  variant_of(job);
  if (format == Format::raw32) check_fits_u32(listing, options);
  if (output.split != 0 && !output.path.empty())
    return write_split(job, with_exact_stop(listing, options), format, output);
  if (format == Format::primes) return write_blocks(job, with_exact_stop(listing, options), output);
  write_listing_rows(job, listing, format, output);
}

Listing shard(const Listing& listing, u64 index, u64 count) {
  if (index == 0 || index > count) {
    reject("there is no shard " + std::to_string(index) + " of " + std::to_string(count) +
           "; they are numbered from 1");
  }
  if (listing.count) reject("the first so many cannot be sharded; give a stop instead");
  if (listing.start > listing.stop) return listing;
  // In integers, so that every machine of a cluster finds the same edges.
  const u128 size = u128{listing.stop} - listing.start + 1;
  const u128 begin = size * (index - 1) / count;
  const u128 end = size * index / count;
  if (begin == end) return {1, 0, listing.pattern};
  const u64 last = saturating_add(listing.start + static_cast<u64>(end - 1), listing.pattern.span());
  return {listing.start + static_cast<u64>(begin), std::min(last, listing.stop), listing.pattern};
}

}  // namespace sievekit
