// The manifest of a part: a small JSON file beside it, which says what job it is part of, and what it holds.
// Without one, a set of parts that lacks its first or last would look whole. docs/files.md has the format.
#pragma once

#include <optional>
#include <string>

#include "base/range.hpp"

namespace sievekit::detail::inline prime_files_layer {

struct Manifest {
  // Number `index` of `count`, from 1.
  struct Place {
    u64 index = 1;
    u64 count = 1;
  };

  WideRange whole;
  std::string pattern;  // from describe_pattern, without spaces at its ends
  std::string format;
  Place shard;
  Place file;  // among those into which that shard is split
  WideRange range;
  u64 count;

  // "part 2 of 4", or "file 3 of 5 in part 2 of 4".
  [[nodiscard]] std::string place_in_words() const;
};

// For a part that is whole and has its name.
void write_manifest(const std::string& part_path, const Manifest& manifest);

// Nothing if the part has none. Throws ErrorKind::bad_data if it is damaged.
std::optional<Manifest> read_manifest(const std::string& part_path);

}  // namespace sievekit::detail::inline prime_files_layer
