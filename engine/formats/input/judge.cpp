#include "formats/input/judge.hpp"

#include <array>

#include "base/errors.hpp"

namespace sievekit::detail {

void read_contest(TextInput& input, size_t width, const std::string& noun,
                  FunctionRef<void(std::span<const u64>)> visit) {
  const std::string_view first = input.word();
  if (first.empty())
    input.refuse_at(1, formatted("the input is empty; it should begin with the number of {}s", noun));
  const u64 count = input.number(first);
  u64 line = input.line();
  std::array<u64, 2> numbers{};
  for (u64 item = 1; item <= count; ++item) {
    for (size_t i = 0; i < width; ++i) {
      const std::string_view word = input.word();
      if (word.empty()) {
        input.refuse_at(
            line, formatted("the input ends {}{} {} of {}", i == 0 ? "before " : "inside ", noun, item, count));
      }
      numbers.at(i) = input.number(word);
      line = input.line();
    }
    try {
      visit({numbers.data(), width});
    } catch (const Error& error) {
      input.refuse(error.what());
    }
  }
  if (const std::string_view extra = input.word(); !extra.empty()) {
    input.refuse(formatted("{} comes after the {} {}s that were announced", quote(extra), count, noun));
  }
}

}  // namespace sievekit::detail
