#include "sievekit/info.hpp"

#include "base/formatted.hpp"
#include "base/text.hpp"
#include "cli/commands/commands.hpp"

namespace sievekit::cli {
namespace {

using detail::size_text;

struct AlgorithmFamily {
  const char* key;
  const char* title;
  std::vector<Algorithm> algorithms;
};

std::vector<AlgorithmFamily> algorithm_families() {
  return {
      {"algorithms", "primes", sieve_algorithms()},
      {"table_algorithms", "tables", table_algorithms()},
      {"formula_algorithms", "count, sum, nth and table --sum that can take a formula", formula_algorithms()},
      {"sg_algorithms", "Sprague-Grundy values", sg_algorithms()}};
}

Json info_as_json(const Machine& here, const Setup& chosen) {
  Json json{{"version", version()},
            {"cpu", here.cpu},
            {"threads", here.threads},
            {"l1_bytes", here.l1_bytes},
            {"l2_bytes", here.l2_bytes},
            {"l3_bytes", here.l3_bytes},
            {"free_memory", json_number(here.free_memory)},
            {"tile_bytes", chosen.tile_bytes},
            {"block_bytes", chosen.block_bytes},
            {"isa", chosen.isa},
            {"instruction_sets", here.instruction_sets}};
  for (const AlgorithmFamily& family : algorithm_families()) {
    for (const Algorithm& algorithm : family.algorithms) json[family.key].push_back(algorithm.name);
  }
  return json;
}

std::string info_as_text(const Machine& here, const Setup& chosen) {
  std::vector<std::string> lines;
  const auto field = [&](const char* name, const std::string& value) {
    lines.push_back(formatted("{:14}{}", name, value));
  };
  const auto cache = [](u64 bytes) { return bytes == 0 ? "unknown" : size_text(bytes); };
  field("Version", version());
  field("CPU", here.cpu);
  field("Tuned as", chosen.tuned_as);
  field("Threads", std::to_string(here.threads));
  field("Caches",
        formatted("L1 {}, L2 {}, L3 {}", cache(here.l1_bytes), cache(here.l2_bytes), cache(here.l3_bytes)));
  field("Blocking",
        formatted("tile {}, block {}", size_text(chosen.tile_bytes), size_text(chosen.block_bytes)));
  field("Free memory", size_text(here.free_memory));
  field("Kernels", formatted("{} (available: {})", chosen.isa, detail::joined(here.instruction_sets)));
  for (const AlgorithmFamily& family : algorithm_families()) {
    lines.push_back(formatted("\nAlgorithms for {}:", family.title));
    for (const Algorithm& algorithm : family.algorithms)
      lines.push_back(formatted("  {:24}{}", algorithm.name, algorithm.summary));
  }
  return detail::joined(lines, "\n");
}

void info(Call& call) {
  call.operands(0, 0);
  Report report(call);
  const Machine here = machine();
  const Setup chosen = setup(call.options());
  report.line(info_as_text(here, chosen), [&] { return info_as_json(here, chosen); });
  report.finish();
}

}  // namespace

void add_info(Commands& commands) {
  commands.push_back({"info",
                      "",
                      "Describe the CPU, its caches, the kernels and the algorithms",
                      "  sievekit info\n"
                      "  sievekit info --json",
                      info,
                      {},
                      Effort::none});
}

}  // namespace sievekit::cli
