// Primes one at a time, in either direction.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <ranges>
#include <span>
#include <utility>

#include "sievekit/error.hpp"
#include "sievekit/options.hpp"

namespace sievekit {

// No call into the library sees the iterator itself, so a loop keeps it in registers.
namespace detail::inline primes_layer {

// The primes at hand as offsets from an origin, both ends included, and the one last returned. All null between
// runs.
template <class Number>
struct Run {
  const std::uint16_t* first = nullptr;
  const std::uint16_t* last = nullptr;
  const std::uint16_t* at = nullptr;
  Number origin = 0;

  template <class Other>
  [[nodiscard]] Run<Other> as() const {
    return {first, last, at, static_cast<Other>(origin)};
  }
};

struct Cursor;
SIEVEKIT_API Cursor* new_cursor(uint128 x, uint128 last, const Options& options);
SIEVEKIT_API std::pair<Cursor*, Run<uint128>> copy_cursor(const Cursor* cursor, Run<uint128> run);
SIEVEKIT_API void delete_cursor(Cursor* cursor) noexcept;
SIEVEKIT_API void place_cursor(Cursor* cursor, uint128 x, uint128 stop_hint) noexcept;
SIEVEKIT_API void expect_steps(Cursor* cursor, std::size_t count) noexcept;
SIEVEKIT_API Run<uint128> step_cursor(Cursor* cursor, const std::uint16_t* at, bool forwards);

}  // namespace detail::inline primes_layer

/// A cursor among the primes. After construction or jump_to(x), next() gives the least prime >= x and prev()
/// the greatest prime <= x; after that, each gives the neighbour of the prime last returned. Off either end
/// they return 0, and the cursor then stands just beyond the end: a step back gives the last prime again.
///
/// It sieves ahead in growing spans, so a few steps are cheap and a long walk runs at the sieve's speed.
/// Copies are independent, and cheap: they share what has been sieved.
template <class Number>
class BasicPrimeIterator {
  using Run = detail::Run<Number>;
  static constexpr Number kLast = ~Number{0};

 public:
  explicit BasicPrimeIterator(checked::BasicWhole<Number> x = 0, const Options& options = {})
      : cursor_(detail::new_cursor(x, kLast, options)) {}
  BasicPrimeIterator(const BasicPrimeIterator& other) : run_(other.run_) {
    const auto [cursor, run] = detail::copy_cursor(other.cursor_, run_.template as<uint128>());
    cursor_ = cursor;
    run_ = run.template as<Number>();
  }
  BasicPrimeIterator(BasicPrimeIterator&& other) noexcept
      : run_(other.run_), cursor_(std::exchange(other.cursor_, nullptr)) {}
  BasicPrimeIterator& operator=(BasicPrimeIterator other) noexcept {
    run_ = other.run_;
    std::swap(cursor_, other.cursor_);
    return *this;
  }
  ~BasicPrimeIterator() { detail::delete_cursor(cursor_); }

  Number next() { return run_.at != run_.last ? run_.origin + *++run_.at : step(true); }
  Number prev() { return run_.at != run_.first ? run_.origin + *--run_.at : step(false); }

  /// The same as a call of next() for each element, but faster.
  void fill(std::span<Number> out) {
    while (!out.empty()) {
      if (run_.at == run_.last) detail::expect_steps(cursor_, out.size());
      out.front() = next();
      const Run run = run_;
      const std::size_t more = std::min(out.size() - 1, static_cast<std::size_t>(run.last - run.at));
      for (std::size_t i = 1; i <= more; ++i) out[i] = run.origin + run.at[i];
      run_.at += more;
      out = out.subspan(more + 1);
    }
  }

  /// Little above `stop_hint` is sieved until the cursor gets there.
  void jump_to(checked::BasicWhole<Number> x, checked::BasicLimit<Number> stop_hint = kLast) {
    run_ = {};
    detail::place_cursor(cursor_, x, stop_hint);
  }

 private:
  friend class PrimeRange;

  // One that cannot move, until another is assigned to it.
  struct Unplaced {};
  explicit BasicPrimeIterator(Unplaced /*tag*/) {}
  [[nodiscard]] bool is_unplaced() const { return run_.at == run_.last && cursor_ == nullptr; }

  Number step(bool forwards) {
    const std::uint16_t* const at = run_.at;
    run_ = {};  // so it stays if sieving throws
    run_ = detail::step_cursor(cursor_, at, forwards).template as<Number>();
    return run_.at == nullptr ? 0 : run_.origin + *run_.at;
  }

  Run run_;
  detail::Cursor* cursor_ = nullptr;
};

using PrimeIterator = BasicPrimeIterator<std::uint64_t>;

/// The primes from start to stop as a C++20 forward range and view: `for (auto p : PrimeRange(0, 100))`.
class PrimeRange : public std::ranges::view_base {  // clang 14 cannot compile view_interface
 public:
  class iterator {
   public:
    using value_type = std::uint64_t;
    using difference_type = std::ptrdiff_t;
    using iterator_concept = std::forward_iterator_tag;

    iterator() = default;
    iterator(std::uint64_t start, std::uint64_t stop, const Options& options)
        : stop_(stop), options_(std::make_shared<const Options>(options)) {
      cursor_ = cursor_at(start, stop, options);
      if (start <= stop) ++*this;
    }

    /// A copy costs next to nothing. It sieves for itself once it is moved on.
    iterator(const iterator& other) : stop_(other.stop_), prime_(other.prime_), options_(other.options_) {}
    iterator(iterator&&) noexcept = default;
    iterator& operator=(const iterator& other) { return *this = iterator(other); }
    iterator& operator=(iterator&&) noexcept = default;
    ~iterator() = default;

    std::uint64_t operator*() const { return prime_; }
    iterator& operator++() {
      if (cursor_.is_unplaced()) cursor_ = cursor_at(prime_ + 1, stop_, *options_);
      prime_ = cursor_.next();
      return *this;
    }
    iterator operator++(int) {
      iterator before = *this;
      ++*this;
      return before;
    }
    bool operator==(std::default_sentinel_t /*end*/) const { return prime_ - 1 >= stop_; }
    bool operator==(const iterator& other) const { return prime_ == other.prime_; }

   private:
    static PrimeIterator cursor_at(std::uint64_t start, std::uint64_t stop, const Options& options) {
      PrimeIterator cursor(start, options);
      cursor.jump_to(start, stop);
      return cursor;
    }

    PrimeIterator cursor_{PrimeIterator::Unplaced()};
    std::uint64_t stop_ = 0;
    std::uint64_t prime_ = 0;
    std::shared_ptr<const Options> options_;
  };

  explicit PrimeRange(checked::Whole start = 0, checked::Limit stop = UINT64_MAX, Options options = {})
      : start_(start), stop_(stop), options_(std::move(options)) {}

  [[nodiscard]] iterator begin() const { return {start_, stop_, options_}; }
  [[nodiscard]] static std::default_sentinel_t end() { return {}; }

 private:
  std::uint64_t start_;
  std::uint64_t stop_;
  Options options_;
};

}  // namespace sievekit
