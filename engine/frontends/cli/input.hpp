#pragma once

#include "cli/report.hpp"

namespace sievekit::cli {

// Passes the operands after the first `skipped`, or else the numbers on standard input, to `answer` in batches.
// Each batch is flushed, so that a person or a program that waits for an answer gets it. A word that is no
// number is reported, and the rest are still answered.
void for_each_input_batch(Call& call, Report& report, const std::function<void(std::span<const u128>)>& answer,
                          size_t skipped = 0);

}  // namespace sievekit::cli
