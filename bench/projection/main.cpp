// sievekit under a Projection, for scripts/project-scaling. It is not installed. It prints a line for each
// phase on standard error: the name, tasks, seconds of work, projected seconds, bytes of memory traffic, and
// workers that took part.
#include "console/console.hpp"
#include "machine_bench/commands.hpp"
#include "projection.hpp"

int main(int argc, char** argv) {
  using namespace sievekit::cli;
  const Commands commands = all_commands();
  sievekit::detail::Projection projection;
  const int status =
      run_program({"sievekit", "COMMAND ...", "A projection of scaling", "", nullptr}, commands, argc, argv);
  for (const auto& [name, tasks, work, seconds, traffic, workers] : projection.totals())
    tell(formatted("phase\t{}\t{}\t{:f}\t{:f}\t{}\t{}", name, tasks, work, seconds, traffic, workers.size()));
  return status;
}
