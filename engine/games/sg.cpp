// Sprague-Grundy values: tables, single heaps and periods.
#include "base/errors.hpp"
#include "games/boards/questions.hpp"
#include "games/period.hpp"
#include "games/values.hpp"
#include "io/output/plan_output.hpp"
#include "io/rows/value_rows.hpp"

namespace sievekit {

using namespace detail;

namespace {

constexpr u64 kBlockHeaps = 65536;
constexpr u64 kLikelyValueDigits = 2;

class SgTableWriter {
 public:
  SgTableWriter(Job& job, const RuleData& rule, u64 last, const Output& output)
      : job_(job),
        output_(output),
        encoder_(output, "heap", last, {{.name = "value", .type = WordType::of<u32>()}}),
        layout_(encoder_.layout(formatted("sg table {} {}", rule.name, last), {0, last}, kLikelyValueDigits)),
        memory_{.per_worker = std::min(last, kBlockHeaps) * sizeof(u32),
                .per_slot = std::min(last, kBlockHeaps) * encoder_.row_bytes(last, kLikelyValueDigits)} {
    plan_output(job, output, layout_);
    values_.emplace(job, rule, last, SgValues::Goal::stream, memory_, last / kBlockHeaps);
  }

  void run() {
    layout_.on_resumed = [&](u64 first_row, std::string_view body) {
      values_->restore(first_row, encoder_.read_back(body));
    };
    RowWriter writer(encoder_.format(), output_, layout_);
    for (Range known = values_->grow(); !known.empty(); known = values_->grow())
      write(writer.rest(known), writer);
    writer.finish();
  }

 private:
  void write(Range known, RowWriter& writer) {
    const Partition parts(known, kBlockHeaps);
    const Stage writing{"writing", values_->workers(), memory_, {{"encode", parts.count()}}};
    PerWorker<Buffer<u32>> buffers(writing.workers);
    writer.write(StageTasks{job_, writing}, [&](const Task& task, RowWriter::Batch& batch) {
      const Range heaps = parts[task.index];
      const std::span values(buffers.get(task.worker).room(heaps.size()), heaps.size());
      values_->copy(heaps, values.data());
      encoder_.encode(heaps, std::array{IntegerSpan(values)}, batch);
      job_.advance(values_->repeats() ? heaps.size() : 0);
    });
  }

