// Every table algorithm of the registry, by function and threads.
#include "suites.hpp"
#include "tables/method.hpp"

namespace sievekit::bench {

void add_tables() {
  for (const TableAlgorithm& algorithm : table_registry()) {
    const int exponent = algorithm.name == std::string_view("factor") ? 6 : 8;
    for (const char* name : {"spf", "gpf", "phi", "mu", "tau", "sigma", "omega", "bigomega", "liouville"}) {
      for (const unsigned threads : algorithm.threaded ? thread_counts() : std::vector{1U}) {
        const Options options{.threads = threads, .algorithm = algorithm.name};
        add("table/" + options.algorithm + "/" + name + "/" + label(exponent, threads), power_of_ten(exponent),
            [=] {
              return static_cast<u64>(sum_table(function_named(name), 1, power_of_ten(exponent), options));
            });
      }
    }
  }
}

}  // namespace sievekit::bench
