#include "cli/commands/commands.hpp"
#include "machine/buffer.hpp"

namespace sievekit::cli {
namespace {

void test(Call& call) {
  Report report(call, Results::rows);
  detail::Buffer<bool> prime;
  const wide::NumberStream input = input_numbers(call);
  input.for_each_batch([&](std::span<const u128> numbers) {
    wide::is_prime(numbers, {prime.room(numbers.size()), numbers.size()}, call.options());
    for (size_t i = 0; i < numbers.size(); ++i) report_primality(report, numbers[i], input.largest, prime[i]);
    report.flush();
  });
  report.finish();
}

}  // namespace

void report_primality(Report& report, u128 n, u128 largest, bool is_prime) {
  report.line(is_prime ? "true" : "false", [&] {
    return Json{{"n", json_number(n, largest)}, {"prime", is_prime}};
  });
}

void add_is_prime(Commands& commands) {
  commands.push_back({"is-prime",
                      "[X...]",
                      "Say whether each number is prime; without any, read standard input",
                      "  sievekit is-prime 97 1e18+3\n"
                      "  seq 10 | sievekit is-prime",
                      test,
                      {},
                      Effort::none});
}

}  // namespace sievekit::cli
