#include "cli/commands/commands.hpp"

namespace sievekit::cli {
namespace {

void factor_all(Call& call) {
  const FactorStyle style = call.has("--exponents") ? FactorStyle::exponents : FactorStyle::repeats;
  wide::write_each_factored(input_numbers(call), style, call.output(), call.options());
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
