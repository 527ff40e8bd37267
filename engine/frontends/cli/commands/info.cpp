#include "sievekit/info.hpp"

#include "base/formatted.hpp"
#include "base/text.hpp"
#include "cli/commands/commands.hpp"
#include "machine/tuning.hpp"

namespace sievekit::cli {
namespace {

using detail::padded;
using detail::size_text;

void info(Call& call) {
  call.operands(0, 0);
  Report report(call);
  const Machine here = machine();
  const detail::Tuning& tuning =
      call.options().tuning != nullptr ? *call.options().tuning : detail::Tuning::detected();
  const std::string isa = call.options().isa == "auto" ? here.instruction_sets.back() : call.options().isa;
  struct Family {
    const char* key;
    const char* title;
    std::vector<Algorithm> algorithms;
  };
  const std::vector<Family> families{
      {"algorithms", "primes", sieve_algorithms()},
      {"table_algorithms", "tables", table_algorithms()},
      {"formula_algorithms", "count, sum, nth and table --sum that can take a formula", formula_algorithms()},
      {"sg_algorithms", "Sprague-Grundy values", sg_algorithms()}};

  if (report.is_json()) {
    JsonLine json;
    json.text("version", version()).text("cpu", here.cpu).small("threads", here.threads);
    json.small("l1_bytes", here.l1_bytes).small("l2_bytes", here.l2_bytes).small("l3_bytes", here.l3_bytes);
    json.big("free_memory", here.free_memory)
        .small("tile_bytes", tuning.tile_bytes)
        .small("block_bytes", tuning.block_bytes);
    json.text("isa", isa).texts("instruction_sets", here.instruction_sets);
    for (const Family& family : families) {
      std::vector<std::string> names;
      for (const Algorithm& algorithm : family.algorithms) names.push_back(algorithm.name);
      json.texts(family.key, names);
    }
    report.line(json.str());
    return report.finish();
  }

  const auto field = [&](const char* name, const std::string& value) { report.line(padded(name, 14) + value); };
  const auto cache = [](u64 bytes) { return bytes == 0 ? "unknown" : size_text(bytes); };
  std::string sets;
  for (const std::string& set : here.instruction_sets) sets += (sets.empty() ? "" : ", ") + set;
  field("Version", version());
  field("CPU", here.cpu);
  field("Tuned as", tuning.processor->name);
  field("Threads", std::to_string(here.threads));
  field("Caches",
        formatted("L1 {}, L2 {}, L3 {}", cache(here.l1_bytes), cache(here.l2_bytes), cache(here.l3_bytes)));
  field("Blocking",
        formatted("tile {}, block {}", size_text(tuning.tile_bytes), size_text(tuning.block_bytes)));
  field("Free memory", size_text(here.free_memory));
  field("Kernels", formatted("{} (available: {})", isa, sets));
  for (const Family& family : families) {
    report.line(formatted("\nAlgorithms for {}:", family.title));
    for (const auto& [name, summary, threaded] : family.algorithms)
      report.line(formatted("  {}{}", padded(name, 24), summary));
  }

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
                      Work::none});
}

}  // namespace sievekit::cli
