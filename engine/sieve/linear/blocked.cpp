// The tuned linear sieve. A wheel removes the multiples of the small primes. Every composite that it leaves is
// then written exactly once, by Euler's rule: as its least prime factor times a cofactor from rough_table.hpp.
// Segments share only that table, so any worker can take any.
#include "sieve/eratosthenes/sieving_primes.hpp"
#include "sieve/linear/rough_table.hpp"
#include "sieve/registry.hpp"

namespace sievekit::detail::inline sieve_layer {
namespace {

constexpr u64 kBlockedLimit = u64{1} << 41;

// A larger wheel takes longer to lay, but leaves a smaller table. That pays once the table outgrows the caches.
// Later the wheel grows to keep the table's end below 2^31, and so its size below 1 GiB.
u64 wheel_limit_for(u64 last) { return std::max<u64>(last >> 34 == 0 ? 250 : 400, last >> 31); }

// The kernel needs a segment to be narrower than 65000 times the least rough prime.
static_assert(30 * kSegmentBytes < u64{65000} * 250);

// Primes up to a tile's bytes over this have enough products there to be worth a visit for each tile.
constexpr u64 kTileBytesPerPrime = 16;

// Every segment asks each prime for its products, so more of them would cost more than the idle time they save.
constexpr u64 kSegmentsPerWorker = 10;

class BlockedLinearSieve final : public BitmapSieve {
 public:
  BlockedLinearSieve(Job& job, const Query& /*query*/, const SieveStage& stage)
      : BitmapSieve(job),
        wheel_(wheel_limit_for(stage.range.last)),
        table_(job, wheel_, stage.range.last),
        planes_(stage.workers) {}

  void prepare(const Task& task) override { table_.build(task); }

  void free_buffers() override { free_on_workers(job_, planes_.size(), planes_); }

  Segment segment(const SegmentTask& task) override {
    const Kernels& kernels = job_.kernels();
    const u64 tile_bytes = job_.tuning().tile_bytes;
    const u64 origin = round_down(task.range.first, 30);
    const size_t words = round_up(Segment::bytes_for(task.range), kPlaneStep) / 4;
    u32* const plane = planes_.get(task.worker).room(words);
    const auto cross_off = [&](std::span<const Cofactor> primes, Range range) {
      table_.for_each_run(primes, range, [&](std::span<const ProductRun> runs) {
        kernels.cross_off_products(plane, origin, runs);
      });
    };
    const std::span<const Cofactor> primes = table_.primes();
    const auto large = std::ranges::upper_bound(primes, tile_bytes / kTileBytesPerPrime, {}, &Cofactor::m);
    std::vector<PresieveBuffer> state = wheel_.at(origin / 30);
    const Partition tiles(task.range, 30 * tile_bytes, 30);
    for (u64 tile = 0; tile < tiles.count(); ++tile) {
      const size_t first = tile * tile_bytes / 4;
      wheel_.lay(kernels, state, {plane + first, std::min<size_t>(tile_bytes / 4, words - first)});
      cross_off({primes.begin(), large}, tiles[tile]);
    }
    cross_off({large, primes.end()}, task.range);

    for (u32& word : std::span(plane, words)) word = ~word;
    const Segment segment(task.range, reinterpret_cast<u8*>(plane));
    for (const u64 prime : small_primes(task.range.up_to(wheel_.limit()))) segment.add(prime);
    return segment;
  }

 private:
  Wheel wheel_;
  RoughTable table_;
  PerWorker<Buffer<u32>> planes_;
};

SievePlan plan_linear_blocked(const Query& query, const Resources& machine) {
  const Range range = query.firsts();

  const u64 wheel_limit = wheel_limit_for(range.last);
  const Footprint memory{RoughTable::bytes(wheel_limit, range.last) + kMiB, 8 * u64{machine.tuning.tile_bytes}};
  const u64 work = range.size() + 16 * RoughTable::end_for(wheel_limit, range.last);
  const unsigned workers = machine.workers(1 + work / machine.tuning.thread_grain, memory);
  const u64 share = ceil_div(Segment::bytes_for(range), workers == 1 ? 1 : kSegmentsPerWorker * workers);
  const u64 bytes =
      std::min({round_up(share, machine.tuning.tile_bytes), u64{machine.tuning.block_bytes}, kSegmentBytes});
  SieveStage stage = plain_stage(query, machine, "a linear sieve with a wheel and a table of cofactors", memory,
                                 workers, 30 * bytes);
  const std::vector<Phase> phases = RoughTable::phases(wheel_limit, range.last, machine.tuning);
  stage.phases.insert(stage.phases.begin(), phases.begin(), phases.end());
  return {stage};
}

}  // namespace

const Variant kLinearBlocked{"linear-blocked",
                             "the linear sieve with a wheel and cache blocks, up to 2^41",
                             true,
                             plan_linear_blocked,
                             open_sieve<BlockedLinearSieve>,
                             kBlockedLimit};

}  // namespace sievekit::detail::inline sieve_layer
