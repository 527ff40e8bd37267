// The vector for working arrays. A large one is charged to the job of the thread that made it.
#pragma once

#include <vector>

#include "base/memory_account.hpp"

namespace sievekit::detail::inline base_layer {

template <class T>
class ChargingAllocator {
 public:
  using value_type = T;
  using propagate_on_container_move_assignment = std::true_type;
  using propagate_on_container_swap = std::true_type;

  ChargingAllocator() : account_(MemoryAccount::of_this_thread()) {}
  ChargingAllocator(const ChargingAllocator&) = default;  // also in place of a move, which must leave it equal
  ChargingAllocator& operator=(const ChargingAllocator&) = default;
  ~ChargingAllocator() = default;
  template <class Other>
  ChargingAllocator(const ChargingAllocator<Other>& other) : account_(other.account()) {}

  [[nodiscard]] const std::shared_ptr<MemoryAccount>& account() const { return account_; }
  bool operator==(const ChargingAllocator&) const = default;

  T* allocate(size_t count) {
    if (is_charged(count)) account_->charge(count * kItemBytes);
    return std::allocator<T>().allocate(count);
  }

  void deallocate(T* items, size_t count) noexcept {
    std::allocator<T>().deallocate(items, count);
    if (is_charged(count)) account_->release(count * kItemBytes);
  }

 private:
  static constexpr size_t kItemBytes =
      sizeof(T);  // NOLINT(bugprone-sizeof-expression): an item may be a pointer

  [[nodiscard]] bool is_charged(size_t count) const {
    return account_ && count * kItemBytes >= Charge::kMinBytes;
  }

  std::shared_ptr<MemoryAccount> account_;
};

template <class T>
using Array = std::vector<T, ChargingAllocator<T>>;

template <class T>
class UnwritingAllocator : public ChargingAllocator<T> {
 public:
  using ChargingAllocator<T>::ChargingAllocator;

  template <class Item>
  void construct(Item* /*item*/) {
    static_assert(std::is_trivially_default_constructible_v<Item>);
  }
};

// An Array that `resize` does not clear, so that the workers who fill it are the first to touch its pages.
template <class T>
using UnwrittenArray = std::vector<T, UnwritingAllocator<T>>;

}  // namespace sievekit::detail::inline base_layer
