#pragma once

#include <array>
#include <memory>
#include <optional>
#include <vector>

namespace sievekit::detail::inline parallel_layer {

// One T for each worker, made by the worker that first needs it, so that its memory is near that core.
template <class T>
class PerWorker {
 public:
  explicit PerWorker(unsigned workers) : others_(workers - 1) {}

  // The arguments are those of T's constructor.
  template <class... Arguments>
  T& get(unsigned worker, Arguments&&... arguments) {
    if (worker == 0) return first_ ? *first_ : first_.emplace(std::forward<Arguments>(arguments)...);
    auto& padded = others_[worker - 1];
    if (!padded) padded = std::make_unique<Padded>(std::forward<Arguments>(arguments)...);
    return padded->item;
  }

  [[nodiscard]] unsigned size() const { return static_cast<unsigned>(others_.size()) + 1; }

  void free(unsigned worker) { worker == 0 ? first_.reset() : others_[worker - 1].reset(); }

  // Visits those that have been made.
  template <class Visit>
  void each(const Visit& visit) {
    if (first_) visit(*first_);
    for (const auto& padded : others_) {
      if (padded) visit(padded->item);
    }
  }

  T sum() {
    T total{};
    each([&](const T& item) { total += item; });
    return total;
  }

 private:
  struct alignas(128) Padded {  // no two workers write one cache line, or one prefetched pair
    template <class... Arguments>
    explicit Padded(Arguments&&... arguments) : item(std::forward<Arguments>(arguments)...) {}
    T item;
  };

  std::vector<std::unique_ptr<Padded>> others_;
  [[maybe_unused]] std::array<char, 128> padding_;
  std::optional<T> first_;  // in place, so that a job with one worker allocates nothing
};

}  // namespace sievekit::detail::inline parallel_layer