  Job& job_;
  const Output& output_;
  ValueRows encoder_;
  Layout layout_;
  Footprint memory_;
  std::optional<SgValues> values_;
};

Work<void> plan_table_file(Job& job, const RuleData& rule, const Extent& last, const Output& output) {
  if (rule.is_board()) return plan_write_board(job, rule, last, output);
  return work_of<SgTableWriter>(job, rule, rule.last_heap(last), output);
}

Period period_from(SgValues& values, const RuleData& rule, u64 limit) {
  if (const auto& form = values.closed_form()) {
    if (form->period() > kMax64)
      fail(ErrorKind::overflow, "{} has the period {}, which does not fit uint64", rule.name,
           to_string(form->period()));
    return {0, static_cast<u64>(form->period())};
  }
  if (limit > rule.simplest().largest_take(kMax64)) values.finish();
  if (!values.period())
    fail(ErrorKind::not_found, "{} heaps prove no period of {}; a higher limit may", limit, rule.name);
  return *values.period();
}

}  // namespace

void for_each_sg_block(const Rule& rule, Extent last,
                       const std::function<void(u64, std::span<const u32>)>& visit, const Options& options) {
  Job job(options);
  const RuleData& data = RuleData::of(rule);
  if (data.is_board()) return in_host_mode(visit)(0, board_table(job, data, last));
  SgValues values(job, data, data.last_heap(last), SgValues::Goal::stream);
  Buffer<u32> block(kBlockHeaps);
  for (Range known = values.grow(); !known.empty(); known = values.grow()) {
    const Partition parts(known, kBlockHeaps);
    for (u64 index = 0; index < parts.count(); ++index) {
      values.copy(parts[index], block.data());
      in_host_mode(visit)(parts[index].first, std::span(block.data(), parts[index].size()));
      job.advance(values.repeats() ? parts[index].size() : 0);
    }
  }
}

std::vector<u32> sg_table(const Rule& rule, Extent extent, const Options& options) {
  if (RuleData::of(rule).is_board()) {
    Job job(options);
    return board_table(job, RuleData::of(rule), extent);
  }
  const u64 last = RuleData::of(rule).last_heap(extent);
  require_memory(saturating_mul(last, sizeof(u32)), "this table");
  std::vector<u32> table;
  table.reserve(last + 1);
  for_each_sg_block(
      rule, last,
      [&](u64 /*first*/, std::span<const u32> block) { table.insert(table.end(), block.begin(), block.end()); },
      options);
  return table;
}

Planned<void> plan_write_sg_table(const Rule& rule, Extent last, const Output& output, const Options& options) {
  return planned<void>(options,
                       [=](Job& job) { return plan_table_file(job, RuleData::of(rule), last, output); });
}

void write_sg_table(const Rule& rule, Extent last, const Output& output, const Options& options) {
  Job job(options);
  plan_table_file(job, RuleData::of(rule), last, output)();
}

Planned<std::vector<u64>> plan_wide_sg_values(const Rule& rule, std::span<const u64> heaps,
                                              const Options& options) {
  return planned<std::vector<u64>>(
      options,
      [rule, own = std::vector(heaps.begin(), heaps.end())](Job& job) mutable -> Work<std::vector<u64>> {
        if (RuleData::of(rule).is_board()) return plan_board_values(job, RuleData::of(rule), own);
        const u64 largest = own.empty() ? 0 : std::ranges::max(own);
        return [&own, values = std::make_shared<SgValues>(job, RuleData::of(rule), largest)] {
          values->finish();
          for (u64& heap : own) heap = values->at(heap);
          return std::move(own);
        };
      });
}

std::vector<u64> wide_sg_values(const Rule& rule, std::span<const u64> heaps, const Options& options) {
  return plan_wide_sg_values(rule, heaps, options).run();
}

std::vector<u32> sg_values(const Rule& rule, std::span<const u64> heaps, const Options& options) {
  const std::vector<u64> wide = wide_sg_values(rule, heaps, options);
  std::vector<u32> narrow(wide.size());
  std::ranges::transform(wide, heaps.first(wide.size()), narrow.begin(), narrow_value);
  return narrow;
}

u32 sg_value(const Rule& rule, Whole heap, const Options& options) {
  return sg_values(rule, std::array<u64, 1>{heap}, options)[0];
}

u32 sg_value(const Rule& rule, const std::array<u64, 2>& heaps, const Options& options) {
  if (rule.heaps() == 1)
    static_cast<void>(RuleData::of(rule).last_heap({heaps[0], heaps[1]}));  // which rejects them
  return sg_values(rule, heaps, options)[0];
}

Planned<Period> plan_sg_period(const Rule& rule, Limit limit, const Options& options) {
  return planned<Period>(options, [=](Job& job) {
    const RuleData& data = RuleData::of(rule);
    sg_algorithm_named(job.algorithm());  // a wrong name is the first thing to mend
    if (data.is_board()) reject("only a game of one heap has a period here, and {} has two", data.name);
    if (!can_prove_period(data.simplest()))
      fail(ErrorKind::not_found,
           "no table can prove a period of {}: that takes a finite set of moves or an octal code", data.name);
    const auto values = std::make_shared<SgValues>(job, data, saturating_sub(limit, 1), SgValues::Goal::period);
    return [values, &data, limit] { return period_from(*values, data, limit); };
  });
}

Period sg_period(const Rule& rule, Limit limit, const Options& options) {
  return plan_sg_period(rule, limit, options).run();
}

}  // namespace sievekit
