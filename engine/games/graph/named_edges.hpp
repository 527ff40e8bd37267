// The lines of a graph whose vertices have names. They are numbered in the order of their first appearance.
#pragma once

#include <deque>
#include <unordered_map>

#include "games/graph/column_names.hpp"
#include "io/text/text_input.hpp"
#include "sievekit/graph.hpp"

namespace sievekit::detail::inline games_layer {

class VertexNames {
 public:
  VertexNames() = default;
  VertexNames(const VertexNames&) = delete;
  VertexNames& operator=(const VertexNames&) = delete;
  ~VertexNames() = default;

  u64 add(const std::string& name);  // unless it is known
  [[nodiscard]] std::optional<u64> find(std::string_view name) const;
  [[nodiscard]] const std::string& operator[](u64 vertex) const { return names_[vertex]; }
  [[nodiscard]] u64 size() const { return names_.size(); }
  [[nodiscard]] u64 bytes() const { return bytes_; }

 private:
  std::deque<std::string> names_;
  std::unordered_map<std::string_view, u64> numbers_;
  u64 bytes_ = 0;
};

// Set apart by an arrow, or else by tabs, semicolons, commas or spaces, whichever of those the line has first
// in this order. Double quotes protect any of them.
// The file's own separator goes before them all. It is empty until a line has shown it.
std::vector<std::string> named_cells_in(std::string_view line, std::string_view& own_separator);

class NamedEdgeReader {
 public:
  NamedEdgeReader(const TextInput& input, GraphHeader header, VertexNames& names)
      : input_(input), header_(header), names_(names) {}

  // Empty for a title or the header.
  std::optional<Edge> take_line(std::string_view line, u64 number);

  // Refuses a file that could be read in two ways.
  void finish() const;

 private:
  bool take_header(std::string_view line, const std::vector<std::string>& cells, u64 number);
  void watch_for_header(const std::vector<std::string>& cells, Edge edge, bool are_ends_new, u64 line);
  u64 vertex_named(const std::string& name, u64 line);
  [[noreturn]] void refuse_line(std::string_view line, u64 number) const;

  const TextInput& input_;
  GraphHeader header_;
  VertexNames& names_;
  std::optional<std::pair<std::string, u64>> title_;  // which only a header can follow
  std::vector<std::string> columns_;
  u64 header_line_ = 0;
  std::string_view separator_;
  // An edge that looks like a header below a title, for as long as no other line has either of its ends.
  struct Suspect {
    Edge edge;
    u64 line;
  };
  std::optional<Suspect> suspect_;
  size_t source_ = 0;
  size_t target_ = 1;
};

}  // namespace sievekit::detail::inline games_layer
