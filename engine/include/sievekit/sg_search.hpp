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

  /// The moves from one position. If there are `ends`, each move has the options up to its end as its parts.
  struct Moves {
    std::vector<Position> options;
    std::vector<std::size_t> ends;
  };

  /// `moves` lists the positions that one move leads to. With `name`, the message for a cycle names a position
  /// on it. In misere play, a position without a move has the value 1, and only the value 0 means anything.
  explicit SgSearch(std::function<std::vector<Position>(const Position&)> moves, Namer name = {},
                    Play play = Play::normal)
      : list_([moves = std::move(moves)](const Position& position, Moves& found) {
          found.options = moves(position);
        }),
        name_(std::move(name)),
        play_(play) {}

  /// The same for a game whose moves leave Parts, and so only in normal play.
  explicit SgSearch(std::function<std::vector<Parts<Position>>(const Position&)> moves, Namer name = {})
      : list_([moves = std::move(moves)](const Position& position, Moves& found) {
          for (Parts<Position>& move : moves(position)) {
            std::ranges::move(move.positions, std::back_inserter(found.options));
            found.ends.push_back(found.options.size());
          }
        }),
        name_(std::move(name)) {}

  /// The form that both of those come to. `list` appends to empty Moves, which spares it all allocation.
  SgSearch(Play play, std::function<void(const Position&, Moves&)> list, Namer name)
      : list_(std::move(list)), name_(std::move(name)), play_(play) {}

  /// Throws ErrorKind::invalid_argument if play from here can come back to a position.
  std::uint32_t value(const Position& start) {
    Path path;
    try {
      for (path.waiting.push_back(start); !path.waiting.empty() || !path.frames.empty();) {
        const bool is_complete = !path.frames.empty() && path.waiting.size() == path.frames.back().waiting;
        is_complete ? leave(path) : take_next(path);
      }
      return path.reached.back();
    } catch (...) {
      for (const Frame& frame : path.frames) values_.erase(Position(frame.entry->first));
      throw;
    }
  }

 private:
  static constexpr std::uint32_t kOpen = UINT32_MAX;  // on the path, with its value not yet known

  // A position on the path, and where its parts of the stacks begin.
  struct Frame {
    std::pair<const Position, std::uint32_t>* entry;
    std::size_t waiting;
    std::size_t reached;
    std::size_t ends;
  };

  struct Path {
    std::vector<Frame> frames;
    std::vector<Position> waiting;       // the options still to be looked at, the next one last
    std::vector<std::uint32_t> reached;  // the values of the others
    std::vector<std::size_t> ends;
    Moves listed;
  };

  void take_next(Path& path) {
    const auto [entry, is_new] = values_.try_emplace(std::move(path.waiting.back()), kOpen);
    path.waiting.pop_back();
    if (is_new) return enter(*entry, path);
    if (entry->second == kOpen) {
      throw Error(
          ErrorKind::invalid_argument,
          "the game has a cycle" + (name_ ? " through " + name_(entry->first) : "") + ", so play need not end");
    }
    path.reached.push_back(entry->second);
  }

  void enter(std::pair<const Position, std::uint32_t>& entry, Path& path) {
    path.frames.push_back({&entry, path.waiting.size(), path.reached.size(), path.ends.size()});
    Moves& moves = path.listed;
    moves.options.clear();
    moves.ends.clear();
    list_(entry.first, moves);
    if (play_ == Play::misere && !moves.ends.empty())
      throw Error(ErrorKind::invalid_argument,
                  "misere play has no moves to several positions, since misere values do not add");
    std::move(moves.options.rbegin(), moves.options.rend(), std::back_inserter(path.waiting));
    path.ends.insert(path.ends.end(), moves.ends.begin(), moves.ends.end());
  }

  void leave(Path& path) {
    const Frame frame = path.frames.back();
    frame.entry->second =
        value_of(std::span(path.reached).subspan(frame.reached), std::span(path.ends).subspan(frame.ends));
    path.frames.pop_back();
    path.ends.resize(frame.ends);
    path.reached.resize(frame.reached);
    path.reached.push_back(frame.entry->second);
  }

  std::uint32_t value_of(std::span<const std::uint32_t> reached, std::span<const std::size_t> ends) {
    const std::size_t moves = ends.empty() ? reached.size() : ends.size();
    if (moves == 0) return play_ == Play::misere ? 1 : 0;
    is_reached_.assign(moves + 1, 0);
    for (std::size_t move = 0, option = 0; move < moves; ++move) {
      std::uint32_t sum = 0;
      for (; option < (ends.empty() ? move + 1 : ends[move]); ++option) sum ^= reached[option];
      if (sum < moves) is_reached_[sum] = 1;
    }
    return static_cast<std::uint32_t>(std::ranges::find(is_reached_, 0) - is_reached_.begin());
  }

  std::function<void(const Position&, Moves&)> list_;
  Namer name_;
  Play play_ = Play::normal;
  std::unordered_map<Position, std::uint32_t, Hash> values_;
  std::vector<char> is_reached_;
};

}  // namespace sievekit
