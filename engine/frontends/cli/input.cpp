#include "cli/input.hpp"

#include "base/number.hpp"
#include "io/text/text_input.hpp"
#include "machine/files.hpp"

namespace sievekit::cli {

using namespace detail;

void for_each_input_batch(Call& call, Report& report, const std::function<void(std::span<const u128>)>& answer,
                          size_t skipped) {
  std::vector<u128> batch;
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
  const auto operands = std::span(call.operands(skipped, kMax64)).subspan(skipped);
  for (const std::string& word : operands) add([&] { return parse_wide_number(word); });
  if (!operands.empty()) return answer_batch();

  TextInput input(kStandardInput, "standard input");
  while (input.has_word()) {
    add([&] { return input.wide_number(input.word()); });
    if (!input.has_word_waiting() || batch.size() >= 65536) answer_batch();
  }
  answer_batch();
}

}  // namespace sievekit::cli
