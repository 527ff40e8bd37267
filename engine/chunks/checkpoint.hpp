// Options::checkpoint: the chunks of a job, one after another.
#pragma once

#include "chunks/fold.hpp"
#include "kernels/floating_point.hpp"

namespace sievekit::detail::inline chunks_layer {

// Those for the jobs that summarise a chunk and that merge.
Options without_checkpoint(Options options);

// Does the chunks that the ledger lacks.
void finish_chunks(const ChunkedJob& job, Ledger& ledger, const Options& options);

// The file stays, so the same job then only merges what it holds.
template <class Result>
Planned<Result> plan_with_checkpoint(Fold<Result> fold, const Options& options) {
  Plan plan = fold.chunks.plan_of_widest(fold.chunks.widths.first, without_checkpoint(options));
  return {std::move(plan), [fold = std::move(fold), options] {
            const DefaultFloatMode float_mode;
            fold.check(options.checkpoint);
            Ledger ledger(fold.chunks.range, options.checkpoint, fold.chunks.name,
                          {.resume = true, .former_job = fold.chunks.former_name});
            finish_chunks(fold.chunks, ledger, options);
            return fold.merge(ledger, without_checkpoint(options));
          }};
}

}  // namespace sievekit::detail::inline chunks_layer
