#include "machine_bench/reference.hpp"

#include <bit>
#include <numeric>

#include "base/estimates.hpp"
#include "base/text.hpp"
#include "io/words.hpp"
#include "machine/buffer.hpp"
#include "parallel/executor.hpp"

namespace sievekit::cli {

using namespace detail;

namespace {

// Shorter primes cross off this many bits at a time, which stay in L2.
constexpr u64 kPlainBlock = u64{1} << 21;

// Wide enough that a division for each sieving prime is a small part of the work.
u64 plain_width(u64 last) { return std::max(2 * kPlainBlock, 2 * isqrt(last)); }

Stage plan_check(Job& job, Partition parts, Footprint memory) {
  return job.plan("an independent check", {"check", parts.count()}, memory, parts.count());
}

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

u64 totient_sum(Range range, std::span<const u64> primes) {
  std::vector<u64> unfactored(range.last - range.first + 1);
  std::iota(unfactored.begin(), unfactored.end(), range.first);
  std::vector<u64> totients = unfactored;
  for (const u64 prime : primes) {
    for (u64 i = round_up(range.first, prime) - range.first; i < totients.size(); i += prime) {
      totients[i] -= totients[i] / prime;
      while (unfactored[i] % prime == 0) unfactored[i] /= prime;
    }
  }
  u64 sum = 0;
  for (size_t i = 0; i < totients.size(); ++i)
    sum += totients[i] - (unfactored[i] == 1 ? 0 : totients[i] / unfactored[i]);
  return sum;
}

}  // namespace

Work<u64> plan_count_by_recurrence(Job& job, u64 n) {
  plan_check(job, {{0, 0}, 1}, {2 * sizeof(u64) * isqrt(n)});
  return [&job, n] { return count_by_recurrence(job, n); };
}

PlainSieve::PlainSieve(Job& job, u64 last) {
  std::vector<u32> found;
  odd_primes_.reserve(max_primes({0, isqrt(last)}));
  for (Range rest{3, isqrt(last)}; !rest.empty(); found.clear()) {
    const Range step = rest.up_to(rest.first + std::min(rest.first, 2 * kPlainBlock - 2));  // below first^2
    visit(
        step, [&] { job.poll(); }, [&](u64 prime) { found.push_back(static_cast<u32>(prime)); });
    odd_primes_.insert(odd_primes_.end(), found.begin(), found.end());
    rest = rest.above(step.last);
  }
}

Footprint PlainSieve::footprint(u64 last, u64 width) {
  return {4 * max_primes({0, isqrt(last)}), width / 16 + 8};
}

void PlainSieve::visit(Range range, Poll poll, FunctionRef<void(u64)> visitor) const {
  if (range.contains(2)) visitor(2);
  const u64 first = std::max<u64>(range.first, 3) | 1U;  // bit i stands for first + 2i
  if (first > range.last) return;
  const u64 bits = (range.last - first) / 2 + 1;
  std::vector<u64> crossed(ceil_div(bits, 64));
  const auto cross_off = [&, words = crossed.data()](u64 p, u64 begin, u64 end) {
    const u64 from = first + 2 * begin;
    const u64 distance =
        p * p >= from ? p * p - from : 2 * p - 1 - (from + p - 1) % (2 * p);  // to an odd multiple
    for (u64 bit = begin + distance / 2; bit < end; bit += p) words[bit / 64] |= u64{1} << bit % 64;
  };
  const auto needed = std::ranges::upper_bound(odd_primes_, isqrt(range.last));
  const auto longer = std::lower_bound(odd_primes_.begin(), needed, kPlainBlock / 4);
  for (u64 begin = 0; begin < bits; begin += kPlainBlock) {
    for (auto p = odd_primes_.begin(); p != longer; ++p)
      cross_off(*p, begin, std::min(bits, begin + kPlainBlock));
    poll();
  }
  for (auto p = longer; p != needed; ++p) {
    cross_off(*p, 0, bits);
    if ((p - longer) % 4096 == 0) poll();
  }
  for (u64 word = 0; word < crossed.size(); ++word) {
    for (u64 alive = ~crossed[word]; alive != 0; alive &= alive - 1) {
      const u64 bit = 64 * word + std::countr_zero(alive);
      if (bit < bits) visitor(first + 2 * bit);
    }
  }
}

Work<u64> plan_plain_count(Job& job, Range range) {
  const Partition parts(range,
                        ceil_div(range.size(), round_up(ceil_div(range.size(), plain_width(range.last)), 2)));
  const Stage stage = plan_check(job, parts, PlainSieve::footprint(range.last, plain_width(range.last)));
  return [&job, range, parts, stage] {
    const PlainSieve sieve(job, range.last);
    PerWorker<u64> counts(stage.workers);
    execute(job, stage, [&](const Task& task) {
      u64& count = counts.get(task.worker);
      sieve.visit(
          parts[task.index], [&] { job.poll(); }, [&](u64 /*prime*/) { ++count; });
    });
    return counts.sum();
  };
}

Work<u64> plan_plain_totient_sum(Job& job, Range range) {
  constexpr u64 kWidth = u64{1} << 16;
  const Partition parts(range, kWidth);
  const Stage stage = plan_check(job, parts, {kMiB, 2 * sizeof(u64) * kWidth});
  return [&job, range, parts, stage] {
    std::vector<u64> primes;
    const u64 root = isqrt(range.last);
    PlainSieve(job, root).visit(
        {0, root}, [] {}, [&](u64 prime) { primes.push_back(prime); });
    std::atomic<u64> sum = 0;
    execute(job, stage, [&](const Task& task) { sum += totient_sum(parts[task.index], primes); });
    return sum.load();
  };
}

Work<u64> plan_checksum_of_lines(Job& job, u64 last) {
  const Partition parts({0, last}, plain_width(last));
  const Stage stage = plan_check(job, parts, {kMiB, plain_width(last) / 16, plain_width(last) / 2});
  return [&job, last, parts, stage] {
    const PlainSieve sieve(job, last);
    const auto produce = [&](const Task& task, Bytes& text) {
      text.clear();
      sieve.visit(
          parts[task.index], [] {}, [&](u64 prime) { text.keep(put(put(text.room(21), prime), "\n")); });
    };
    RunningChecksum sum;
    execute_in_order<Bytes>(job, stage, produce, [&](const Bytes& text) {
      sum.add(view(text));
      return true;
    });
    return sum.value();
  };
}

bool obeys_square_moves(Job& job, std::span<const u32> values) {
  const Partition parts({0, values.size() - 1}, 4096);
  std::atomic<bool> obeys = true;
  execute(job, plan_check(job, parts, {}), [&](const Task& task) {
    std::vector<u64> reached_by(isqrt(values.size()) + 2, kMax64);  // no value is above the number of moves
    for (u64 heap = parts[task.index].first; heap <= parts[task.index].last; ++heap) {
      const u64 cap = reached_by.size() - 1;
      for (u64 root = 1; root * root <= heap; ++root)
        reached_by[std::min<u64>(values[heap - root * root], cap)] = heap;
      u64 least = 0;
      while (least < cap && reached_by[least] == heap) ++least;
      if (least != values[heap]) obeys = false;
    }
  });
  return obeys;
}

}  // namespace sievekit::cli
