// Little-endian 64-bit words and their checksums, from which the binary headers and records are made.
#pragma once

#include <array>
#include <cstring>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/word_at.hpp"
#include "kernels/types.hpp"

namespace sievekit::detail::inline io_layer {

using Words = std::vector<u64>;

// XXH3, 64 bits.
u64 checksum(std::string_view bytes, u64 seed = 0);

// The same for bytes that come in parts.
class RunningChecksum {
 public:
  RunningChecksum();
  void add(std::string_view bytes);
  [[nodiscard]] u64 value() const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

// The words, and after them their checksum.
template <size_t kWords>
std::string seal(const std::array<u64, kWords>& words, u64 seed = 0) {
  std::string bytes(8 * kWords + 8, '\0');
  std::memcpy(bytes.data(), words.data(), 8 * kWords);
  const u64 sum = checksum({bytes.data(), 8 * kWords}, seed);
  std::memcpy(&bytes[8 * kWords], &sum, 8);
  return bytes;
}

// Nothing if the bytes are short or fail their checksum.
template <size_t kWords>
std::optional<std::array<u64, kWords>> unseal(std::string_view bytes, u64 seed = 0) {
  if (bytes.size() < 8 * kWords + 8) return std::nullopt;
  std::array<u64, kWords> words{};
  std::memcpy(words.data(), bytes.data(), 8 * kWords);
  if (word_at(&bytes[8 * kWords]) != checksum(bytes.substr(0, 8 * kWords), seed)) return std::nullopt;
  return words;
}

}  // namespace sievekit::detail::inline io_layer
