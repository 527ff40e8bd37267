// The cold heaps, those of value 0: from a closed form, from a sieve for that one value, or from the table.
#include "games/boards/questions.hpp"
#include "games/misere.hpp"
#include "games/shifts.hpp"
#include "games/subtraction/value_sieve.hpp"
#include "games/tally.hpp"
#include "io/output/plan_output.hpp"
#include "io/rows/row_writer.hpp"

namespace sievekit {

using namespace detail;

namespace {

constexpr u64 kColdBlockHeaps = 8192;

// Collects cold heaps, and passes them on in blocks.
class ColdBlocks {
 public:
  ColdBlocks(Job& job, const BlockVisitor& visit, u64 shift) : job_(job), visit_(visit), shift_(shift) {}

  void add(u64 heap) {
    heaps_.push_back(heap + shift_);
    if (heaps_.size() == kColdBlockHeaps) flush();
  }

  void flush() {
    if (!heaps_.empty()) visit_(heaps_);
    heaps_.clear();
    job_.poll();
  }

 private:
  Job& job_;
  const BlockVisitor& visit_;
  u64 shift_;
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

// Whether sieving the cold heaps alone is the quickest way. It is not if the moves are long runs, or so short
// that a period is likely.
bool is_sieved_alone(const Job& job, const RuleData& given, u64 last) {
  constexpr u64 kMaxMovesPerRun = 4096;
  constexpr u64 kHeapsPerMoveForPeriod = 64;
  const RuleData& rule = given.simplest();
  const u64 moves = rule.is_subtraction() && last <= kLastHeap ? rule.max_moves(last) : 0;
  if (!sg_algorithm_named(job.algorithm()).threaded || moves == 0 || last < 2) return false;
  if (!given.checkpoint.empty() || ClosedForm::of(rule, last)) return false;
  return rule.named || (moves <= kMaxMovesPerRun * rule.finite.size() &&
                        last / kHeapsPerMoveForPeriod <= rule.largest_take(last));
}

class NormalColdHeaps {
 public:
  NormalColdHeaps(Job& job, const RuleData& rule, u64 last, SgValues::Goal goal)
      : job_(job), rule_(rule.simplest()), last_(last) {
    if (is_sieved_alone(job, rule, last)) {
      plan_sieve();
    } else {
      values_.emplace(job, rule, last, goal);
    }
  }

  // How many there are at least. Every heap is cold or a move above a cold one.
  [[nodiscard]] u64 min_count() const {
    if (values_ && values_->closed_form())
      return saturating_cast(static_cast<double>(values_->closed_form()->count_in({0, last_}, 0)));
    return rule_.finite.empty() ? 1 : last_ / saturating_add(rule_.max_moves(last_), 1);
  }

  u128 count() {
    u128 count = 0;
    if (!values_) {
      sieve([&](std::span<const u64> bits) {
        count = job_.kernels().count_ones({reinterpret_cast<const u8*>(bits.data()), bits.size_bytes()});
      });
    } else if (const auto& form = values_->closed_form()) {
      count = form->count_in({0, last_}, 0);
    } else {
      values_->finish();
      const auto [even, odd] = tally_of(job_, *values_, last_).counts[0];
      count = u128{even} + odd;
    }
    return count;
  }

  void add_to(ColdBlocks& cold) {
    if (!values_) {
      sieve([&](std::span<const u64> bits) { for_each_set_bit(bits, [&](size_t heap) { cold.add(heap); }); });
    } else if (const auto& form = values_->closed_form()) {
      const u128 count = form->count_in({0, last_}, 0);
      for (u128 before = 0; before < count; ++before) cold.add(static_cast<u64>(form->heap_after(before, 0)));
    } else {
      add_from_table(cold);
    }
  }

 private:
  void plan_sieve() {
    constexpr u64 kHeapsPerVector = 256;
    constexpr u64 kBytesPerMove = sizeof(u64) + sizeof(u32);  // while table_moves narrows them
    const Tuning& tuning = job_.tuning();
    const u64 moves = rule_.max_moves(last_);
    const Footprint sieve = value_sieve_footprint(last_, moves);
    const u64 worthwhile = saturating_mul(last_ / kHeapsPerVector, moves) / tuning.thread_grain + 1;
    const u64 spans = ceil_div(last_ + 1, kSpanHeaps);
    const Footprint memory{sieve.shared + sieve.per_slot + kBytesPerMove * moves};
    sieve_workers_ = job_.plan("a sieve for the value 0", {"sieve", spans}, memory, worthwhile).workers;
    job_.expect(last_ + 1);
  }

  void sieve(FunctionRef<void(std::span<const u64> bits)> visit) {
    const auto planner = [&](const SieveRequest& request) {
      return plan_value_sieve(request, job_.tuning(), sieve_workers_);
    };
    sieve_cold_heaps(job_, table_moves(rule_, last_ + 1), last_, planner, visit);
  }

  void add_from_table(ColdBlocks& cold) {
    const ValueTable& table = values_->table();
    for (Range known = values_->grow(); !known.empty(); known = values_->grow()) {
      for (u64 heap = known.first; heap < table.size(); ++heap) {
        if (table[heap] == 0) cold.add(heap);
      }
      cold.flush();
    }
    if (values_->period()) add_repeated_cold_heaps(table, values_->period()->period, last_, cold);
  }

