// A caller's reduction over factorisations.
#include "primes/fixed_blocks.hpp"
#include "tables/run.hpp"

namespace sievekit::detail::inline tables_layer {

namespace {

// A copy of the factors of some numbers.
struct FactorPiece {
  std::vector<u32> ends;
  std::vector<u64> primes;

  void append(const FactorPiece& next) { append({0, next.ends, next.primes}, {0, next.ends.size() - 1}); }

  void append(const FactorBlock& block, Range numbers) {
    const u32 begin = numbers.first == block.first ? 0 : block.ends[numbers.first - block.first - 1];
    const auto own_ends = block.ends.subspan(numbers.first - block.first, numbers.size());
    for (const u32 end : own_ends) ends.push_back(static_cast<u32>(primes.size()) + end - begin);
    primes.insert(primes.end(), block.primes.begin() + begin, block.primes.begin() + own_ends.back());
  }
};

}  // namespace

void map_and_merge(const FactorRange& range, const std::function<MergeStep(const FactorBlock&)>& map,
                   const Options& options) {
  constexpr u64 kMinWidth = 16;
  constexpr u64 kMaxWidth = 2048;  // its factors stay in L2
  const Range numbers = table_range(range.start, range.stop);
  const Partition blocks(numbers, block_width(numbers, kMinWidth, kMaxWidth));
  SharedBlocks<FactorPiece> shared;
  const auto map_task = [&](const FactorBlock& factors, ReaderClock& clock, MergeSteps& steps) {
    const Range own = Range::starting(factors.first, factors.size());
    FactorPiece piece;
    for (u64 block = (own.first - numbers.first) / blocks.width();
         block <= (own.last - numbers.first) / blocks.width(); ++block) {
      const Range whole = blocks[block];
      const Range held = whole & own;
      piece.ends.clear();
      piece.primes.clear();
      piece.append(factors, held);
      if (held != whole)
        piece =
            shared.add(block, whole.size(), held.first, held.size(), std::move(piece)).value_or(FactorPiece());
      if (piece.ends.empty()) continue;
      const HostFloatMode mode;
      clock.time([&] { steps.push_back(map({whole.first, piece.ends, piece.primes})); });
    }
  };

  Job job(options);
  const TableQuery query{
      .range = numbers, .functions = {}, .worker_bytes = kFactorListBytes, .min_reading_width = blocks.width()};
  run_for_reader(job, query, saturating_add(numbers.first, blocks.width() - 1),
                 [&](TableRun& run, ReaderClock& clock) {
                   PerWorker<FactorLists> lists(run.workers());
                   run.in_order<MergeSteps>(
                       [&](TableRun::Block& block, MergeSteps& steps) {
                         map_task(block.factors(lists.get(block.worker())), clock, steps);
                       },
                       merge_all);
                 });
}

}  // namespace sievekit::detail::inline tables_layer
