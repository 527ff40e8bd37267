// What `gaps` shares with its MPI form.
#pragma once

#include "cli/commands/commands.hpp"
#include "sievekit/gaps.hpp"

namespace sievekit::cli {

std::vector<Flag> gap_flags();
void report_gap(Report& report, const Gap& gap);
void report_histogram(Report& report, const std::map<u64, u64>& histogram);

}  // namespace sievekit::cli
