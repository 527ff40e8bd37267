// Primes one at a time, in either direction.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <ranges>

#include "sievekit/error.hpp"
#include "sievekit/options.hpp"

namespace sievekit {

/// A cursor among the primes. After construction or jump_to(x), next() gives the least prime >= x and prev()
/// the greatest prime <= x; after that, each gives the neighbour of the prime last returned. Off either end
/// they return 0, and the cursor then stands just beyond the end: a step back gives the last prime again.
///
/// It sieves ahead in growing spans, so a few steps are cheap and a long walk runs at the sieve's speed.
/// Copies are independent, and cheap: they share what has been sieved.
class SIEVEKIT_API PrimeIterator {
 public:
  explicit PrimeIterator(std::uint64_t x = 0, const Options& options = {});
  PrimeIterator(const PrimeIterator& other);
  PrimeIterator(PrimeIterator&& other) noexcept;
  PrimeIterator& operator=(PrimeIterator other) noexcept;
  ~PrimeIterator();

  std::uint64_t next() { return at_ != last_ ? *++at_ : step(true); }
  std::uint64_t prev() { return at_ != first_ ? *--at_ : step(false); }

  /// Little above `stop_hint` is sieved until the cursor gets there.
  void jump_to(std::uint64_t x, std::uint64_t stop_hint = UINT64_MAX);

 private:
  struct State;

  std::uint64_t step(bool forwards);

  // The run of primes at hand, both ends included, and the one last returned. All null between runs.
  const std::uint64_t* first_ = nullptr;
  const std::uint64_t* last_ = nullptr;
  const std::uint64_t* at_ = nullptr;
  std::unique_ptr<State> state_;
};

/// The primes from start to stop as a C++20 view: `for (auto p : PrimeRange(0, 100))`.
class PrimeRange : public std::ranges::view_interface<PrimeRange> {
 public:
  class iterator {
   public:
    using value_type = std::uint64_t;
    using difference_type = std::ptrdiff_t;
    using iterator_concept = std::input_iterator_tag;

    iterator(std::uint64_t start, std::uint64_t stop, const Options& options)
        : cursor_(start, options), stop_(stop) {
      cursor_.jump_to(start, stop);
      if (start <= stop) ++*this;
    }

    std::uint64_t operator*() const { return prime_; }
    iterator& operator++() {
      prime_ = cursor_.next();
      return *this;
    }
    void operator++(int) { ++*this; }
    bool operator==(std::default_sentinel_t /*end*/) const { return prime_ - 1 >= stop_; }

   private:
    PrimeIterator cursor_;
    std::uint64_t stop_;
    std::uint64_t prime_ = 0;
  };

  explicit PrimeRange(std::uint64_t start = 0, std::uint64_t stop = UINT64_MAX, Options options = {})
      : start_(start), stop_(stop), options_(std::move(options)) {}

  [[nodiscard]] iterator begin() const { return {start_, stop_, options_}; }
  [[nodiscard]] static std::default_sentinel_t end() { return {}; }

 private:
  std::uint64_t start_;
  std::uint64_t stop_;
  Options options_;
};

}  // namespace sievekit
