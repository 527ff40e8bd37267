#include "cli/contest.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "base/errors.hpp"

namespace sievekit::cli {

using namespace detail;

namespace {

constexpr std::array<std::string_view, 4> kLayoutNames{"count", "eof", "zero", "cases"};
constexpr size_t kHeapsPerPart = 4096;

// Pairs have no layout "cases": for them, "count" means that.
size_t layout_count(bool pairs) { return kLayoutNames.size() - (pairs ? 1 : 0); }

struct ContestFault {
  u64 line;
  std::string cause;
};

// Cuts the numbers into games by one layout, or finds why it cannot.
class GameCutter {
 public:
  GameCutter(ContestLayout layout, bool pairs, HeapsVisitor visit)
      : layout_(layout), pairs_(pairs), visit_(visit) {}

  void take(u64 number, u64 line) {
    if (fault_) return;
    if (!ended_by_.empty()) return refuse(line, formatted("'{}' comes after {}", number, ended_by_));
    if (is_counted() && !announced_) return take_count(number, line);
    if (heaps_left_ != 0) return take_heap(number, line);
    begin_game(number, line);
  }

  // `line` is that of the last number.
  void end(u64 line) {
    if (fault_ || !ended_by_.empty()) return;
    if (is_one_game())
      return refuse(
          line, formatted("the input ends before heap {} of {}", *announced_ - heaps_left_ + 1, *announced_));
    if (heaps_left_ != 0) return refuse(line, formatted("the input ends inside {}", game_name(games_ + 1)));
    if (is_counted()) return refuse(line, formatted("the input ends before {}", game_name(games_ + 1)));
    if (layout_ == ContestLayout::zero) refuse(line, "the input ends without its line of zeros");
  }

  [[nodiscard]] const std::optional<ContestFault>& fault() const { return fault_; }

 private:
  [[nodiscard]] bool is_counted() const {
    return layout_ == ContestLayout::count || layout_ == ContestLayout::cases;
  }
  [[nodiscard]] bool is_one_game() const { return layout_ == ContestLayout::count && !pairs_; }

  [[nodiscard]] std::string game_name(u64 game) const {
    return announced_ ? formatted("game {} of {}", game, *announced_) : formatted("game {}", game);
  }

  void refuse(u64 line, std::string cause) { fault_ = {line, std::move(cause)}; }

  void take_count(u64 count, u64 line) {
    announced_ = count;
    if (is_one_game()) heaps_left_ = count;
    if (count != 0) return;
    is_one_game() ? end_game(line) : end_announced();
  }

  void begin_game(u64 number, u64 line) {
    // A game that spans lines must end with its line, since under a wrong layout it seldom does.
    const bool ended_within_line = first_line_ != last_line_ && last_line_ == line;
    if (layout_ != ContestLayout::count && ended_within_line)
      return refuse(line, formatted("{} begins on line {} and ends in the middle of this one",
                                    game_name(games_), first_line_));
    first_line_ = line;
    heaps_left_ = pairs_ ? 2 : number;
    if (pairs_) return take_heap(number, line);
    if (number != 0) return;
    if (layout_ != ContestLayout::zero)
      return refuse(line, formatted("{} has no heaps", game_name(games_ + 1)));
    ended_by_ = "the line of zeros";
  }

  void take_heap(u64 heap, u64 line) {
    part_.push_back(heap);
    if (--heaps_left_ == 0) return end_game(line);
    if (part_.size() < kHeapsPerPart) return;
    visit_(part_, false);
    part_.clear();
  }

  void end_game(u64 line) {
    if (layout_ == ContestLayout::zero && pairs_ && part_[0] == 0 && part_[1] == 0) {
      ended_by_ = "the line of zeros";
      return;
    }
    visit_(part_, true);
    part_.clear();
    last_line_ = line;
    ++games_;
    if (is_one_game() || games_ == announced_) end_announced();
  }

  void end_announced() {
    const u64 count = announced_.value_or(0);
    ended_by_ = formatted("the {} {}{} announced", count, is_one_game() ? "heap" : "game",
                          count == 1 ? " that was" : "s that were");
  }

  ContestLayout layout_;
  bool pairs_;
  HeapsVisitor visit_;
  std::optional<u64> announced_;
  u64 games_ = 0;  // that have ended
  u64 heaps_left_ = 0;
  u64 first_line_ = 0;  // of the latest game
  u64 last_line_ = 0;
  std::vector<u64> part_;
  std::string ended_by_;  // what the input should end with, once that has come
  std::optional<ContestFault> fault_;
};

std::string layouts_that_fit(std::span<const GameCutter> cutters) {
  std::vector<std::string> options;
  for (size_t i = 0; i < cutters.size(); ++i) {
    if (!cutters[i].fault()) options.push_back(formatted("--layout {}", kLayoutNames.at(i)));
  }
  return options.empty() ? "" : "; the input fits " + joined(options, " or ");
}

}  // namespace

ContestLayout contest_layout_named(std::string_view name, bool pairs) {
  const auto index = static_cast<size_t>(std::ranges::find(kLayoutNames, name) - kLayoutNames.begin());
  if (index >= layout_count(pairs))
    reject("unknown layout {} for this game; choose from count, eof, zero{}", quote(name),
           pairs ? "" : ", cases");
  return static_cast<ContestLayout>(index);
}

void read_contest(TextInput& input, ContestLayout layout, bool pairs, HeapsVisitor visit) {
  // A wrong layout is the likelier cause of an impossible game, so that fault waits for the end.
  std::optional<ContestFault> impossible_game;
  const auto visit_chosen = [&](std::span<const u64> heaps, bool ends_game) {
    try {
      visit(heaps, ends_game);
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::invalid_argument) throw;
      if (!impossible_game) impossible_game = {input.line(), error.what()};
    }
  };
  const auto ignore = [](std::span<const u64> /*heaps*/, bool /*ends_game*/) {};
  std::vector<GameCutter> cutters;
  for (size_t i = 0; i < layout_count(pairs); ++i) {
    const auto tried = static_cast<ContestLayout>(i);
    cutters.emplace_back(tried, pairs, tried == layout ? HeapsVisitor(visit_chosen) : HeapsVisitor(ignore));
  }

  u64 line = 0;
  while (input.has_word()) {
    const u64 number = input.number(input.word());
    line = input.line();
    for (GameCutter& cutter : cutters) cutter.take(number, line);
  }
  if (line == 0) {
    const std::string hint = formatted("; it should begin with the number of {}", pairs ? "games" : "heaps");
    input.refuse_at(1, "the input is empty" + (layout == ContestLayout::count ? hint : ""));
  }
  for (GameCutter& cutter : cutters) cutter.end(line);

  if (const auto& fault = cutters[static_cast<size_t>(layout)].fault())
    input.refuse_at(fault->line, fault->cause + layouts_that_fit(cutters));
  if (impossible_game) input.refuse_at(impossible_game->line, impossible_game->cause);
}

}  // namespace sievekit::cli
