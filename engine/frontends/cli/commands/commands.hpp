// Each file of this folder defines one command, or one family of them.
#pragma once

#include "cli/carry_out.hpp"
#include "cli/input.hpp"
#include "sievekit/gaps.hpp"
#include "sievekit/graph.hpp"
#include "sievekit/running.hpp"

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

// All of those.
Commands basic_commands();

// --dist, --dry-run, --tuplet, --pattern, --forms, --mod and --residue, then `more`.
std::vector<Flag> pattern_flags(std::initializer_list<Flag> more = {});
Pattern pattern_of(const Call& call, bool all_classes = false);  // the latter ignores --mod

// Its range, or the shard of that, and its pattern.
wide::Listing listing_of(const Call& call, bool all_classes = false);

// Whether --mod asks for every class.
bool wants_all_classes(const Call& call);

// What count and sum do with --every.
void write_running_totals(const Call& call, RunningTotals::Kind kind);

// The functions and the range, or its shard, of a table.
std::vector<Function> functions_of(const Call& call);
Range table_range_of(const Call& call);

// The output of a list from `start`. Here --index-from can be "true".
Output list_output(const Call& call, const Pattern& pattern, u128 start);

// "-" is standard input.
inline std::string input_path(const std::string& operand) {
  return operand == "-" ? "/dev/stdin" : one_path(operand);
}

// The graph in the file that an operand names.
inline constexpr Flag kHeaderFlag{
    "--header", "KIND", "The first line is counts (of vertices and edges), columns (their names) or none"};
GameGraph graph_of(const Call& call, const std::string& operand);

void report_primality(Report& report, u128 n, bool is_prime);

std::vector<Flag> gap_flags(std::initializer_list<Flag> more = {});

wide::GapListing gap_listing_of(const Call& call);

}  // namespace sievekit::cli
