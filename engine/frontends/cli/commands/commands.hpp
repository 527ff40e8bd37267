// Each file of this folder defines one command, or one family of them.
#pragma once

#include "cli/report.hpp"

namespace sievekit::cli {

using Commands = std::vector<Command>;

void add_count(Commands& commands);
void add_list(Commands& commands);
void add_sum(Commands& commands);
void add_nth(Commands& commands);
void add_is_prime(Commands& commands);
void add_gaps(Commands& commands);
void add_factor(Commands& commands);
void add_table(Commands& commands);
void add_file(Commands& commands);
void add_game(Commands& commands);
void add_sg(Commands& commands);
void add_info(Commands& commands);

// --dist, --tuplet, --pattern, --mod and --residue, then `more`.
std::vector<Flag> pattern_flags(std::initializer_list<Flag> more = {});
Pattern pattern_of(const Call& call);

}  // namespace sievekit::cli
