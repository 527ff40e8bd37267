#include "base/errors.hpp"
#include "games/period.hpp"
#include "games/values.hpp"
#include "io/rows/value_rows.hpp"

namespace sievekit {

using namespace detail;

namespace {

constexpr u64 kBlockHeaps = 65536;

}  // namespace

void for_each_sg_block(const Rule& rule, u64 last, const std::function<void(u64, std::span<const u32>)>& visit,
                       const Options& options) {
  Job job(options, saturating_add(last, 1));
  SgValues values(job, RuleData::of(rule), last, SgValues::Goal::stream);
  Buffer<u32> block(kBlockHeaps);
  for (Range known = values.grow(); !known.empty(); known = values.grow()) {
    const Partition parts(known, kBlockHeaps);
    for (u64 index = 0; index < parts.count(); ++index) {
      values.copy(parts[index], block.data());
      visit(parts[index].first, {block.data(), parts[index].size()});
      job.advance(values.repeats() ? parts[index].size() : 0);
    }
  }
}

std::vector<u32> sg_table(const Rule& rule, u64 last, const Options& options) {
  Job::require_room(saturating_mul(last, sizeof(u32)), "this table");
  std::vector<u32> table;
  table.reserve(last + 1);
  for_each_sg_block(
      rule, last,
      [&](u64 /*first*/, std::span<const u32> block) { table.insert(table.end(), block.begin(), block.end()); },
      options);
  return table;
}

void write_sg_table(const Rule& rule, u64 last, const Output& output, const Options& options) {
  struct Slot {
    Buffer<u32> values{kBlockHeaps};
    Bytes bytes;
    Chunk chunk{};
    Sink::Write write;
  };
  const RuleData& data = RuleData::of(rule);
  const ValueRows encoder(output, "heap", "value", std::span<u32>());
  Job job(options, saturating_add(last, 1));
  const Footprint memory{0, 0, std::min(last, kBlockHeaps) * (sizeof(u32) + encoder.row_bytes(last, 2))};
  Layout layout = encoder.layout(formatted("sg table {} {}", data.name, last), {0, last}, 2);
  if (!output.path.empty()) job.expect_file(layout.estimate);
  SgValues values(job, data, last, SgValues::Goal::stream, memory, last / kBlockHeaps);
  layout.on_resumed = [&](u64 first_row, std::string_view body) {
    values.restore(first_row, encoder.read_back(body));
  };
  const auto sink = Sink::open(output, layout);
  for (Range known = values.grow(); !known.empty(); known = values.grow()) {
    const Partition parts(sink->rest(known), kBlockHeaps);
    const auto produce = [&](const Task& task, Slot& slot) {
      const Range heaps = parts[task.index];
      values.copy(heaps, slot.values.data());
      slot.bytes.clear();
      encoder.append(slot.bytes, heaps.first, std::span(slot.values.data(), heaps.size()));
      slot.chunk = {view(slot.bytes), sink->checksum_of(view(slot.bytes)), heaps.last, heaps.size()};
      job.advance(values.repeats() ? heaps.size() : 0);
    };
    const Stage writing{"writing", values.workers(), memory, {{"encode", parts.count()}}};
    execute_in_order<Slot>(
        job, writing, produce,
        [&](Slot& slot) {
          slot.write = sink->reserve(slot.chunk);
          return true;
        },
        sink->writes_later());
  }
  sink->finish({});
}

std::vector<u64> wide_sg_values(const Rule& rule, std::span<const u64> heaps, const Options& options) {
  const u64 largest = heaps.empty() ? 0 : std::ranges::max(heaps);
  Job job(options, saturating_add(largest, 1));
  SgValues values(job, RuleData::of(rule), largest);
  values.finish();
  std::vector<u64> found;
  found.reserve(heaps.size());
  for (const u64 heap : heaps) found.push_back(values.at(heap));
  return found;
}

std::vector<u32> sg_values(const Rule& rule, std::span<const u64> heaps, const Options& options) {
  const std::vector<u64> wide = wide_sg_values(rule, heaps, options);
  std::vector<u32> narrow(wide.size());
  std::ranges::transform(wide, heaps, narrow.begin(), narrow_value);
  return narrow;
}

u32 sg_value(const Rule& rule, u64 heap, const Options& options) {
  return sg_values(rule, {&heap, 1}, options)[0];
}

Period sg_period(const Rule& rule, u64 limit, const Options& options) {
  const RuleData& data = RuleData::of(rule);
  Job job(options, limit);
  SgValues values(job, data, can_prove_period(data.simplest()) ? saturating_sub(limit, 1) : 0,
                  SgValues::Goal::period);
  if (!can_prove_period(data.simplest())) {
    fail(ErrorKind::not_found,
         "no table can prove a period of {}: that takes a finite set of moves or an octal code", data.name);
  }
  if (const auto& form = values.closed_form()) {
    if (form->period() > kMax64)
      fail(ErrorKind::overflow, "{} has the period {}, which does not fit uint64", data.name,
           to_string(form->period()));
    return {0, static_cast<u64>(form->period())};
  }
  if (limit > data.simplest().largest_take(kMax64)) values.finish();
  if (!values.period())
    fail(ErrorKind::not_found, "{} heaps prove no period of {}; a higher limit may", limit, data.name);
  return *values.period();
}

}  // namespace sievekit
