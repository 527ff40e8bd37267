// A long job in chunks. A question says how to summarise a chunk of its range, and how to merge the summaries.
// Whoever runs the job cuts the range and records the summaries, as words that only the question understands.
//
// A checkpoint does the chunks one after another, and sievekit-mpi deals them to its ranks. Both keep the same
// journal, so either can finish what the other began.
#pragma once

#include "chunks/ledger.hpp"
#include "sievekit/options.hpp"
#include "sievekit/plan.hpp"

namespace sievekit::detail::inline chunks_layer {

struct ChunkedJob {
  std::string name;  // all that decides the results: only the same job can resume a journal
  Range range;       // of offsets, in the frame of the job's numbers
  Range widths;      // that suit a chunk

  // Planning refuses what summarising would.
  std::function<Plan(Range chunk, const Options& options)> plan;

  // It may give its words in any number of parts, so that it need not hold them all.
  std::function<void(Range chunk, const Options& options, WordsVisitor keep)> summarise;

  std::string former_name{};  // one that an earlier version could give the same job

  // The plan of a chunk of this width at the range's end. The range's start may be refused too.
  [[nodiscard]] Plan plan_of_widest(u64 width, const Options& options) const {
    plan(range & Range::starting(range.first, 1), options);
    return plan(range & Range::ending(range.last, width), options);
  }
};

template <class Result>
struct Fold {
  ChunkedJob chunks;

  // Merges the summaries of the whole range.
  std::function<Result(const Ledger& ledger, const Options& options)> merge;

  // Refuses before the work what `merge` would refuse after it, such as a file that is in the way. The path is
  // that of the journal, if there is one.
  std::function<void(const std::string& journal_path)> check = [](const std::string& /*path*/) {};
};

}  // namespace sievekit::detail::inline chunks_layer
