#include "cli/commands/commands.hpp"

int main(int argc, char** argv) {
  using namespace sievekit::cli;
  const Command program{
      "sievekit", "COMMAND ...", "Primes, arithmetic functions and impartial games, by parallel sieves",
      "  sievekit count 1e10\n"
      "  sievekit list 1e18 --dist 1000\n"
      "  sievekit count --help\n\n"
      "Ranges include both ends. Numbers are exact: 1e10, 2.5e9, 2^64-1, '1<<20', 0xFF, 1,000,000, 10G.",
      nullptr};
  Commands commands;
  for (const auto add : {add_count, add_list, add_sum, add_nth, add_is_prime, add_factor, add_gaps, add_table,
                         add_file, add_game, add_sg, add_bench, add_stress, add_info})
    add(commands);
  return run_program(program, commands, argc, argv);
}
