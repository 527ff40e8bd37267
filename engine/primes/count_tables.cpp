// Many counts from one pass of the sieve: by residue class, and at regular steps.
#include "base/errors.hpp"
#include "primes/sieve_run.hpp"

namespace sievekit {

using namespace detail;

void count_by_residue(const Pattern& pattern, u64 start, u64 stop, u64 modulus, const CountVisitor& visit,
                      const Options& options) {
  if (modulus == 0) reject("the modulus must be at least 1");
  // Counts are indexed from `start`, so a narrow range needs few, however large the modulus is. While they fit
  // L2, each worker has its own.
  const u64 classes = std::min(modulus, Range{start, stop}.size());
  const bool is_shared = classes > 65536;
  const u64 bytes = saturating_mul(classes, sizeof(u64));
  Job job(options);
  SieveRun sieve(job, {.range = {start, stop}, .pattern = &pattern, .memory = {bytes, is_shared ? 0 : bytes}});
  std::vector<std::atomic<u64>> totals(classes);
  PerWorker<std::vector<u64>> own(sieve.workers());
  sieve.for_each([&](const SieveTask& task) {
    u64* const counts = own.get(task.worker, is_shared ? 0 : classes).data();
    task.read([&](std::span<const u64> run) {
      const u64 base = start + round_down(run[0] - start, modulus);
      for (size_t i = 0; i < run.size(); i += pattern.members()) {
        const u64 offset = run[i] - base;  // a 32-bit division is several times as fast on some processors
        const u64 index = (offset | modulus) >> 32 == 0 ? static_cast<u32>(offset) % static_cast<u32>(modulus)
                                                        : offset % modulus;
        is_shared ? totals[index].fetch_add(1, std::memory_order_relaxed) : counts[index]++;
      }
    });
  });
  own.each([&](const std::vector<u64>& counts) {
    for (size_t i = 0; i < counts.size(); ++i) totals[i] += counts[i];
  });
  const u64 zero = std::min(modulus - start % modulus, classes);  // the index of residue 0
  for (u64 i = 0; i < classes; ++i) {
    const u64 index = (zero + i) % classes;
    if (totals[index] != 0) visit((start + index) % modulus, totals[index]);
  }
}

void count_every(const Pattern& pattern, u64 start, u64 stop, u64 step, const CountVisitor& visit,
                 const Options& options) {
  if (step == 0) reject("the step must be at least 1");
  if (start > stop) return;
  const auto mark_from = [&](u64 n) {
    return std::min(stop, saturating_mul(ceil_div(std::max<u64>(n, 1), step), step));
  };

  Job job(options);
  if (takes_formula(job, Total::count, {start, stop}, &pattern, stop / step - start / step + 1)) {
    const u64 all = count_by_formula(job, {start, stop});  // the largest first, so that a refusal comes at once
    for (u64 mark = mark_from(start); mark < stop; mark = mark_from(mark + 1))
      visit(mark, count_by_formula(job, {start, mark}));
    return visit(stop, all);
  }

  // A task gives the numbers at which its matches end only if a mark lies among them.
  struct Slot {
    u64 first = 0;
    u64 count = 0;
    std::vector<u64> ends;
  };
  const auto produce = [&](const SieveTask& task, Slot& slot) {
    slot.first = task.numbers.first + pattern.span();
    slot.ends.clear();
    const bool has_mark = mark_from(slot.first) < task.numbers.last + pattern.span();
    slot.count = is_every_prime(pattern) && !has_mark ? task.segment().count(task.kernels) : 0;
    if (is_every_prime(pattern) && !has_mark) return;
    task.read([&](std::span<const u64> run) {
      slot.count += run.size() / pattern.members();
      for (size_t i = 0; has_mark && i < run.size(); i += pattern.members())
        slot.ends.push_back(run[i] + pattern.span());
    });
  };

  u64 mark = mark_from(start);
  u64 total = 0;
  const auto pass_marks_below = [&](u64 n, u64 count) {
    for (; mark < n; mark = mark_from(mark + 1)) {
      visit(mark, count);
      job.poll();
    }
  };
  const auto bytes = [&](Range part) {
    return saturating_mul(likely_matches(part, &pattern), 2 * sizeof(u64));
  };
  SieveRun(job, {.range = {start, stop}, .pattern = &pattern, .result_bytes = bytes})
      .in_order<Slot>(produce, [&](const Slot& slot) {
        pass_marks_below(slot.first, total);
        for (size_t i = 0; i < slot.ends.size(); ++i) pass_marks_below(slot.ends[i], total + i);
        total += slot.count;
        return true;
      });
  pass_marks_below(stop, total);
  visit(stop, total);
}

}  // namespace sievekit
