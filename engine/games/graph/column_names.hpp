// What a line of words says about the columns of an edge list.
#pragma once

#include <optional>
#include <string_view>

#include "kernels/types.hpp"

namespace sievekit::detail::inline games_layer {

struct ColumnNames {
  size_t count = 0;

  // The first columns that are named as the start of a move, and as its end: "From Node", "target_id".
  std::optional<size_t> source;
  std::optional<size_t> target;

  static ColumnNames in(std::string_view line);
};

// Cells are set apart by the line's commas, semicolons or tabs or, if it has none, by its spaces.
size_t count_cells_in(std::string_view line);

}  // namespace sievekit::detail::inline games_layer
