// What a whole table comes to: how often each value occurs, and which heaps are rare or cold.
#include "base/errors.hpp"
#include "games/octal/sparse_space.hpp"
#include "games/period.hpp"
#include "games/shifts.hpp"
#include "games/subtraction/value_sieve.hpp"
#include "games/values.hpp"

namespace sievekit {

using namespace detail;

namespace {

constexpr u64 kCountedAtOnce = 65536;

struct Tally {
  CountsByParity counts;
  std::vector<u64> first_heaps;

  void make_room(size_t values) {
    counts.resize(std::max(values, counts.size()));
    first_heaps.resize(counts.size(), kMax64);
  }
};

// For heaps 0 to `last`. Each heap of the table's last period stands for those after it.
Tally tally_of(Job& job, const SgValues& values, u64 last) {
  const ValueTable& table = values.table();
  const Partition parts({0, table.size() - 1}, kCountedAtOnce);
  const unsigned workers = table.width() > sizeof(u16) ? 1 : values.workers();
  PerWorker<Tally> tallies(workers);
  execute(job, {"counting", workers, {}, {{"count the values", parts.count()}}}, [&](const Task& task) {
    Tally& own = tallies.get(task.worker);
    const Range heaps = parts[task.index];
    table.visit([&](const auto* value) {
      for (u64 heap = heaps.first; heap <= heaps.last; ++heap) {
        if (value[heap] >= own.counts.size()) own.make_room(value[heap] + size_t{1});
        if (own.counts[value[heap]][heap % 2]++ == 0)
          own.first_heaps[value[heap]] = std::min(own.first_heaps[value[heap]], heap);
      }
    });
  });
  Tally all;
  tallies.each([&](const Tally& own) {
    all.make_room(own.counts.size());
    for (size_t value = 0; value < own.counts.size(); ++value) {
      for (size_t parity = 0; parity < 2; ++parity) all.counts[value][parity] += own.counts[value][parity];
      all.first_heaps[value] = std::min(all.first_heaps[value], own.first_heaps[value]);
    }
  });
  const u64 period = values.period() ? values.period()->period : 0;
  for (u64 heap = table.size() - period; heap < table.size(); ++heap) {
    const u64 repeats = (last - heap) / period;
    const u64 same_parity = period % 2 == 0 ? repeats : repeats / 2;
    all.counts[table[heap]][heap % 2] += same_parity;
    all.counts[table[heap]][1 - heap % 2] += repeats - same_parity;
  }
  return all;
}

RareHeaps rare_heaps_of(const RuleData& rule, const SgValues& values, const CountsByParity& counts, u64 last) {
  const RareMask mask = best_mask(rule, counts);
  RareHeaps rare{mask.bits, mask.parity != 0 ? std::optional(mask.offset) : std::nullopt, 0, std::nullopt};
  for (u32 value = 0; value < counts.size(); ++value) {
    for (u64 parity = 0; parity < 2; ++parity)
      rare.count += mask.is_common(value, parity) ? 0 : counts[value][parity];
  }
  // If two periods at the end have no rare heap, no heap after the table has.
  const u64 size = values.table().size();
  for (const Range heaps :
       {Range::ending(last, values.period() ? 2 * values.period()->period : 1), Range{0, size - 1}}) {
    for (u64 back = 0; back < heaps.size() && !rare.last; ++back) {
      if (!mask.is_common(static_cast<u32>(values.at(heaps.last - back)), heaps.last - back))
        rare.last = heaps.last - back;
    }
  }
  return rare;
}

// Calls `visit` with a bitmap of the cold heaps and returns true, if sieving them alone is the quickest way. It
// is not if the moves are long runs, or so short that a period is likely.
bool sieve_cold_alone(Job& job, const RuleData& given, u64 last,
                      FunctionRef<void(std::span<const u64>)> visit) {
  const RuleData& rule = given.simplest();
  const u64 moves = rule.is_subtraction() && last <= kLastHeap ? rule.max_moves(last) : 0;
  if (!sg_algorithm_named(job.algorithm()).threaded || moves == 0 || last < 2 || !given.checkpoint.empty() ||
      ClosedForm::of(rule, last))
    return false;
  if (!rule.named && (moves > 4096 * rule.finite.size() || last / 64 > rule.largest_take(last))) return false;
  const Footprint sieve = value_sieve_footprint(last, moves);
  const u64 wanted = job.tuning().always_share
                         ? kMaxThreads
                         : saturating_mul(last / 256, moves) / job.tuning().thread_grain + 1;
  const Stage stage = job.plan("a sieve for the value 0",
                               {"sieve", ceil_div(last + 1, job.tuning().always_share ? 1 : kSpanHeaps)},
                               {sieve.shared + sieve.per_slot + 12 * moves}, wanted);
  sieve_cold_heaps(job, table_moves(rule, last + 1), last, stage.workers, visit);
  return true;
}

SgStats closed_form_stats(Job& job, const ClosedForm& form, u64 last) {
  const u64 largest = form.largest_value(last);
  const u64 largest_at = form.first_in({0, last}, largest).value_or(0);
  SgStats stats{narrow_value(largest, largest_at), largest_at, {}};
  job.require(Footprint{(largest + 1) * sizeof(u128)}.total(1),
              formatted("a count for each of {} values", largest + 1));
  stats.counts.reserve(largest + 1);
  for (u64 value = 0; value <= largest; ++value) {
    stats.counts.push_back(form.count_in({0, last}, value));
    if (value % kCountedAtOnce == 0) job.poll();
  }
  return stats;
}

// Collects cold heaps, and passes them on in blocks.
class ColdBlocks {
 public:
  ColdBlocks(Job& job, const BlockVisitor& visit) : job_(job), visit_(visit) {}

