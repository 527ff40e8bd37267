#include "cli/input.hpp"

#include "base/number.hpp"
#include "io/text/text_input.hpp"
#include "machine/files.hpp"

namespace sievekit::cli {

using namespace detail;

namespace {

class Batcher {
 public:
  Batcher(Call& call, const wide::NumberStream::Visitor& answer) : call_(call), answer_(answer) {}

  void add(FunctionRef<u128()> parse) {
    constexpr size_t kMaxBatchSize = 65536;
    try {
      batch_.push_back(parse());
    } catch (const Error& error) {
      end_batch();  // so that the message stands in its place among the answers
      call_.complain(error);
    }
    if (batch_.size() >= kMaxBatchSize) end_batch();
  }

  void end_batch() {
    answer_(batch_);
    batch_.clear();
  }

 private:
  Call& call_;
  const wide::NumberStream::Visitor& answer_;
  std::vector<u128> batch_;
};

u128 largest_of(std::span<const std::string> words) {
  u128 largest = 0;
  for (const std::string& word : words) {
    try {
      largest = std::max(largest, parse_wide_number(word));
    } catch (const Error&) {  // it is reported in its turn
    }
  }
  return largest;
}

}  // namespace

wide::NumberStream input_numbers(Call& call, size_t skipped) {
  const auto operands = std::span(call.operands(skipped, kMax64)).subspan(skipped);
  const auto from_operands = [&call, operands](const wide::NumberStream::Visitor& answer) {
    Batcher batcher(call, answer);
    for (const std::string& word : operands) batcher.add([&] { return parse_wide_number(word); });
    batcher.end_batch();
  };
  if (!operands.empty()) return {from_operands, largest_of(operands)};

  return {[&call](const wide::NumberStream::Visitor& answer) {
    Batcher batcher(call, answer);
    TextInput input(kStandardInput, "standard input");
    while (input.has_word()) {
      batcher.add([&] { return input.wide_number(input.word()); });
      if (!input.has_word_waiting()) batcher.end_batch();
    }
    batcher.end_batch();
  }};
}

}  // namespace sievekit::cli
