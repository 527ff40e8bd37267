#include "cli/input.hpp"

#include <unistd.h>

#include "formats/input/text_input.hpp"

namespace sievekit::cli {

using namespace detail;

void for_each_input_batch(const Call& call, Report& report,
                          const std::function<void(std::span<const u64>)>& answer) {
  std::vector<u64> batch = call.numbers(0, kMax64);
  if (!batch.empty()) return answer(batch);
  const auto answer_batch = [&] {
    answer(batch);
    batch.clear();
    report.flush();
  };
  TextInput input(STDIN_FILENO, "standard input");
  for (std::string_view word = input.word(); !word.empty(); word = input.word()) {
    try {
      batch.push_back(input.number(word));
    } catch (const Error&) {
      answer_batch();  // what came before the fault still gets its answers
      throw;
    }
    if (!input.word_waiting() || batch.size() >= 65536) answer_batch();
  }
  answer_batch();
}

}  // namespace sievekit::cli