  void add(u64 heap) {
    heaps_.push_back(heap);
    if (heaps_.size() == kCountedAtOnce) flush();
  }

  void flush() {
    if (!heaps_.empty()) visit_(heaps_);
    heaps_.clear();
    job_.poll();
  }

 private:
  Job& job_;
  const BlockVisitor& visit_;
  std::vector<u64> heaps_;
};

// After the table's end, the cold heaps of its last period come round again, if there are any.
void add_repeated_cold_heaps(const ValueTable& table, u64 period, u64 last, ColdBlocks& cold) {
  std::vector<u32> models;
  for (u64 heap = table.size() - period; heap < table.size(); ++heap) {
    if (table[heap] == 0) models.push_back(static_cast<u32>(heap));
  }
  for (u128 shift = period; !models.empty(); shift += period) {
    for (const u64 model : models) {
      if (model + shift > last) return;
      cold.add(static_cast<u64>(model + shift));
    }
  }
}

}  // namespace

SgSurvey sg_survey(const Rule& rule, u64 last, const Options& options) {
  Job job(options, saturating_add(last, 1));
  const RuleData& data = RuleData::of(rule);
  SgValues values(job, data, last);
  if (const auto& form = values.closed_form()) return {closed_form_stats(job, *form, last), std::nullopt};
  values.finish();
  const Tally tally = tally_of(job, values, last);
  SgSurvey survey{{static_cast<u32>(tally.counts.size() - 1), tally.first_heaps.back(), {}}, std::nullopt};
  for (const auto& [even, odd] : tally.counts) survey.stats.counts.push_back(u128{even} + odd);
  if (!data.splitting.empty()) survey.rare = rare_heaps_of(data, values, tally.counts, last);
  return survey;
}

SgStats sg_stats(const Rule& rule, u64 last, const Options& options) {
  return sg_survey(rule, last, options).stats;
}

void for_each_cold_block(const Rule& rule, u64 last, const std::function<void(std::span<const u64>)>& visit,
                         const Options& options) {
  Job job(options, saturating_add(last, 1));
  ColdBlocks cold(job, visit);
  const bool sieved = sieve_cold_alone(job, RuleData::of(rule), last, [&](std::span<const u64> bits) {
    for_each_set_bit(bits, [&](size_t heap) { cold.add(heap); });
  });
  if (sieved) return cold.flush();

  SgValues values(job, RuleData::of(rule), last, SgValues::Goal::stream);
  if (const auto& form = values.closed_form()) {
    const u128 count = form->count_in({0, last}, 0);
    for (u128 before = 0; before < count; ++before) cold.add(static_cast<u64>(form->heap_after(before, 0)));
    return cold.flush();
  }
  const ValueTable& table = values.table();
  for (Range known = values.grow(); !known.empty(); known = values.grow()) {
    for (u64 heap = known.first; heap < table.size(); ++heap) {
      if (table[heap] == 0) cold.add(heap);
    }
    cold.flush();
  }
  if (values.period()) add_repeated_cold_heaps(table, values.period()->period, last, cold);
  cold.flush();
}

u128 count_cold_heaps(const Rule& rule, u64 last, const Options& options) {
  Job job(options, saturating_add(last, 1));
  u64 count = 0;
  const bool sieved = sieve_cold_alone(job, RuleData::of(rule), last, [&](std::span<const u64> bits) {
    count = job.kernels().count_ones({reinterpret_cast<const u8*>(bits.data()), bits.size_bytes()});
  });
  if (sieved) return count;
  SgValues values(job, RuleData::of(rule), last);
  if (const auto& form = values.closed_form()) return form->count_in({0, last}, 0);
  values.finish();
  const auto [even, odd] = tally_of(job, values, last).counts[0];
  return u128{even} + odd;
}

}  // namespace sievekit
