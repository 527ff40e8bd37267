#include "base/errors.hpp"
#include "formats/rows/value_rows.hpp"
#include "games/period.hpp"
#include "games/values.hpp"
#include "parallel/ordered.hpp"

namespace sievekit {

using namespace detail;

namespace {

constexpr u64 kBlockHeaps = 65536;

}  // namespace

void for_each_sg_block(const Rule& rule, u64 last, const std::function<void(u64, std::span<const u32>)>& visit,
                       const Options& options) {
  Job job(options, saturating_add(last, 1));
  SgValues values(job, RuleData::of(rule), last);
  Buffer<u32> block(kBlockHeaps);
  for (Range known = values.grow(); !known.empty(); known = values.grow()) {
    const Pieces pieces(known, kBlockHeaps);
    for (u64 index = 0; index < pieces.count(); ++index) {
      values.copy(pieces[index], block.data());
      visit(pieces[index].first, {block.data(), pieces[index].size()});
      job.advance(values.period() ? pieces[index].size() : 0);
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
  };
  const RuleData& data = RuleData::of(rule);
  const ValueRows encoder(output, "heap", "value", std::span<u32>());
  Job job(options, saturating_add(last, 1));
  const Footprint footprint{0, kSlotsPerLane * kBlockHeaps * (sizeof(u32) + encoder.row_bytes(last, 4))};
  const unsigned lanes = job.fit(footprint, last / kBlockHeaps, "writing this table");
  SgValues values(job, data, last, SgValues::Goal::values, {footprint.per_lane * lanes, 0});
  const auto sink =
      Sink::open(output, encoder.layout("sg table " + data.name + " " + std::to_string(last), {0, last}, 2));
  Ring<Slot> ring;
  for (Range known = values.grow(); !known.empty(); known = values.grow()) {
    const Pieces pieces(sink->rest(known), kBlockHeaps);
    const auto produce = [&](u64 index, unsigned /*lane*/, Slot& slot) {
      const Range heaps = pieces[index];
      values.copy(heaps, slot.values.data());
      slot.bytes.clear();
      encoder.append(slot.bytes, heaps.first, std::span(slot.values.data(), heaps.size()));
      slot.chunk = {view(slot.bytes), sink->checksum_of(view(slot.bytes)), heaps.last, heaps.size()};
      job.advance(values.period() ? heaps.size() : 0);
    };
    ring.run(job, pieces.count(), lanes, produce, [&](const Slot& slot) {
      sink->write(slot.chunk);
      return true;
    });
  }
  sink->finish({});
}

u32 sg_value(const Rule& rule, u64 heap, const Options& options) {
  Job job(options, saturating_add(heap, 1));
  SgValues values(job, RuleData::of(rule), heap);
  values.finish();
  return values.at(heap);
}

SgStats sg_stats(const Rule& rule, u64 last, const Options& options) {
  Job job(options, saturating_add(last, 1));
  SgValues values(job, RuleData::of(rule), last);
  values.finish();
  const auto table = values.table();
  const auto largest = std::ranges::max_element(table);
  SgStats stats{*largest, static_cast<u64>(largest - table.begin()), std::vector<u128>(*largest + 1)};
  for (const u32 value : table) ++stats.counts[value];
  if (const auto& period = values.period()) {  // each heap of the table's last period stands for those after it
    for (u64 heap = table.size() - period->period; heap < table.size(); ++heap)
      stats.counts[table[heap]] += (last - heap) / period->period;
  }
  return stats;
}

Period sg_period(const Rule& rule, u64 limit, const Options& options) {
  const RuleData& data = RuleData::of(rule);
  Job job(options, limit);
  SgValues values(job, data, can_prove_period(data) ? saturating_sub(limit, 1) : 0, SgValues::Goal::period);
  if (!can_prove_period(data)) {
    fail(ErrorKind::not_found,
         "no table can prove a period of " + data.name + ": that takes a finite set of moves or an octal code");
  }
  if (limit > data.largest_take(kMax64)) values.finish();
  if (!values.period())
    fail(ErrorKind::not_found,
         std::to_string(limit) + " heaps prove no period of " + data.name + "; a higher limit may");
  return *values.period();
}

}  // namespace sievekit
