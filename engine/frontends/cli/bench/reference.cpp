#include "cli/bench/reference.hpp"

#include <bit>

namespace sievekit::cli {

using namespace detail;

namespace {

// Shorter primes strike this many bits at a time, which stay in L2.
constexpr u64 kPlainBlock = u64{1} << 21;

// Wide enough that a division for each sieving prime is a small part of the work.
u64 plain_width(u64 last) { return std::max(2 * kPlainBlock, 2 * isqrt(last)); }

}  // namespace

u64 count_by_recurrence(Job& job, u64 n) {
  if (n < 2) return 0;
  // The numbers from 2 to v that the primes so far have left: low[v], and high[k] for v = n / k.
  const u64 root = isqrt(n);
  std::vector<u64> low(root + 1);
  std::vector<u64> high(root + 1);
  for (u64 v = 1; v <= root; ++v) {
    low[v] = v - 1;
    high[v] = n / v - 1;
  }
  for (u64 p = 2; p <= root; ++p) {
    const u64 before = low[p - 1];
    if (low[p] == before) continue;
    for (u64 k = 1, end = std::min(root, n / (p * p)); k <= end; ++k)
      high[k] -= (k * p <= root ? high[k * p] : low[n / (k * p)]) - before;
    for (u64 v = root; v >= p * p; --v) low[v] -= low[v / p] - before;
    job.poll();
  }
  return high[1];
}

PlainSieve::PlainSieve(Job& job, u64 last) {
  std::vector<u32> found;
  odd_primes_.reserve(most_primes({0, isqrt(last)}));
  for (Range rest{3, isqrt(last)}; !rest.empty(); found.clear()) {
    const Range step = rest.up_to(rest.first + std::min(rest.first, 2 * kPlainBlock - 2));  // below first^2
    visit(
        step, [&] { job.poll(); }, [&](u64 prime) { found.push_back(static_cast<u32>(prime)); });
    odd_primes_.insert(odd_primes_.end(), found.begin(), found.end());
    rest = rest.above(step.last);
  }
}

Footprint PlainSieve::footprint(u64 last, u64 width) {
  return {4 * most_primes({0, isqrt(last)}), width / 16 + 8};
}

void PlainSieve::visit(Range range, Poll poll, FunctionRef<void(u64)> visitor) const {
  if (range.contains(2)) visitor(2);
  const u64 first = std::max<u64>(range.first, 3) | 1U;  // bit i stands for first + 2i
  if (first > range.last) return;
  const u64 bits = (range.last - first) / 2 + 1;
  std::vector<u64> struck(ceil_div(bits, 64));
  const auto strike = [&, words = struck.data()](u64 p, u64 begin, u64 end) {
    const u64 from = first + 2 * begin;
    const u64 distance =
        p * p >= from ? p * p - from : 2 * p - 1 - (from + p - 1) % (2 * p);  // to an odd multiple
    for (u64 bit = begin + distance / 2; bit < end; bit += p) words[bit / 64] |= u64{1} << bit % 64;
  };
  const auto needed = std::ranges::upper_bound(odd_primes_, isqrt(range.last));
  const auto longer = std::lower_bound(odd_primes_.begin(), needed, kPlainBlock / 4);
  for (u64 begin = 0; begin < bits; begin += kPlainBlock) {
    for (auto p = odd_primes_.begin(); p != longer; ++p) strike(*p, begin, std::min(bits, begin + kPlainBlock));
    poll();
  }
  for (auto p = longer; p != needed; ++p) {
    strike(*p, 0, bits);
    if ((p - longer) % 4096 == 0) poll();
  }
  for (u64 word = 0; word < struck.size(); ++word) {
    for (u64 alive = ~struck[word]; alive != 0; alive &= alive - 1) {
      const u64 bit = 64 * word + std::countr_zero(alive);
      if (bit < bits) visitor(first + 2 * bit);
    }
  }
}

u64 count_plainly(Job& job, Range range) {
  const Pieces pieces(range,
                      ceil_div(range.size(), round_up(ceil_div(range.size(), plain_width(range.last)), 2)));
  const unsigned lanes =
      job.fit(PlainSieve::footprint(range.last, plain_width(range.last)), pieces.count(), "checking");
  const PlainSieve sieve(job, range.last);
  return parallel_sum<u64>(job, pieces.count(), lanes, [&](u64 index, unsigned /*lane*/) {
    u64 count = 0;
    sieve.visit(
        pieces[index], [&] { job.poll(); }, [&](u64 /*prime*/) { ++count; });
    return count;
  });
}

u64 checksum_of_lines(Job& job, u64 last) {
  const Pieces pieces({0, last}, plain_width(last));
  const unsigned lanes = job.fit({kMiB, 4 * plain_width(last)}, pieces.count(), "checking");
  const PlainSieve sieve(job, last);
  const auto produce = [&](u64 index, unsigned /*lane*/, Bytes& text) {
    text.clear();
    sieve.visit(
        pieces[index], [] {}, [&](u64 prime) { text.keep(put(put(text.room(21), prime), "\n")); });
  };
  RunningChecksum sum;
  Ring<Bytes>().run(job, pieces.count(), lanes, produce, [&](const Bytes& text) {
    sum.add(view(text));
    return true;
  });
  return sum.value();
}

bool obeys_square_moves(Job& job, std::span<const u32> values) {
  const Pieces pieces({0, values.size() - 1}, 4096);
  const auto count_faults = [&](u64 index, unsigned /*lane*/) {
    u64 faults = 0;
    std::vector<u64> reached_by(isqrt(values.size()) + 2, kMax64);  // no value is above the number of moves
    for (u64 heap = pieces[index].first; heap <= pieces[index].last; ++heap) {
      const u64 cap = reached_by.size() - 1;
      for (u64 root = 1; root * root <= heap; ++root)
        reached_by[std::min<u64>(values[heap - root * root], cap)] = heap;
      u64 least = 0;
      while (least < cap && reached_by[least] == heap) ++least;
      faults += least == values[heap] ? 0 : 1;
    }
    return faults;
  };
  return parallel_sum<u64>(job, pieces.count(), job.lanes(pieces.count()), count_faults) == 0;
}

}  // namespace sievekit::cli
