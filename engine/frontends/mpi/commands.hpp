// The commands of sievekit-mpi. Each says how to do a chunk, and how to join the results.
#pragma once

#include "base/formatted.hpp"
#include "cli/commands/commands.hpp"
#include "io/output/sink.hpp"
#include "mpi/share.hpp"

namespace sievekit::mpi {

using detail::formatted;

void add_sums(cli::Commands& commands);
void add_gaps(cli::Commands& commands);
void add_list(cli::Commands& commands);

inline constexpr cli::Flag kJournalFlag{"--journal", "FILE",
                                        "Record finished chunks here (default: beside --output)"};
inline constexpr cli::Flag kResumeFlag{"--resume", nullptr, "Do only the chunks that the journal lacks"};

inline std::vector<cli::Flag> with_sharing(std::vector<cli::Flag> flags) {
  flags.insert(flags.end(), {{"--chunk", "WIDTH", "Numbers in each chunk (default: by each rank's pace)"},
                             kJournalFlag,
                             kResumeFlag});
  return flags;
}

inline std::string named(const std::string& command, Range range) {
  return formatted("{} {} {}", command, range.first, range.last);
}

// A narrower chunk would spend much of its time on making the sieving primes.
inline Range sieve_widths(Range range) {
  return {std::max<u64>(u64{1} << 28, 4 * detail::isqrt(range.last)), detail::kMax64};
}

// A report is opened only at the end, so that a kill leaves nothing of it. This tries it beforehand, unless it
// is a FIFO, whose reader would take that for the end.
inline void try_report(const cli::Call& call, cli::Formats formats = cli::kReportFormats) {
  if (!detail::is_written_in_place(call.output().path))
    static_cast<void>(cli::Report(call, cli::Results::one, formats));
}

}  // namespace sievekit::mpi
