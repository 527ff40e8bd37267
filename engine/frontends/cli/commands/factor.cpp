#include "cli/commands/commands.hpp"

namespace sievekit::cli {
namespace {

void factor_all(Call& call) {
  Report report(call, Results::rows);
  const FactorStyle style = call.has("--exponents") ? FactorStyle::exponents : FactorStyle::repeats;
  const Output rows{.writer = [&](std::string_view bytes) { report.write(bytes); },
                    .format = report.is_json() ? "jsonl" : "text"};
  for_each_input_batch(call, report, [&](std::span<const u128> numbers) {
    wide::write_each_factored(numbers, style, rows, call.options());
  });
  report.finish();
}

}  // namespace

void add_factor(Commands& commands) {
  commands.push_back({"factor",
                      "[X...]",
                      "Factor each number; without any, read standard input",
                      "  sievekit factor 360 1e18+1\n"
                      "  sievekit factor --exponents 720\n"
                      "  seq 10 | sievekit factor",
                      factor_all,
                      {{"--exponents", nullptr, "Print a repeated factor once, as in 2^4"}},
                      Effort::none});
}

}  // namespace sievekit::cli
