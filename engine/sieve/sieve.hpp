// The interface that every sieve variant implements: a planner, and a Sieve that runs one stage of its plan.
//
// The last phase of a stage delivers its segments, in any order and from any worker. It also sieves them,
// unless earlier phases have done that, as they do for a window.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <variant>

#include "base/frame.hpp"
#include "parallel/executor.hpp"
#include "sieve/eratosthenes/blocking.hpp"
#include "sieve/patterns/search_layout.hpp"
#include "sieve/segment.hpp"
#include "sievekit/patterns.hpp"

namespace sievekit::detail::inline sieve_layer {

inline bool is_every_prime(const Pattern& pattern) { return pattern.members() == 1 && pattern.modulus() == 1; }

// The four things that can be asked of a sieve. The first is every match, a segment at a time.
struct MatchRequest {};

// Only their number.
struct CountRequest {};

// Their number in each residue class.
struct ClassRequest {
  u64 modulus = 1;
  u64 cut_width = 0;          // if the counts are cut into pieces, their width
  bool tallies_bits = false;  // the caller can count classes in a bitmap without listing its primes
};

// Only the gaps of this size or more. A few of the primes can rule out most of those, so the sieve may leave
// the others out.
struct GapRequest {
  u64 min_size;
};

using Request = std::variant<MatchRequest, CountRequest, ClassRequest, GapRequest>;

struct Query {
  Range range;  // every member of a match lies in it
  Request request{};
  const Pattern* pattern = nullptr;  // null for every prime
  bool starts_small = false;         // someone is waiting for the first results

  // The memory of whoever takes the segments, which shares the budget: a fixed part, and the bytes that result
  // buffers would need for some part of the range.
  Footprint memory{};
  std::function<u64(Range)> result_bytes{};

  Frame frame{};  // the job's
  // The time that whoever takes the segments spends on each number, if that is known to matter.
  double reading_nanoseconds = 0;
  u64 min_reading_width = 1;  // however slow it is, narrower segments would not help it

  // Null if the request is of another type.
  template <class Type>
  [[nodiscard]] const Type* request_as() const {
    return std::get_if<Type>(&request);
  }
  [[nodiscard]] bool only_counts() const { return request_as<CountRequest>() != nullptr; }

  [[nodiscard]] bool is_consecutive() const { return pattern != nullptr && pattern->is_consecutive(); }
  [[nodiscard]] u64 span() const { return pattern != nullptr ? pattern->span() : 0; }

  // Where the first members lie.
  [[nodiscard]] Range firsts() const;

  // The bytes of a result buffer for each number of a segment of `part`, where that is largest.
  [[nodiscard]] double result_density(Range part, const Resources& machine) const;
};

struct SieveStage : Stage {
  Range range = Range::none();           // of the first members
  Partition segments{Range::none(), 1};  // the rounds take equal numbers of them, in order
  u64 tasks_per_segment = 1;             // a count may share out a segment's planes
  bool filtered = false;        // the sieve gives all primes, from which a pattern's matches must be picked
  bool thinned = false;         // the segments lack some primes, as a GapRequest allows
  bool counts_classes = false;  // its Sieve has a PlaneCounter; otherwise they must be found from the matches
  Blocking blocking{};          // for the blocked sieve
  std::optional<SearchLayout> search{};  // for the pattern search, in its place
};

using SievePlan = std::vector<SieveStage>;

// The plan of a variant that has one stage, which sieves all primes in segments of `width` numbers. The width
// is a multiple of 30. Reading the segments is the only phase.
SieveStage plain_stage(const Query& query, const Resources& machine, const char* method, Footprint memory,
                       u64 workers, u64 width);

struct SegmentTask {
  Range range;  // one of the stage's segments
  u64 share;    // below tasks_per_segment
  unsigned worker;
};

// Takes the number of matches in a piece of a segment whose offsets are congruent to `member`, modulo the
// request's modulus.
using ClassVisitor = FunctionRef<void(size_t piece, u64 member, u64 count)>;

// Counts the classes of a segment whose planes each lie in one.
class PlaneCounter {
 public:
  // The cuts ascend inside the segment. Each is the last term of a piece, and one more piece follows them.
  virtual void count_classes(const SegmentTask& task, std::span<const u64> cuts, ClassVisitor visit) = 0;

 protected:
  ~PlaneCounter() = default;
};

class BitmapSieve;

class Sieve {
 public:
  explicit Sieve(Job& job) : job_(job) {}
  Sieve(const Sieve&) = delete;
  Sieve& operator=(const Sieve&) = delete;
  virtual ~Sieve() = default;

  // Runs a task of any phase but the last.
  virtual void prepare(const Task& /*task*/) {}

  // The matches, or all primes if the stage is filtered: their number, or their members in ascending runs.
  virtual u64 count(const SegmentTask& task) = 0;
  virtual void read(const SegmentTask& task, NumbersVisitor visit) = 0;

  // Null for the pattern search, which is planned only for a pattern's own terms.
  virtual BitmapSieve* as_bitmap_sieve() { return nullptr; }

  // After the last task: see free_on_workers.
  virtual void free_buffers() {}

  // Null unless the stage counts classes.
  virtual PlaneCounter* plane_counter() { return nullptr; }

 protected:
  Job& job_;
};

class BitmapSieve : public Sieve {
 public:
  using Sieve::Sieve;

  // The primes of a segment, valid until the worker's next task.
  virtual Segment segment(const SegmentTask& task) = 0;

  u64 count(const SegmentTask& task) override { return segment(task).count(job_.kernels()); }
  void read(const SegmentTask& task, NumbersVisitor visit) override {
    segment(task).visit(job_.kernels(), visit);
  }
  BitmapSieve* as_bitmap_sieve() final { return this; }
};

struct Variant {
  const char* name;
  const char* summary;
  bool threaded;
  SievePlan (*plan)(const Query& query, const Resources& machine);  // query.firsts() is not empty
  std::unique_ptr<Sieve> (*open)(Job& job, const Query& query, const SieveStage& stage);
  u128 reach = kMax64;  // the largest number that it takes
};

template <class ConcreteSieve>
std::unique_ptr<Sieve> open_sieve(Job& job, const Query& query, const SieveStage& stage) {
  return std::make_unique<ConcreteSieve>(job, query, stage);
}

}  // namespace sievekit::detail::inline sieve_layer
