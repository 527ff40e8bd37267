// The commands of sievekit-mpi.
#pragma once

#include "console/questions.hpp"
#include "mpi/share.hpp"

namespace sievekit::mpi {

void add_totals(cli::Commands& commands);
void add_list(cli::Commands& commands);

inline constexpr cli::Flag kJournalFlag{"--journal", "FILE",
                                        "Record finished chunks here (default: beside --output)"};
inline constexpr cli::Flag kResumeFlag{"--resume", nullptr, "Do only the chunks that the journal lacks"};

}  // namespace sievekit::mpi
