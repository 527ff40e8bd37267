#include "io/text/contest.hpp"

#include <array>

#include "base/errors.hpp"

namespace sievekit::detail {
namespace {

constexpr std::array<std::string_view, 4> kLayoutNames{"count", "eof", "zero", "cases"};

// Cuts the numbers into games by one layout, or finds why it cannot.
class ContestGames {
 public:
  struct Fault {
    size_t at;  // the number whose line is named
    std::string cause;
  };

  ContestGames(std::span<const u64> numbers, std::span<const u64> lines, ContestLayout layout, bool pairs)
      : numbers_(numbers), lines_(lines), pairs_(pairs) {
    if (layout == ContestLayout::eof) {
      while (!fault && at_ < numbers.size()) take_game("", true);
    } else if (layout == ContestLayout::zero) {
      until_zero();
    } else {
      counted(layout);
    }
  }

  std::vector<std::span<const u64>> games;
  std::optional<Fault> fault;

 private:
  void counted(ContestLayout layout) {
    const bool one_game = !pairs_ && layout == ContestLayout::count;
    const u64 count = numbers_[0];
    if (one_game && count >= numbers_.size()) {
      fault = {numbers_.size() - 1, formatted("the input ends before heap {} of {}", numbers_.size(), count)};
      return;
    }
    at_ = one_game ? 1 + count : 1;
    if (one_game) games.push_back(numbers_.subspan(1, count));
    const std::string of_count = formatted(" of {}", count);
    while (!one_game && !fault && games.size() < count) take_game(of_count, layout == ContestLayout::cases);
    require_end(formatted("the {} {}{} announced", count, one_game ? "heap" : "game",
                          count == 1 ? " that was" : "s that were"));
  }

  void until_zero() {
    const size_t zeros = pairs_ ? 2 : 1;
    while (!fault && at_ < numbers_.size() &&
           !(at_ + zeros <= numbers_.size() && numbers_[at_] == 0 && numbers_[at_ + zeros - 1] == 0))
      take_game("", true);
    if (!fault && at_ == numbers_.size()) fault = {at_ - 1, "the input ends without its line of zeros"};
    at_ += zeros;
    require_end("the line of zeros");
  }

  void require_end(const std::string& what) {
    if (!fault && at_ < numbers_.size()) fault = {at_, formatted("'{}' comes after {}", numbers_[at_], what)};
  }

  // With `strict`, a game that spans lines must end with its line, since a wrong layout seldom does.
  void take_game(const std::string& of_count, bool strict) {
    const auto game = [&] { return formatted("game {}{}", games.size() + 1, of_count); };
    const size_t start = at_;
    const u64 size = pairs_ || at_ == numbers_.size() ? 2 : numbers_[at_++];
    if (size > numbers_.size() - at_) {
      fault = {numbers_.size() - 1,
               formatted("the input ends {} {}", start == numbers_.size() ? "before" : "inside", game())};
      return;
    }
    const size_t end = at_ + size;
    if (size == 0) fault = {start, formatted("{} has no heaps", game())};
    if (strict && end < numbers_.size() && lines_[start] != lines_[end - 1] && lines_[end - 1] == lines_[end])
      fault = {end,
               formatted("{} begins on line {} and ends in the middle of this one", game(), lines_[start])};
    games.push_back(numbers_.subspan(std::exchange(at_, end), size));
  }

  std::span<const u64> numbers_;
  std::span<const u64> lines_;
  bool pairs_;
  size_t at_ = 0;
};

}  // namespace

ContestLayout contest_layout_named(std::string_view name, bool pairs) {
  const auto index = std::ranges::find(kLayoutNames, name) - kLayoutNames.begin();
  if (index >= (pairs ? 3 : 4))
    reject("unknown layout {} for this game; choose from count, eof, zero{}", quote(name),
           pairs ? "" : ", cases");
  return static_cast<ContestLayout>(index);
}

void read_contest(TextInput& input, ContestLayout layout, bool pairs,
                  FunctionRef<void(std::span<const u64>)> visit) {
  std::vector<u64> numbers;
  std::vector<u64> lines;
  for (std::string_view word; !(word = input.word()).empty(); lines.push_back(input.line()))
    numbers.push_back(input.number(word));
  if (numbers.empty()) {
    input.refuse_at(1, layout != ContestLayout::count
                           ? "the input is empty"
                           : formatted("the input is empty; it should begin with the number of {}s",
                                       pairs ? "game" : "heap"));
  }
  const ContestGames found(numbers, lines, layout, pairs);
  if (found.fault) {
    std::string others;
    for (size_t other = 0; other < (pairs ? 3U : 4U); ++other) {
      if (!ContestGames(numbers, lines, static_cast<ContestLayout>(other), pairs).fault)
        others += formatted("{} --layout {}", others.empty() ? "; the input fits" : " or", kLayoutNames[other]);
    }
    input.refuse_at(lines[found.fault->at], found.fault->cause + others);
  }
  for (const std::span<const u64> game : found.games) {
    try {
      visit(game);
    } catch (const Error& error) {
      input.refuse_at(lines[static_cast<size_t>(game.data() - numbers.data()) + game.size() - 1], error.what());
    }
  }
}

}  // namespace sievekit::detail
