// A linear sieve a segment at a time, as plainly as it can be: no wheel, a byte a number, one write a
// composite.
//
// Its table of primes grows a band at a time. With the primes up to L known, all blocks up to 2 L are
// independent, and go to the workers. The range up to the table's end is then served from the table, so that
// nothing is sieved twice.
#include "sieve/linear/products.hpp"
#include "sieve/registry.hpp"

namespace sievekit::detail::inline sieve_layer {
namespace {

constexpr u64 kSegmentedLimit = (u64{1} << 33) - 1;  // the table's primes are 32-bit
constexpr u64 kSegmentedSlowdown = 30;               // against the blocked sieve of Eratosthenes

enum BandStep : size_t { find_cofactors, sieve_band, raise_limit, list_primes, band_steps };

// The numbers that the primes up to `limit` are enough to sieve. Below 4 there is nothing to write, which is
// how the first band needs no primes.
Range band_above(u64 limit, u64 last) {
  return Range{limit + 1, last}.up_to(2 * std::max<u64>(limit + 1, 2) - 1);
}

Partition blocks_of(Range range, const Tuning& tuning, unsigned workers) {
  const u64 share = ceil_div(Segment::bytes_for(range),
                             range.size() * kSegmentedSlowdown < tuning.thread_grain ? 1 : workers);
  return {range, round_up(30 * std::min({share, u64{tuning.block_bytes}, kSegmentBytes}), RankedWord::kWidth),
          RankedWord::kWidth};
}

u64 table_end(u64 last) { return std::min(last, std::max(last / 2, isqrt(last) + 30)); }

class SegmentedLinearSieve final : public BitmapSieve {
 public:
  SegmentedLinearSieve(Job& job, const Query& /*query*/, const SieveStage& stage)
      : BitmapSieve(job),
        stage_(stage),
        end_(table_end(stage.range.last)),
        table_(end_),
        workers_(stage.workers) {}

  void prepare(const Task& task) override {
    const auto step = static_cast<BandStep>(task.phase % band_steps);
    const auto block = [&] { return blocks_of(band_, job_.tuning(), stage_.workers)[task.index]; };
    if (step == find_cofactors) {
      band_ = band_above(band_.last, end_);
      products_.emplace(table_, band_.empty() ? stage_.range.last : band_.last);
    }
    if (step == sieve_band) table_.store(sieve(block(), task.worker));
    if (step == raise_limit) table_.raise_limit(band_.last);
    if (step == list_primes) table_.list(job_.kernels(), block());
  }

  Segment segment(const SegmentTask& task) override {
    if (task.range.first > end_) return sieve(task.range, task.worker);
    u8* const bits = workers_.get(task.worker).copy.room(Segment::bytes_for(task.range));
    const Segment stored = table_.copy(task.range.up_to(end_), bits);
    if (task.range.last <= end_) return stored;
    const std::span<const u8> rest = sieve(task.range.above(end_), task.worker).bits();
    u8* const seam = bits + Segment::bytes_for(task.range) - rest.size();
    const u8 before = seam == &stored.bits().back() ? *seam : 0;
    std::ranges::copy(rest, seam);
    *seam |= before;
    return {task.range, bits};
  }

 private:
  struct Worker {
    Buffer<u8> composite;
    Buffer<u8> bits;
    Buffer<u8> copy;
  };

  Segment sieve(Range range, unsigned worker) {
    u8* const composite = workers_.get(worker).composite.room(range.size());
    std::fill_n(composite, range.size(), 0);
    products_->for_each_run(job_.kernels(), range, [&](std::span<const ProductRun> runs) {
      u8* const flags = composite;
      const u64 first = range.first;
      for (const auto [primes, count, cofactor] : runs) {
        for (const u64 prime : std::span(primes, count)) flags[cofactor * prime - first] = 1;
      }
    });
    return Segment::pack(range, workers_.get(worker).bits,
                         [=](u64 n) { return composite[n - range.first] == 0; });
  }

  const SieveStage& stage_;
  u64 end_;
  PrimeTable table_;
  Range band_ = Range::none();  // the one that is being added
  std::optional<Products> products_;
  PerWorker<Worker> workers_;
};

SievePlan plan_linear_segmented(const Query& query, const Resources& machine) {
  const Range range = query.firsts();

  const u64 end = table_end(range.last);
  const u64 block_bytes = std::min(range.last / 30, kSegmentBytes);
  const Footprint memory{PrimeTable::bytes(end) + Products::bytes(range.last),
                         block_bytes + allocated_size(30 * block_bytes)};
  const unsigned workers =
      machine.workers(1 + range.last * kSegmentedSlowdown / machine.tuning.thread_grain / 2, memory);
  SieveStage stage = plain_stage(query, machine, "a linear sieve, which stores the primes that it multiplies",
                                 memory, workers, blocks_of(range, machine.tuning, workers).width());
  std::vector<Phase> phases;
  for (Range band = band_above(0, end); !band.empty(); band = band_above(band.last, end)) {
    const u64 blocks = blocks_of(band, machine.tuning, stage.workers).count();
    phases.insert(phases.end(), {{"find cofactors", 1},
                                 {"sieve a band", blocks, band.size()},
                                 {"count its primes", 1},
                                 {"list its primes", blocks}});
  }
  phases.push_back({"find cofactors", 1});
  stage.phases.insert(stage.phases.begin(), phases.begin(), phases.end());
  return {stage};
}

}  // namespace

const Variant kLinearSegmented{"linear-segmented",
                               "the linear sieve in plain segments, up to 2^33",
                               true,
                               plan_linear_segmented,
                               open_sieve<SegmentedLinearSieve>,
                               kSegmentedLimit};

}  // namespace sievekit::detail::inline sieve_layer
