#include "machine_bench/commands.hpp"

int main(int argc, char** argv) {
  using namespace sievekit::cli;
  const Command program{
      "sievekit", "COMMAND ...", "Primes, arithmetic functions and impartial games, by parallel sieves",
      "  sievekit count 1e10\n"
      "  sievekit list 1e18 --dist 1000\n"
      "  sievekit count --help\n\n"
      "Ranges include both ends. Numbers are exact: 1e10, 2.5e9, 2^64-1, '1<<20', 0xFF, 1,000,000, 10G.",
      nullptr};
  return run_program(program, all_commands(), argc, argv);
}
