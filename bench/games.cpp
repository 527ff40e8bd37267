// Every Sprague-Grundy algorithm of the registry on games with few values, many, a sparse space and none.
#include "games/builder.hpp"
#include "suites.hpp"

namespace sievekit::bench {

void add_games() {
  for (const auto& [text, exponent] :
       {std::pair{"primes", 5}, {"squares", 6}, {".6", 5}, {"grundy", 5}, {".007", 5}}) {
    const Rule rule(text);
    for (const SgAlgorithm& algorithm : sg_registry()) {
      if (RuleData::of(rule).is_subtraction() && algorithm.name == std::string_view("rare-baseline")) continue;
      for (const unsigned threads : algorithm.threaded ? thread_counts() : std::vector{1U}) {
        const Options options{.threads = threads, .algorithm = algorithm.name};
        add("sg/" + options.algorithm + "/" + text + "/" + label(exponent, threads), power_of_ten(exponent),
            [=, last = power_of_ten(exponent)] { return sg_stats(rule, last, options).max_at; });
      }
    }
  }
  add("game/wythoff", 1000, [] {
    u64 wins = 0;
    for (u64 i = 0; i < 1000; ++i)
      wins += solve_wythoff(kMax64 / (i + 1), i * power_of_ten(16)).first_wins ? 1 : 0;
    return wins;
  });
}

}  // namespace sievekit::bench
