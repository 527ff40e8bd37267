#include "sieve/linear/rough_table.hpp"

#include <numeric>

#include "base/array.hpp"
#include "base/estimates.hpp"
#include "kernels/sieve/prime_rank.hpp"
#include "sieve/eratosthenes/sieving_primes.hpp"

namespace sievekit::detail::inline sieve_layer {
namespace {

enum BuildPhase : size_t { find_rough, count_rough, fill_entries, first_band };

// The numbers of one task are whole steps of the wheel, and few enough that their entries stay in L2.
Partition table_parts(u64 end, const Tuning& tuning) {
  return {{0, end}, 30 * std::min<u64>(tuning.tile_bytes, 4 * kKiB + round_down(end / 30'000, kPlaneStep))};
}

u64 least_rough_prime(u64 wheel_limit) { return small_primes({wheel_limit + 1, kSmallPrimesEnd}).front(); }

// Below the square of the least rough prime there are only primes, so the first band needs no work.
std::vector<Range> table_bands(u64 wheel_limit, u64 end) {
  const u64 least = least_rough_prime(wheel_limit);
  std::vector<Range> bands{{0, std::min(end, least * least - 1)}};
  while (bands.back().last < end)
    bands.push_back({bands.back().last + 1, std::min(end, (bands.back().last + 1) * least - 1)});
  return bands;
}

// The parts that a band touches.
Range parts_in(const Partition& parts, Range band) {
  return {band.first / parts.width(), band.last / parts.width()};
}

}  // namespace

u64 RoughTable::end_for(u64 wheel_limit, u64 last) {
  return std::max(last / least_rough_prime(wheel_limit), isqrt(last));
}

u64 RoughTable::bytes(u64 wheel_limit, u64 last) {
  const u64 end = end_for(wheel_limit, last);
  double rough = real(end);
  for (const double prime : small_primes({0, wheel_limit})) rough *= 1 - 1 / prime;
  return allocated_size(sizeof(RankedWord) * (end / RankedWord::kWidth + 1)) +
         allocated_size(saturating_cast(4 * rough)) + sizeof(Cofactor) * max_primes({0, isqrt(last)});
}

std::vector<Phase> RoughTable::phases(u64 wheel_limit, u64 last, const Tuning& tuning) {
  const u64 end = end_for(wheel_limit, last);
  const Partition parts = table_parts(end, tuning);
  std::vector<Phase> phases{
      {"find rough numbers", parts.count()}, {"count them", 1}, {"make entries", parts.count(), end}};
  for (const Range band : table_bands(wheel_limit, end)) {
    phases.push_back({"write least factors", band.first == 0 ? 0 : parts_in(parts, band).size(),
                      band.first == 0 ? 0 : band.size()});
    phases.push_back({"list primes", 1});
  }
  return phases;
}

RoughTable::RoughTable(const Job& job, const Wheel& wheel, u64 last)
    : job_(job),
      wheel_(wheel),
      root_(isqrt(last)),
      parts_(table_parts(end_for(wheel.limit(), last), job.tuning())),
      bands_(table_bands(wheel.limit(), end_for(wheel.limit(), last))),
      starts_(parts_.count() + 1),
      words_(bands_.back().last / RankedWord::kWidth + 1) {
  primes_.reserve(max_primes({0, root_}));
}

void RoughTable::build(const Task& task) {
  if (task.phase == find_rough) return find_rough_numbers(task.index);
  if (task.phase == fill_entries) return make_entries(task.index);
  if (task.phase == count_rough) {
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    entries_.room(starts_.back() + kOverrun);
    return;
  }
  const Range band = bands_[(task.phase - first_band) / 2];
  if ((task.phase - first_band) % 2 == 1) return list_primes(band);
  write_least_factors(band & parts_[parts_in(parts_, band).first + task.index]);
}

void RoughTable::find_rough_numbers(u64 part) {
  const Range range = parts_[part];
  Array<u32> crossed(parts_.width() / RankedWord::kWidth);
  std::vector<PresieveBuffer> state = wheel_.at(range.first / 30);
  wheel_.lay(job_.kernels(), state, crossed);
  if (part == 0) crossed[0] |= 1U;  // 1 is no cofactor
  const u64 count = ceil_div(Segment::bytes_for(range), 4);
  for (u64 word = 0; word < count; ++word)
    words_[range.first / RankedWord::kWidth + word].bits = ~crossed[word];
  starts_[part + 1] = static_cast<u32>(
      32 * count - job_.kernels().count_ones({reinterpret_cast<const u8*>(crossed.data()), 4 * count}));
}

// Every entry starts as that of a prime.
void RoughTable::make_entries(u64 part) {
  const Range range = parts_[part];
  const Range words{range.first / RankedWord::kWidth, range.last / RankedWord::kWidth};
  std::array<u32, kExtractBytes / 4> bits;
  std::array<u16, 8 * kExtractBytes + kOverrun> offsets;
  u32 before = starts_[part];
  u32* entry = &entries_[before];
  for (u64 first = words.first; first <= words.last; first += bits.size()) {
    const size_t count = std::min<u64>(bits.size(), words.last + 1 - first);
    for (size_t i = 0; i < count; ++i) {
      bits[i] = words_[first + i].bits;
      words_[first + i].before = before;
      before += static_cast<u32>(std::popcount(bits[i]));
    }
    const size_t found =
        job_.kernels().extract_offsets({reinterpret_cast<const u8*>(bits.data()), 4 * count}, offsets.data());
    const auto origin = static_cast<u16>(first * RankedWord::kWidth);
    for (size_t i = 0; i < found; ++i)
      entry[i] = rough_entry(0, kNoLeastFactor) | static_cast<u16>(origin + offsets[i]);
    entry += found;
  }
  if (part + 1 == parts_.count()) std::fill_n(entry, kOverrun, 0);  // vector loads run past the end
}

// The products first go to an array with a cell for every bit, so that no entry has to be looked up.
void RoughTable::write_least_factors(Range range) {
  const Range words{range.first / RankedWord::kWidth, range.last / RankedWord::kWidth};
  const u64 origin = words.first * RankedWord::kWidth;
  Array<u16> least(32 * words.size() + 1, kNoLeastFactor);
  const size_t spare = least.size() - 1;
  for_each_run(primes_, range, [&](std::span<const ProductRun> runs) {
    for (const auto [entries, count, prime] : runs) {
      const u64 base = origin / prime;
      const auto start = static_cast<u32>(base * prime - origin);
      for (const u32 entry : std::span(entries, count)) {
        const u32 bit = (static_cast<u16>(entry - base) * prime + start) * 4 / 15;
        const size_t kept =
            0 - static_cast<size_t>(entry >= rough_entry(0, prime));  // a branch could not be predicted
        least[(bit & kept) | (spare & ~kept)] = static_cast<u16>(std::min(prime, kNoLeastFactor));
      }
    }
  });
  // Entries of the band below are being read, so they are left alone.
  u32 index = words_[words.first].before;
  const u32 first = rank_in(words_.data(), range.first - 1);
  for (u64 word = 0; word < words.size(); ++word) {
    for (u32 bits = words_[words.first + word].bits; bits != 0; bits &= bits - 1, ++index) {
      if (index >= first)
        entries_[index] = u32{least[32 * word + std::countr_zero(bits)]} << 16 | (entries_[index] & 0xFFFFU);
    }
  }
}

void RoughTable::list_primes(Range band) {
  band = band.up_to(root_);
  if (band.empty()) return;
  for (u64 word = band.first / RankedWord::kWidth; word <= band.last / RankedWord::kWidth; ++word) {
    const u32* entry = &entries_[words_[word].before];
    for (u32 bits = words_[word].bits; bits != 0; bits &= bits - 1, ++entry) {
      const auto n = static_cast<u32>(word * RankedWord::kWidth + number_at_bit(std::countr_zero(bits)));
      if (band.contains(n) && *entry >> 16 == kNoLeastFactor) primes_.push_back({n, n});
    }
  }
}

void RoughTable::for_each_run(std::span<const Cofactor> primes, Range range,
                              FunctionRef<void(std::span<const ProductRun>)> visit) const {
  primes = {primes.begin(), std::ranges::upper_bound(primes, isqrt(range.last), {}, &Cofactor::m)};
  std::array<u32, kCofactorBatch> indices;
  std::array<ProductRun, kCofactorBatch> runs;
  for (size_t first = 0; first < primes.size(); first += kCofactorBatch) {
    const auto batch = primes.subspan(first, std::min(kCofactorBatch, primes.size() - first));
    visit({runs.data(), job_.kernels().find_runs(words_.data(), entries_.data(), batch, range.first, range.last,
                                                 runs.data(), indices.data())});
  }
}

}  // namespace sievekit::detail::inline sieve_layer
