#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "sievekit/checked.hpp"

namespace sievekit {

SIEVEKIT_API std::string to_string(uint128 value);
SIEVEKIT_API std::string to_string(int128 value);

/// An exact sum that can pass 128 bits: high * 2^128 + low.
struct WideSum {
  uint128 low = 0;
  std::int64_t high = 0;

  WideSum() = default;
  constexpr WideSum(std::uint64_t value) : low(value) {}
  constexpr WideSum(uint128 value, std::int64_t above = 0) : low(value), high(above) {}
  constexpr WideSum(int128 value) : low(static_cast<uint128>(value)), high(value < 0 ? -1 : 0) {}

  bool operator==(const WideSum&) const = default;
  constexpr WideSum& operator+=(const WideSum& other) {
    const bool carries = low + other.low < low;
    high += other.high + (carries ? 1 : 0);
    low += other.low;
    return *this;
  }
};

SIEVEKIT_API std::string to_string(const WideSum& value);

/// No job uses more threads than this.
inline constexpr unsigned kMaxThreads = 4096;

/// How far a job is, in numbers sieved or heaps solved. `total` is an estimate for open-ended searches.
struct Progress {
  std::uint64_t done;
  std::uint64_t total;
};

/// How to do a job. No option changes a result.
struct Options {
  /// The most threads to use. 0: the cores that this process may use, within the caller's oneTBB arena.
  unsigned threads = 0;
  /// A name from sieve_algorithms(), table_algorithms() or sg_algorithms(), as the job is.
  std::string algorithm = "auto";
  /// A name from Machine::instruction_sets, or "auto" for the fastest.
  std::string isa = "auto";
  /// The most working memory, in bytes; results that the call returns are not counted. 0: what is free.
  std::uint64_t memory = 0;
  /// Called on the calling thread, up to ten times a second. It may throw to end the job.
  std::function<void(const Progress&)> progress{};
  /// When this becomes true, the job throws ErrorKind::cancelled.
  const std::atomic<bool>* cancel = nullptr;
  /// The bytes that are sieved at a time in L1, a multiple of 512, and in L2, a power of two. 0: from the
  /// caches.
  std::uint64_t tile_bytes = 0;
  std::uint64_t block_bytes = 0;
  /// If there are any, worker i stays on hardware thread i of these, counting round. Only Linux can do that.
  std::vector<unsigned> cpus{};
  /// To plan for another machine: the bytes that can be spared there. 0: ask this one.
  std::uint64_t spare_memory = 0;
  /// For counts, sums and gaps: sieve in chunks, and record them in this file. After a kill, the same job goes
  /// on from there. Other jobs refuse it.
  std::string checkpoint{};
};

/// The most threads that a job with these options can use.
SIEVEKIT_API unsigned worker_count(const Options& options = {});

/// oneTBB runs no more threads than there are cores. While this object lives, it runs up to `threads`.
/// The limit belongs to the whole process.
class SIEVEKIT_API ThreadLimit {
 public:
  explicit ThreadLimit(unsigned threads);
  ThreadLimit(const ThreadLimit&) = delete;
  ThreadLimit& operator=(const ThreadLimit&) = delete;
  ~ThreadLimit();

 private:
  std::shared_ptr<void> control_;
};

}  // namespace sievekit
