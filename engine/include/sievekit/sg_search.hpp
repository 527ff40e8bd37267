// Sprague-Grundy values of your own game, by memoised depth-first search.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "sievekit/error.hpp"

namespace sievekit {

/// The search keeps its own stack, so any depth is safe, and keeps every value for later questions.
template <class Position, class Hash = std::hash<Position>>
class SgSearch {
 public:
  /// `moves` lists the positions that one move leads to. With `name`, the message for a cycle names a position
  /// on it.
  explicit SgSearch(std::function<std::vector<Position>(const Position&)> moves,
                    std::function<std::string(const Position&)> name = {})
      : moves_(std::move(moves)), name_(std::move(name)) {}

  /// Throws ErrorKind::invalid_argument if play from here can come back to a position.
  std::uint32_t value(const Position& start) {
    std::vector<Frame> path;
    try {
      for (std::uint32_t found = enter(start, path);; found = enter(next(path), path)) {
        for (; found != kOpen; found = leave(path)) {
          if (path.empty()) return found;
          path.back().reached.push_back(found);
          if (path.back().reached.size() < path.back().options.size()) break;
        }
      }
    } catch (...) {
      for (const Frame& frame : path) values_.erase(frame.position);
      throw;
    }
  }

 private:
  static constexpr std::uint32_t kOpen = UINT32_MAX;  // on the path, with its value not yet known

  struct Frame {
    Position position;
    std::vector<Position> options;
    std::vector<std::uint32_t> reached;
  };

  static Position next(const std::vector<Frame>& path) {
    return path.back().options[path.back().reached.size()];
  }

  // The position's value, or kOpen if it has joined the path.
  std::uint32_t enter(const Position& position, std::vector<Frame>& path) {
    if (const auto known = values_.find(position); known != values_.end()) {
      if (known->second == kOpen)
        throw Error(
            ErrorKind::invalid_argument,
            "the game has a cycle" + (name_ ? " through " + name_(position) : "") + ", so play need not end");
      return known->second;
    }
    path.push_back({position, moves_(position), {}});
    values_.emplace(position, kOpen);
    return path.back().options.empty() ? leave(path) : kOpen;
  }

  std::uint32_t leave(std::vector<Frame>& path) {
    std::vector<std::uint32_t>& reached = path.back().reached;
    std::sort(reached.begin(), reached.end());
    std::uint32_t least = 0;
    for (const std::uint32_t value : reached) least += value == least ? 1 : 0;
    values_.at(path.back().position) = least;
    path.pop_back();
    return least;
  }

  std::function<std::vector<Position>(const Position&)> moves_;
  std::function<std::string(const Position&)> name_;
  std::unordered_map<Position, std::uint32_t, Hash> values_;
};

}  // namespace sievekit
