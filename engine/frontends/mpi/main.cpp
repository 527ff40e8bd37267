#include "base/formatted.hpp"
#include "console/console.hpp"
#include "mpi/commands.hpp"
#include "mpi/world.hpp"

int main(int argc, char** argv) {
  using namespace sievekit;
  return mpi::run_world(argc, argv, [&] {
    const int rank = mpi::own_rank();
    const std::string name = rank == 0 ? "sievekit-mpi" : detail::formatted("sievekit-mpi, rank {}", rank);
    const cli::Command program{name.c_str(), "COMMAND ...",
                               "sievekit's long jobs, shared among the ranks of an MPI job",
                               "  mpirun --map-by node --bind-to none -n 4 sievekit-mpi count 1e13\n"
                               "  sievekit-mpi count --help\n\n"
                               "--threads and --memory are for each rank.",
                               nullptr};
    cli::show_progress_without_terminal();  // mpirun gives its ranks pipes
    cli::Commands commands;
    for (const auto add : {mpi::add_totals, mpi::add_list}) add(commands);
    std::vector<const char*> words(argv, argv + argc);
    if (rank != 0) std::erase(words, std::string_view("--time"));  // rank 0 times the whole job
    return cli::run_program(program, commands, static_cast<int>(words.size()), words.data());
  });
}