  Job& job_;
  const RuleData& rule_;
  u64 last_;
  std::optional<SgValues> values_;  // none if the cold heaps are sieved alone
  unsigned sieve_workers_ = 1;
};

// In either play.
class ColdHeaps {
 public:
  ColdHeaps(Job& job, const RuleData& rule, u64 last, SgValues::Goal goal) : job_(job) {
    if (!rule.is_misere()) {
      normal_.emplace(job, rule, last, goal);
    } else if (!rule.is_subtraction()) {
      octal_.emplace(job, rule, last);
    } else if (const ShiftedGame& game = shifted_.emplace(rule); last >= game.shift) {
      normal_.emplace(job, game.normal, last - game.shift, goal);
    }
  }

  [[nodiscard]] u64 min_count() const { return normal_ ? normal_->min_count() : 0; }

  u128 count() {
    u128 count = normal_ ? normal_->count() : 0;
    if (octal_) octal_->for_each_cold_heap([&](u64 /*heap*/) { ++count; });
    return count;
  }

  void for_each_block(const BlockVisitor& visit) {
    ColdBlocks cold(job_, visit, shifted_ ? shifted_->shift : 0);
    if (normal_) normal_->add_to(cold);
    if (octal_) octal_->for_each_cold_heap([&](u64 heap) { cold.add(heap); });
    cold.flush();
  }

 private:
  Job& job_;
  std::optional<ShiftedGame> shifted_;
  std::optional<NormalColdHeaps> normal_;
  std::optional<MisereOctal> octal_;
};

// Counts the cold heaps of two small tables, and takes their number to go on growing by the same power. That
// holds for a period, and nearly for sets such as the squares.
u64 likely_cold_heaps(const RuleData& rule, u64 last) {
  constexpr u64 kSampleHeaps = 16384;
  constexpr u64 kSampleRatio = 16;
  RuleData unsaved = rule.simplest();
  unsaved.checkpoint.clear();
  unsaved.play = Play::normal;  // which has about as many
  const auto count_up_to = [&](u64 heap) {
    const Options options{.threads = 1};
    Job job(options);
    return static_cast<double>(ColdHeaps(job, unsaved, heap, SgValues::Goal::values).count());
  };
  const double in_sample = count_up_to(std::min(last, kSampleHeaps));
  const bool has_unseen_moves = !rule.finite.empty() && rule.largest_take(last) > kSampleHeaps / kSampleRatio;
  if (last <= kSampleHeaps || has_unseen_moves) return saturating_cast(in_sample);
  const double power =
      std::log(in_sample / count_up_to(kSampleHeaps / kSampleRatio)) / std::log(real(kSampleRatio));
  return saturating_cast(in_sample * std::pow(real(last) / real(kSampleHeaps), std::min(power, 1.0)));
}

}  // namespace

void for_each_cold_block(const Rule& rule, Extent last, const BlockVisitor& visit, const Options& options) {
  Job job(options);
  const RuleData& data = RuleData::of(rule);
  if (data.is_board()) return for_each_cold_cell_block(job, data, last, in_host_mode(visit));
  ColdHeaps(job, data, data.last_heap(last), SgValues::Goal::stream).for_each_block(in_host_mode(visit));
}

Planned<u128> plan_count_cold_heaps(const Rule& rule, Extent last, const Options& options) {
  return planned<u128>(options, [=](Job& job) -> Work<u128> {
    const RuleData& data = RuleData::of(rule);
    if (data.is_board()) return plan_count_cold_cells(job, data, last);
    const auto cold = std::make_shared<ColdHeaps>(job, data, data.last_heap(last), SgValues::Goal::values);
    return [cold] { return cold->count(); };
  });
}

u128 count_cold_heaps(const Rule& rule, Extent last, const Options& options) {
  return plan_count_cold_heaps(rule, last, options).run();
}

Planned<void> plan_write_cold_heaps(const Rule& rule, Extent extent, const Output& output,
                                    const Options& options) {
  return planned<void>(options, [=](Job& job) -> Work<void> {
    if (RuleData::of(rule).is_board()) return plan_write_cold_cells(job, RuleData::of(rule), extent, output);
    const u64 last = RuleData::of(rule).last_heap(extent);
    const RowFormat format(choose_form(output, {Format::csv, Format::tsv, Format::bfile}, "cold heaps"),
                           {{"heap", last}});
    plan_sink(job, output);
    const auto cold = std::make_shared<ColdHeaps>(job, RuleData::of(rule), last, SgValues::Goal::stream);
    const u64 likely_rows = output.path.empty() ? 0 : likely_cold_heaps(RuleData::of(rule), last);
    const Layout layout = format.layout(formatted("sg cold {} {}", RuleData::of(rule).name_with_play(), last),
                                        std::max(cold->min_count(), likely_rows), digits_in(last));
    plan_output(job, output, layout);
    return [&output, format, layout, cold] {
      RowWriter writer(format, output, layout);
      cold->for_each_block([&](std::span<const u64> heaps) {
        for (const u64 heap : heaps) writer.add({heap});
        writer.flush();
      });
      writer.finish();
    };
  });
}

void write_cold_heaps(const Rule& rule, Extent last, const Output& output, const Options& options) {
  plan_write_cold_heaps(rule, last, output, options).run();
}

}  // namespace sievekit
