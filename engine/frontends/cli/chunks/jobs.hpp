// Long jobs in chunks. Each says how to do a chunk, and how to join the results. --checkpoint does the chunks
// one after another, and sievekit-mpi deals them to its ranks. Both keep the same journal, so either can finish
// what the other began.
#pragma once

#include "base/frame.hpp"
#include "cli/carry_out.hpp"
#include "cli/chunks/chunks.hpp"
#include "sievekit/tables.hpp"

namespace sievekit::cli {

struct ChunkedJob {
  std::string name;  // all that decides the results: only the same job can resume a journal
  Range range;       // of offsets, in the frame of the job's numbers
  Range widths;      // that suit a chunk

  // Planning refuses what running would.
  std::function<Plan(Range chunk, const Options& options)> plan;
  std::function<Words(Range chunk, const Options& options)> run;

  // Where the journal is: what can be checked before the work, and the report of all the chunks.
  std::function<void(const Chunks& so_far)> check;
  std::function<void(const std::vector<const Words*>& in_order)> report;

  // In place of `run`, for a chunk that was begun before the job was resumed.
  decltype(run) run_again{};

  [[nodiscard]] const auto& runner(bool again) const { return again && run_again ? run_again : run; }
};

// The call must outlive these.
ChunkedJob count_in_chunks(const Call& call);
ChunkedJob sum_in_chunks(const Call& call);
ChunkedJob table_sums_in_chunks(const Call& call);
ChunkedJob gaps_in_chunks(const Call& call);

// A narrower chunk would spend much of its time on making the sieving primes.
Range sieve_widths(WideRange numbers);

// The plan of the widest chunk. The range's other end may be refused too.
Plan plan_of_chunk(const ChunkedJob& job, u64 width, const Options& options);

// Opens the journal, unless the path is empty, and makes the job's checks.
void open_journal(const Call& call, const ChunkedJob& job, const std::string& path, bool resume,
                  Chunks& chunks);

// A report is opened only at the end, so that a kill leaves nothing of it. This tries it beforehand, unless it
// is a FIFO, whose reader would take that for the end.
void try_report(const Call& call, Formats formats = kReportFormats);

// A gap belongs to the part that has the prime that opens it, so a part's last gap ends at the first prime
// beyond it.
wide::GapListing gaps_that_begin_in(WideRange part, wide::GapListing whole);

// The sums of several functions over a range, from one pass.
Plan plan_table_sums(const std::vector<Function>& functions, Range range, const Options& options);
std::vector<WideSum> table_sums(const std::vector<Function>& functions, Range range, const Options& options);
void report_table_sums(const Call& call, Report& report, std::span<const WideSum> sums);

}  // namespace sievekit::cli
