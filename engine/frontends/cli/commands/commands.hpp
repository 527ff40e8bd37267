// Each file of this folder defines one command, or one family of them.
#pragma once

#include "cli/input.hpp"
#include "console/questions.hpp"
#include "sievekit/gaps.hpp"
#include "sievekit/graph.hpp"
#include "sievekit/running.hpp"
#include "sievekit/sg.hpp"

namespace sievekit::cli {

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

// What count and sum do with --every.
void write_running_totals(Call& call, RunningTotals::Kind kind);

// "-" is standard input.
inline std::string input_path(const std::string& operand) {
  return operand == "-" ? "/dev/stdin" : one_path(operand);
}

// The graph in the file that an operand names.
inline constexpr Flag kHeaderFlag{
    "--header", "KIND", "The first line is counts (of vertices and edges), columns (their names) or none"};
GameGraph graph_of(const Call& call, const std::string& operand);

inline constexpr Flag kMisereFlag{"--misere", nullptr, "The player who moves last loses"};
inline Play play_of(const Call& call) { return call.has("--misere") ? Play::misere : Play::normal; }

// The heaps of the positions that follow the rule among the operands. With two heaps, each is A:B.
std::vector<u64> positions_of(const Call& call, const Rule& rule, size_t most);

// No number of the command is above `largest`.
void report_primality(Report& report, u128 n, u128 largest, bool is_prime);

}  // namespace sievekit::cli
