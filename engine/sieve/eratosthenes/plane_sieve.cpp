#include "sieve/eratosthenes/plane_sieve.hpp"
#include "sieve/patterns/members.hpp"

#include <bit>
#include <cassert>

namespace sievekit::detail::inline sieve_layer {
namespace {

// First multiples that are used only once are found in batches that stay in L1.
constexpr size_t kBatch = 1024;

// The size of as few equal parts as keep within `max_rows`, rounded up as planes are.
u32 even_part(u32 rows, u32 max_rows) {
  return static_cast<u32>(32 * plane_words(ceil_div(rows, ceil_div(rows, max_rows))));
}

// Crosses off all the rows of a plane but those from `begin` up to `end`.
void keep_rows(std::span<u32> plane, u64 begin, u64 end) {
  std::fill_n(plane.begin(), begin / 32, kMax32);
  if (begin % 32 != 0) plane[begin / 32] |= ~(kMax32 << (begin % 32));
  if (end % 32 != 0) plane[end / 32] |= kMax32 << (end % 32);
  std::ranges::fill(plane.subspan(ceil_div(end, 32)), kMax32);
}

// A segment's planes, and then its bitmap, which is written 256 bytes at a time.
size_t segment_words(size_t planes, size_t spacing, u64 bitmap_bytes) {
  return planes * spacing + round_up(bitmap_bytes, 256) / sizeof(u32);
}

static_assert(kTestedAtOnce == size_t{8} * kPlaneStep, "a plane is tested in whole steps");

}  // namespace

Tiers tiers_for(const Tuning& tuning, u64 members, u64 l3_limit, u64 sieving_limit) {
  // With k members a pre-sieve buffer does k times the work for the same price.
  const u64 presieve = tuning.presieve_limit * std::min<u64>(members, 4);
  const u64 sieving = std::max<u64>({sieving_limit, presieve, Pattern::kMaxMembers});
  const u64 l3 = l3_limit < sieving_limit ? std::max(l3_limit, presieve) : sieving;
  const u64 tile = std::clamp<u64>(tuning.tile_limit, presieve, l3);
  assert(presieve <= l3 && l3 <= sieving);
  return {presieve, tile, std::clamp<u64>(tuning.block_limit, tile, l3), l3, sieving};
}

PlaneSieve::PlaneSieve(Job& job, std::shared_ptr<const SievingPrimes> primes, const Tiers& tiers)
    : job_(job),
      kernels_(job.kernels()),
      primes_(std::move(primes)),
      tiers_(tiers),
      shifts_(primes_->planes.progression.shifts()),
      buffers_(primes_->buffers),
      first_bits_(buffers_.size()) {}

std::shared_ptr<const SievingPrimes> PlaneSieve::primes_for_segments(Job& job, u64 limit) {
  const Tiers tiers = tiers_for(job.tuning(), 1, limit, limit);
  return SievingPrimes::prepare(job, {tiers.presieve, tiers.l3}, 1);
}

PlaneSieve::PlaneSieve(Job& job, std::shared_ptr<const SievingPrimes> primes, u64 limit)
    : PlaneSieve(job, std::move(primes), tiers_for(job.tuning(), 1, limit, limit)) {}

PlaneSieve::PlaneSieve(Job& job)
    : PlaneSieve(job, primes_for_segments(job, kSmallPrimesEnd), kSmallPrimesEnd) {}

void PlaneSieve::sieve(Range terms, u32 residue, u32* plane) {
  assert(!terms.empty() && residue < primes_->planes.wheel);
  const Progression& progression = primes_->planes.progression;
  const u64 wheel = primes_->planes.wheel;
  const u64 root = wide_isqrt(progression.largest_member(progression.number(terms.last)));
  seek(rows_of(terms, wheel), root);
  sieve_tiers(residue, plane);

  // Counted from the first row's first term, so that nothing passes 2^64.
  const u64 origin = rows_.first * wheel;
  const auto rows_below = [&](u64 term) {
    return std::min(ceil_div(saturating_sub(term, residue), wheel), rows_.size());
  };
  // A pattern's range begins above the matches that have a sieving prime as a member.
  const u64 first_live = progression.is_plain() ? std::max(terms.first, tiers_.sieving + 1) : terms.first;
  const std::span words(plane, plane_words(rows_.size()));
  keep_rows(words, rows_below(first_live - origin), rows_below(terms.last - origin + 1));
  if (tiers_.l3 == tiers_.sieving && tiers_.sieving < root)
    test_survivors(origin + residue, progression.number(terms.last), words);
}

// Finds the first multiples that are kept, which all planes of these rows reuse. Primes above the root are
// skipped.
void PlaneSieve::seek(Range rows, u64 root) {
  const std::span<const u32> primes = primes_->crossing;
  const auto count_up_to = [&](u64 limit) {
    return static_cast<size_t>(std::ranges::upper_bound(primes, std::min(limit, root)) - primes.begin());
  };
  const bool same = !rows_.empty() && rows.first == rows_.first && root == root_;
  rows_ = rows;
  if (same) return;
  root_ = root;
  for (size_t i = 0; i < buffers_.size(); ++i) {
    const u32 period = buffers_[i].period;
    first_bits_[i] = static_cast<u32>(rows.first % period) + period - primes_->buffer_starts[i].zero;
  }
  l3_end_ = count_up_to(tiers_.l3);
  block_end_ = tiers_.block < tiers_.l3 ? count_up_to(tiers_.block) : l3_end_;
  tile_end_ = tiers_.tile < tiers_.block ? count_up_to(tiers_.tile) : block_end_;
  kept_end_ = tiers_.keeps_little ? tile_end_ : block_end_;
  if (base_.size() < kept_end_) {
    // Later rows have a larger root. Room for all the tier's primes is made once, since the allocator would
    // keep every block that was outgrown.
    const u64 kept_limit = tiers_.keeps_little ? tiers_.tile : tiers_.block;
    const auto most_kept = static_cast<size_t>(std::ranges::upper_bound(primes, kept_limit) - primes.begin());
    base_.room(most_kept);
    next_.room(most_kept * shifts_.size());
  }
  kernels_.first_multiples(primes_->steps(0, kept_end_), primes_->zeros(0), 0, rows.first, base_.data());
}

void PlaneSieve::sieve_tiers(u32 residue, u32* plane) {
  for (size_t i = 0; i < buffers_.size(); ++i) {
    const u32 period = buffers_[i].period;
    const u32 step = primes_->buffer_starts[i].step;
    u32 bit = (first_bits_[i] + residue * (period - step)) % period;
    // Adds whole periods until `bit` is a multiple of 8. An odd period is its own inverse modulo 8.
    bit += (0 - bit * period) % 8 * period;
    buffers_[i].phase = bit / 8;
  }
  for (size_t i = 0; i < shifts_.size(); ++i) {
    const auto shifted = static_cast<u32>(residue + shifts_[i]);
    kernels_.shift_residue(primes_->steps(0, kept_end_), base_.data(), shifted, next_.data() + i * kept_end_);
  }

  const Tuning& tuning = job_.tuning();
  const auto rows = static_cast<u32>(rows_.size());
  const u32 block_rows = even_part(rows, tuning.max_block_rows());
  for (u32 block = 0; block < rows; block += block_rows) {
    const u32 end = std::min(rows, block + block_rows);
    for (u32 tile = block, tile_rows = even_part(end - block, tuning.tile_rows()); tile < end;
         tile += tile_rows) {
      const u32 bits = std::min(tile_rows, end - tile);
      kernels_.presieve({plane + tile / 32, plane_words(bits)}, primes_->presieve_table.data(), buffers_);
      cross_off_kept(0, tile_end_, bits, plane + tile / 32);
    }
    cross_off_kept(tile_end_, kept_end_, end - block, plane + block / 32);
    cross_off_once(kept_end_, block_end_, residue, {rows_.first + block, rows_.first + end - 1},
                   plane + block / 32);
  }
  cross_off_once(block_end_, l3_end_, residue, rows_, plane);
}

// Nothing else is read between these calls, so each names its own arrays as the ones to fetch.
void PlaneSieve::cross_off_kept(size_t begin, size_t end, u32 rows, u32* words) {
  const std::span<const u32> primes = primes_->crossing.subspan(begin, end - begin);
  for (size_t i = 0; i < shifts_.size(); ++i) {
    u32* const next = next_.data() + i * kept_end_ + begin;
    kernels_.cross_off(words, rows, primes, next, {primes.data(), next});
  }
}

void PlaneSieve::cross_off_once(size_t begin, size_t end, u32 residue, Range rows, u32* words) {
  const auto bits = static_cast<u32>(rows.size());
  std::array<u32, kBatch> unshifted;
  std::array<u32, kBatch> shifted;
  for (size_t first = begin; first < end; first += kBatch) {
    const size_t count = std::min(kBatch, end - first);
    const ResidueSteps batch = primes_->steps(first, count);
    const ResidueSteps following = primes_->steps(std::min(first + kBatch, end - count), count);
    const UpcomingPrimes upcoming{following.primes.data(), following.step};
    kernels_.first_multiples(batch, primes_->zeros(first), residue, rows.first, unshifted.data());
    for (const u64 shift : shifts_.subspan(1)) {
      kernels_.shift_residue(batch, unshifted.data(), static_cast<u32>(shift), shifted.data());
      kernels_.cross_off(words, bits, batch.primes, shifted.data(), upcoming);
    }
    kernels_.cross_off(words, bits, batch.primes, unshifted.data(), upcoming);
  }
}

// Takes the survivors out of a few words at a time, and puts back those whose members all pass the test.
void PlaneSieve::test_survivors(u64 first_term, u64 last_first, std::span<u32> plane) {
  constexpr size_t kWords = kTestedAtOnce / 32;
  const Progression& progression = primes_->planes.progression;
  const u64 wheel = primes_->planes.wheel;
  std::array<u64, kTestedAtOnce> numbers;
  for (size_t at = 0; at < plane.size(); at += kWords, first_term += 32 * kWords * wheel) {
    const std::span<u32> words = plane.subspan(at, kWords);
    size_t count = 0;
    for (size_t i = 0; i < kWords; ++i) {
      for (u32 bits = ~words[i]; bits != 0; bits &= bits - 1)
        numbers[count++] = progression.number(first_term + (32 * i + std::countr_zero(bits)) * wheel);
    }
    count = keep_matches(kernels_, progression, tiers_.sieving, last_first, {numbers.data(), count});
    std::ranges::fill(words, kMax32);
    for (const u64 n : std::span(numbers).first(count)) {
      const u64 row = (n / progression.modulus - first_term) / wheel;
      words[row / 32] ^= 1U << (row % 32);
    }
    job_.poll();
  }
}

void PlaneSieve::reserve_segment(u64 rows) {
  segment_.room(segment_words(kResidues30.size(), plane_spacing(rows), rows));
}

Segment PlaneSieve::segment(Range range, size_t max_planes) {
  const Planes& planes = primes_->planes;
  assert(planes.progression.is_plain() && (planes.wheel == 2 || planes.wheel == 30));
  const Range whole_bytes{round_down(range.first, 30), range.last};
  const u64 rows = rows_of(whole_bytes, planes.wheel).size();
  const u64 bytes = Segment::bytes_for(range);
  const size_t spacing = plane_spacing(rows);
  const size_t count = std::min(planes.residues.size(), max_planes);
  u32* const words = segment_.room(segment_words(count, spacing, bytes));
  u8* const bitmap = reinterpret_cast<u8*>(words + count * spacing);
  for (size_t k = 0; k < count; ++k) sieve(whole_bytes, planes.residues[k], words + k * spacing);
  if (planes.wheel == 30) {
    kernels_.interleave(words, count, spacing, rows, bitmap);
  } else {
    pack_odd_numbers(reinterpret_cast<const u8*>(words), {bitmap, bytes});
  }
  const Segment segment(range, bitmap);
  for (const u32 prime : primes_->within(range.up_to(tiers_.sieving))) segment.add(prime);
  return segment;
}

}  // namespace sievekit::detail::inline sieve_layer
