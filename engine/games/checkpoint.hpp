// A file that keeps a game's values as they are found, so that a later job can go on from them.
//
// It is the line "sievekit sg checkpoint 1", a line with the rule, and then blocks. A block has four
// little-endian 64-bit words: its first heap, its number of heaps, the bytes of each value and the XXH3 of the
// values. Then come the XXH3 of those words, and the values. Blocks are only appended, so a kill can damage
// only the last. Any bytes after the last whole block show that the file may not have reached the disk.
#pragma once

#include "base/function_ref.hpp"
#include "games/value_table.hpp"
#include "io/file.hpp"

namespace sievekit::detail::inline games_layer {

class SgCheckpoint {
 public:
  // Opens or creates the file, and visits its values in order. Refuses a file that belongs to anything else.
  SgCheckpoint(const std::string& path, const std::string& rule,
               FunctionRef<void(u64 first, std::span<const u32>)> visit);

  // Stores the heaps of the table that the file lacks.
  void save(const ValueTable& table);

 private:
  void write_again();
  void sync();

  File file_;
  u64 bytes_ = 0;
  u64 heaps_ = 0;
};

}  // namespace sievekit::detail::inline games_layer
