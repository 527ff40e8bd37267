#include "chunks/checkpoint.hpp"

#include "base/stopwatch.hpp"
#include "chunks/dealer.hpp"

namespace sievekit::detail::inline chunks_layer {

Options without_checkpoint(Options options) {
  options.checkpoint.clear();
  return options;
}

void finish_chunks(const ChunkedJob& job, Ledger& ledger, const Options& options) {
  const u64 total = job.range.size() - ledger.finished_size();
  u64 done = 0;
  Dealer dealer(ledger.unfinished(), job.widths, 1);
  for (Range chunk = dealer.deal(0); !chunk.empty(); chunk = dealer.deal(0)) {
    Options own = without_checkpoint(options);
    if (options.progress) {
      own.progress = [&](const Progress& within) {
        const auto share = static_cast<u64>(u128{chunk.size()} * within.done / std::max<u64>(within.total, 1));
        options.progress({done + share, total});
      };
    }
    const Stopwatch watch;
    ledger.add(chunk, [&](WordsVisitor keep) { job.summarise(chunk, own, keep); });
    dealer.report(0, chunk, watch.seconds());
    done += chunk.size();
  }
}

}  // namespace sievekit::detail::inline chunks_layer
