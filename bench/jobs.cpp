// Whole jobs: the scored workloads of `sievekit bench` by threads, and the rows of workloads.tsv. A row goes
// through the command line's own parser, so it means here what it means there.
#include <fstream>

#include "base/text.hpp"
#include "console/parser.hpp"
#include "machine_bench/commands.hpp"
#include "machine_bench/workloads.hpp"
#include "suites.hpp"

namespace sievekit::bench {
namespace {

void add_command(const std::string& job) {
  add("job/" + job, 1, [job] {
    static const cli::Commands commands = cli::all_commands();
    const cli::Command program{"sievekit", "", "", "", nullptr};
    std::vector<std::string> words;
    for (const std::string_view word : split(job, ' ')) words.emplace_back(word);
    words.insert(words.end(), {"--quiet", "--output", "/dev/null"});
    const cli::Arguments arguments = cli::parse(program, commands, words);
    cli::Call call(arguments);
    arguments.command->run(call);
    return u64{0};
  });
}

}  // namespace

void add_jobs() {
  for (const cli::Workload& workload : cli::workloads()) {
    const cli::Trial trial = workload.task(1);
    if (trial.read_back) continue;  // it writes a file
    for (const unsigned threads : thread_counts()) {
      const Options options{.threads = threads, .algorithm = workload.algorithm};
      add(formatted("scored/{}/threads:{}", workload.name, threads), trial.items,
          [=] { return trial.run(options); });
    }
  }
  std::ifstream table(SIEVEKIT_WORKLOADS);
  if (!table) fail_system("open", SIEVEKIT_WORKLOADS);
  for (std::string row; std::getline(table, row);) {
    const auto cells = split(row, '\t');
    if (cells[0] == "primesieve") add_command(std::string(cells.at(1)));
    if (cells[0] != "classic") continue;
    for (const std::string_view name : split(cells.at(2), ','))
      add_command(formatted("{} --algorithm {}", cells[1], trim(name)));
  }
}

}  // namespace sievekit::bench
