// The Sprague-Grundy values of heaps 0, 1, ..., in as few bytes each as the builder has asked for.
#pragma once

#include "machine/buffer.hpp"

namespace sievekit::detail::inline games_layer {

// The bytes that it takes to hold the values below `bound`.
constexpr size_t width_for(u64 bound) { return bound <= 1U << 8 ? 1 : bound <= 1U << 16 ? 2 : 4; }

class ValueTable {
 public:
  [[nodiscard]] size_t size() const { return bytes_.size() / width_; }
  [[nodiscard]] size_t width() const { return width_; }

  // T must have the table's width.
  template <class T>
  [[nodiscard]] T* data() const {
    return reinterpret_cast<T*>(bytes_.span().data());
  }

  // Calls `use` with the values, as a pointer to u8, u16 or u32.
  template <class Use>
  decltype(auto) visit(const Use& use) const {  // NOLINT(*-nodiscard)
    return width_ == 1 ? use(data<u8>()) : width_ == 2 ? use(data<u16>()) : use(data<u32>());
  }

  u32 operator[](size_t heap) const {
    return visit([heap](const auto* values) -> u32 { return values[heap]; });
  }

  // The new heaps have no values yet.
  void grow_to(size_t heaps) {
    const size_t more = heaps * width_ - bytes_.size();
    bytes_.keep(bytes_.room(more) + more);
  }

  // Gives each value at least `width` bytes. Only the first `known` are kept.
  void widen(size_t width, size_t known) {
    if (width <= width_) return;
    const size_t heaps = size();
    const size_t old_width = width_;
    width_ = width;
    grow_to(heaps);
    for (size_t heap = known; heap-- > 0;) {
      u32 value = 0;
      std::memcpy(&value, data<u8>() + heap * old_width, old_width);
      std::memcpy(data<u8>() + heap * width, &value, width);
    }
  }

  void append(std::span<const u32> values) {
    const size_t known = size();
    for (const u32 value : values) widen(width_for(u64{value} + 1), known);
    grow_to(known + values.size());
    visit([&](auto* table) { std::ranges::copy(values, table + known); });
  }

 private:
  Appender<u8> bytes_;
  size_t width_ = 1;
};

}  // namespace sievekit::detail::inline games_layer
