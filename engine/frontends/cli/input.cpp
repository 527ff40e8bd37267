#include "cli/input.hpp"

#include <unistd.h>

#include "base/number.hpp"
#include "io/text/text_input.hpp"

namespace sievekit::cli {

using namespace detail;

void for_each_input_batch(Call& call, Report& report, const std::function<void(std::span<const u64>)>& answer) {
  std::vector<u64> batch;
  const auto answer_batch = [&] {
    answer(batch);
    batch.clear();
    report.flush();
  };
  const auto add = [&](const auto& parse) {
    try {
      batch.push_back(parse());
    } catch (const Error& error) {
      answer_batch();  // so that the message stands in its place among the answers
      call.complain(error);
    }
  };
  const std::vector<std::string>& operands = call.operands(0, kMax64);
  for (const std::string& word : operands) add([&] { return parse_number(word); });
  if (!operands.empty()) return answer_batch();

  TextInput input(STDIN_FILENO, "standard input");
  while (input.has_word()) {
    add([&] { return input.number(input.word()); });
    if (!input.has_word_waiting() || batch.size() >= 65536) answer_batch();
  }
  answer_batch();
}

}  // namespace sievekit::cli
