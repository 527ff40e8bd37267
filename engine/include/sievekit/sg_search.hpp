// Sprague-Grundy values of your own game, by memoised depth-first search.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "sievekit/error.hpp"
#include "sievekit/games.hpp"

namespace sievekit {

/// What a move leaves when it breaks a position into independent ones. Their values are XORed.
template <class Position>
struct Parts {
  std::vector<Position> positions;
};

/// The search keeps its own stack, so any depth is safe, and keeps every value for later questions.
template <class Position, class Hash = std::hash<Position>>
class SgSearch {
 public:
  using Namer = std::function<std::string(const Position&)>;

  /// `moves` lists the positions that one move leads to. With `name`, the message for a cycle names a position
  /// on it. In misere play, a position without a move has the value 1, and only the value 0 means anything.
  explicit SgSearch(std::function<std::vector<Position>(const Position&)> moves, Namer name = {},
                    Play play = Play::normal)
      : list_([moves = std::move(moves)](Frame& frame) { frame.options = moves(frame.position); }),
        name_(std::move(name)),
        play_(play) {}

  /// The same for a game whose moves leave Parts, and so only in normal play.
  explicit SgSearch(std::function<std::vector<Parts<Position>>(const Position&)> moves, Namer name = {})
      : list_([moves = std::move(moves)](Frame& frame) {
          for (Parts<Position>& move : moves(frame.position)) {
            std::ranges::move(move.positions, std::back_inserter(frame.options));
            frame.ends.push_back(frame.options.size());
          }
        }),
        name_(std::move(name)) {}

  /// What one move leads to. If there are `ends`, each move has the options up to its end as its parts.
  struct Frame {
    Position position;
    std::vector<Position> options{};
    std::vector<std::size_t> ends{};
    std::vector<std::uint32_t> reached{};  // the values of the first options
  };

  /// The form that both of those come to, which spares a vector for each move.
  SgSearch(Play play, std::function<void(Frame&)> list, Namer name)
      : list_(std::move(list)), name_(std::move(name)), play_(play) {}

  /// Throws ErrorKind::invalid_argument if play from here can come back to a position.
  std::uint32_t value(const Position& start) {
    if (const std::uint32_t found = known(start); found != kUnknown) return found;
    std::vector<Frame> path;
    try {
      for (enter(start, path);;) {
        Frame& frame = path.back();
        if (frame.reached.size() < frame.options.size()) {
          const Position& option = frame.options[frame.reached.size()];
          const std::uint32_t found = known(option);
          found != kUnknown ? frame.reached.push_back(found) : enter(Position(option), path);
          continue;
        }
        const std::uint32_t found = values_.at(frame.position) = value_of(frame);
        path.pop_back();
        if (path.empty()) return found;
        path.back().reached.push_back(found);
      }
    } catch (...) {
      for (const Frame& frame : path) values_.erase(frame.position);
      throw;
    }
  }

 private:
  static constexpr std::uint32_t kOpen = UINT32_MAX;  // on the path, with its value not yet known
  static constexpr std::uint32_t kUnknown = kOpen - 1;

  std::uint32_t known(const Position& position) const {
    const auto found = values_.find(position);
    if (found == values_.end()) return kUnknown;
    if (found->second != kOpen) return found->second;
    throw Error(
        ErrorKind::invalid_argument,
        "the game has a cycle" + (name_ ? " through " + name_(position) : "") + ", so play need not end");
  }

  void enter(Position position, std::vector<Frame>& path) {
    Frame frame{std::move(position)};
    list_(frame);
    if (play_ == Play::misere && !frame.ends.empty())
      throw Error(ErrorKind::invalid_argument,
                  "misere play has no moves to several positions, since misere values do not add");
    frame.reached.reserve(frame.options.size());
    path.push_back(std::move(frame));
    values_.emplace(path.back().position, kOpen);
  }

  std::uint32_t value_of(const Frame& frame) {
    const std::size_t moves = frame.ends.empty() ? frame.options.size() : frame.ends.size();
    if (moves == 0) return play_ == Play::misere ? 1 : 0;
    is_reached_.assign(moves + 1, 0);
    for (std::size_t move = 0, option = 0; move < moves; ++move) {
      std::uint32_t sum = 0;
      for (; option < (frame.ends.empty() ? move + 1 : frame.ends[move]); ++option)
        sum ^= frame.reached[option];
      if (sum < moves) is_reached_[sum] = 1;
    }
    return static_cast<std::uint32_t>(std::ranges::find(is_reached_, 0) - is_reached_.begin());
  }

  std::function<void(Frame&)> list_;
  Namer name_;
  Play play_ = Play::normal;
  std::unordered_map<Position, std::uint32_t, Hash> values_;
  std::vector<char> is_reached_;
};

}  // namespace sievekit
