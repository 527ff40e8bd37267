#include "sieve/linear/bands.hpp"

#include "base/errors.hpp"

namespace sievekit::detail {
namespace {

enum Step : size_t { find_cofactors, sieve_band, raise_limit, list_primes, steps };

// The numbers that the primes up to `limit` are enough to sieve. Below the square of the least prime there is
// nothing to write, which is how the first band needs no primes.
Range band_above(u64 limit, const LinearMethod& method, u64 last) {
  return Range{limit + 1, last}.up_to(std::max<u64>(limit + 1, method.least_prime) * method.least_prime - 1);
}

u64 block_width(const Tuning& tuning, const LinearMethod& method, Range range, unsigned workers) {
  const u64 share =
      ceil_div(Segment::bytes_for(range), range.size() * method.slowdown < tuning.thread_grain ? 1 : workers);
  return round_up(30 * std::min({share, u64{tuning.block_bytes}, kSegmentBytes}), RankedWord::kWidth);
}

Partition blocks_of(Range band, const Tuning& tuning, const LinearMethod& method, unsigned workers) {
  return {band, block_width(tuning, method, band, workers), RankedWord::kWidth};
}

u64 table_end(const LinearMethod& method, u64 last) {
  return std::min(last, std::max(last / method.least_prime, isqrt(last) + 30));
}

// The range up to the table's end is served from the table, so that nothing is sieved twice.
class LinearSieve final : public Sieve {
 public:
  LinearSieve(const LinearMethod& method, Job& job, const SieveStage& stage)
      : Sieve(job),
        method_(method),
        stage_(stage),
        end_(table_end(method, stage.range.last)),
        bands_(job, method, end_, stage.workers),
        copies_(stage.workers) {}

  void prepare(const Task& task) override {
    if (task.phase + 2 < stage_.phases.size()) return bands_.run(task);
    products_.emplace(bands_.table(), method_.least_prime, stage_.range.last);
  }

  Segment segment(const SegmentTask& task) override {
    if (task.range.first > end_) return bands_.sieve(*products_, task.range, task.worker);
    u8* const bits = copies_.get(task.worker).room(Segment::bytes_for(task.range));
    const Segment stored = bands_.table().copy(task.range.up_to(end_), bits);
    if (task.range.last <= end_) return stored;
    const std::span<const u8> rest = bands_.sieve(*products_, task.range.above(end_), task.worker).bits();
    u8* const seam = bits + Segment::bytes_for(task.range) - rest.size();
    const u8 before = seam == &stored.bits().back() ? *seam : 0;
    std::ranges::copy(rest, seam);
    *seam |= before;
    return {task.range, bits};
  }

 private:
  const LinearMethod& method_;
  const SieveStage& stage_;
  u64 end_;
  Bands bands_;
  std::optional<Products> products_;
  PerWorker<Buffer<u8>> copies_;
};

}  // namespace

void check_linear_limit(const char* name, u64 limit, u64 last) {
  if (last <= limit) return;
  reject("{} reaches {}, not {}; use the algorithm auto or eratosthenes-blocked", name, limit, last);
}

void count_writes(const Job& job, std::span<const ProductRun> runs) {
  if (job.tuning().writes == nullptr) return;
  for (const ProductRun& run : runs) *job.tuning().writes += run.count;
}

std::vector<Phase> Bands::phases(const LinearMethod& method, u64 last, const Tuning& tuning, unsigned workers) {
  std::vector<Phase> phases;
  for (Range band = band_above(0, method, last); !band.empty(); band = band_above(band.last, method, last)) {
    const u64 blocks = blocks_of(band, tuning, method, workers).count();
    phases.insert(phases.end(), {{"find cofactors", 1},
                                 {"sieve a band", blocks, band.size()},
                                 {"count its primes", 1},
                                 {"list its primes", blocks}});
  }
  return phases;
}

void Bands::run(const Task& task) {
  const Step step = static_cast<Step>(task.phase % steps);
  const auto block = [&] { return blocks_of(band_, job_.tuning(), method_, workers_)[task.index]; };
  if (step == find_cofactors) {
    band_ = band_above(band_.last, method_, last_);
    products_.emplace(table_, method_.least_prime, band_.last);
  }
  if (step == sieve_band) table_.store(sieve(*products_, block(), task.worker));
  if (step == raise_limit) table_.raise_limit(band_.last);
  if (step == list_primes) table_.list(job_.kernels(), block());
}

Segment Bands::sieve(const Products& products, Range block, unsigned worker) {
  auto& [scratch, bits] = memory_.get(worker);
  return method_.sieve(job_, products, block, scratch, bits);
}

SievePlan plan_linear(const LinearMethod& method, const Query& query, const Resources& machine) {
  const Range range = query.firsts();
  check_linear_limit(method.name, method.limit(), range.last);
  const u64 end = table_end(method, range.last);
  const u64 block_bytes = std::min(range.last / 30, kSegmentBytes);
  const Footprint memory{PrimeTable::bytes(end) + Products::bytes(method.least_prime, range.last),
                         block_bytes + allocated_size(method.scratch_per_byte * block_bytes)};
  const unsigned workers =
      machine.workers(1 + range.last * method.slowdown / machine.tuning.thread_grain / 2, memory);
  SieveStage stage = plain_stage(query, machine, "a linear sieve, which stores the primes that it multiplies",
                                 memory, workers, block_width(machine.tuning, method, range, workers));
  std::vector<Phase> phases = Bands::phases(method, end, machine.tuning, stage.workers);
  phases.push_back({"find cofactors", 1});
  stage.phases.insert(stage.phases.begin(), phases.begin(), phases.end());
  return {stage};
}

std::unique_ptr<Sieve> open_linear(const LinearMethod& method, Job& job, const SieveStage& stage) {
  return std::make_unique<LinearSieve>(method, job, stage);
}

}  // namespace sievekit::detail
