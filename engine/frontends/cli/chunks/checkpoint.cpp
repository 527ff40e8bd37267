#include "cli/chunks/checkpoint.hpp"

#include "base/stopwatch.hpp"
#include "cli/chunks/dealer.hpp"

namespace sievekit::cli {

using namespace detail;

void run_with_checkpoint(const Call& call, const ChunkedJob& job) {
  const std::string path = call.text("--checkpoint").value_or("");
  if (path.empty()) reject("the checkpoint file needs a name");
  const Plan plan = plan_of_chunk(job, job.widths.first, call.options());
  if (call.is_dry_run()) return print_plan(call, plan);
  Chunks chunks(job.range);
  open_journal(call, job, path, true, chunks);

  const u64 total = job.range.size() - chunks.finished_size();
  u64 done = 0;
  Dealer dealer(chunks.unfinished(), job.widths, 1);
  for (Range chunk = dealer.deal(0); !chunk.empty(); chunk = dealer.deal(0)) {
    Options options = call.options();
    if (options.progress) {
      options.progress = [&](const Progress& own) {
        const double share = real(own.done) / real(std::max<u64>(own.total, 1));
        call.options().progress({done + saturating_cast(share * real(chunk.size())), total});
      };
    }
    const Stopwatch watch;
    chunks.add(chunk, job.run(chunk, options));
    dealer.report(0, chunk, watch.seconds());
    done += chunk.size();
  }
  job.report(chunks.results());
}

}  // namespace sievekit::cli
