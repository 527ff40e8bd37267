// eratosthenes-blocked and sieve: the tasks of a stage that planner.cpp has laid out.
//
// Every task gets the bits of some planes, from its own PlaneSieve or from a window, and then does one of three
// things. It counts them; it transposes the eight planes of the wheel 30 into a bitmap; or it transposes a
// pattern's planes and lists the matches. A round with a window first sieves its planes and goes through the
// passes of the bucket sieve (see WindowPhase), and then reads its segments.
#include "sieve/eratosthenes/blocked.hpp"

#include <cassert>

#include "sieve/eratosthenes/bucket_sieve.hpp"

namespace sievekit::detail::inline sieve_layer {
namespace {

class BlockedSieve final : public BitmapSieve, public PlaneCounter {
 public:
  BlockedSieve(Job& job, const Query& query, const SieveStage& stage)
      : BitmapSieve(job), stage_(stage), blocking_(stage.blocking), workers_(stage.workers) {
    const Shapes shapes(stage.filtered ? nullptr : query.pattern, query.frame);
    planes_.reserve(blocking_.planes);
    for (u32 shape = 0; shape < shapes.all().size(); ++shape) {
      const SievingPrimes::Request request{blocking_.tiers.presieve, blocking_.tiers.l3, shapes.all()[shape],
                                           blocking_.wheel_primes,   blocking_.wheel,    stage.range.last};
      primes_.at(shape) = SievingPrimes::prepare(job, request, stage.workers);
      for (const u32 residue : primes_[shape]->planes.residues) planes_.push_back({residue, shape});
    }
    assert(planes_.size() == blocking_.planes || stage.thinned);
    if (!query.only_counts()) std::ranges::sort(planes_, {}, &Plane::residue);
    if (blocking_.has_windows()) window_words_.room(blocking_.planes * plane_spacing(blocking_.window_rows));
    if (blocking_.bucket_passes != 0) buckets_.emplace(job, primes_[0]->planes, blocking_, stage.workers);
  }

  void prepare(const Task& task) override {
    const WindowPhase phase = WindowPhase::of(blocking_, task.phase);
    const u64 tasks = stage_.phases[task.phase].local_tasks;
    const u64 fillers = stage_.phases[task.phase].tasks - tasks;
    if (task.index < fillers) return fill(task, *phase.fill);
    const Window window = window_number(task.round);
    const u64 index = task.index - fillers;
    if (phase.empty) {
      const u64 blocks = BucketSieve::blocks(job_.tuning(), blocking_);
      return buckets_->empty(window, *phase.empty, {blocks * index / tasks, blocks * (index + 1) / tasks - 1});
    }
    const u64 per_plane = tasks / blocking_.planes;
    const Partition parts = cut(window.numbers, blocking_.task_rows);
    if (index % per_plane >= parts.count()) return;  // the last window may be shorter
    const Range numbers = parts[index % per_plane];
    sieve(task.worker, numbers, index / per_plane,
          window.at(index / per_plane, numbers.first / blocking_.wheel));
  }

  u64 count(const SegmentTask& task) override {
    u64 count = uncounted_primes(task).size();
    const Range planes = planes_of(task);
    for (u64 plane = planes.first; plane <= planes.last; ++plane) count += count_plane(task, plane);
    return count;
  }

  void free_buffers() override {
    free_on_workers(job_, stage_.workers, workers_);
    discard_on_workers(job_, stage_.workers, {window_words_.bytes()});
    if (buckets_) buckets_->free_buffers();
  }

  PlaneCounter* plane_counter() override { return stage_.counts_classes ? this : nullptr; }

  void count_classes(const SegmentTask& task, std::span<const u64> cuts, ClassVisitor visit) override {
    for (const u32 prime : uncounted_primes(task))
      visit(static_cast<size_t>(std::ranges::lower_bound(cuts, prime) - cuts.begin()), prime, 1);
    const Range planes = planes_of(task);
    for (u64 plane = planes.first; plane <= planes.last; ++plane) count_pieces(task, plane, cuts, visit);
  }

  Segment segment(const SegmentTask& task) override {
    if (!blocking_.has_windows()) return sieve_of(task.worker, 0).segment(task.range, blocking_.planes);
    return {task.range, transpose(task, in_window(task.range, 0), plane_spacing(blocking_.window_rows))};
  }

  void read(const SegmentTask& task, NumbersVisitor visit) override {
    if (is_plain()) return BitmapSieve::read(task, visit);
    const Range rows = rows_of(task.range, blocking_.wheel);
    const size_t spacing = plane_spacing(rows.size());
    u32* const words = workers_.get(task.worker).planes.room(blocking_.planes * spacing);
    for (u64 plane = 0; plane < blocking_.planes; ++plane)
      sieve(task.worker, task.range, plane, words + plane * spacing);

    list_matches(rows.first, {transpose(task, words, spacing), rows.size()}, visit);
  }

 private:
  struct Plane {
    u32 residue;
    u32 shape;
  };
  struct Worker {
    std::array<std::optional<PlaneSieve>, kMaxPlaneShapes> sieves;  // by shape
    Buffer<u32> planes;
    Buffer<u64> bitmap;
  };

  [[nodiscard]] bool is_plain() const { return primes_[0]->planes.progression.is_plain(); }
  [[nodiscard]] Range planes_of(const SegmentTask& task) const {
    return Partition({0, blocking_.planes - 1}, blocking_.planes_per_task)[task.share];
  }

  // The planes lack the sieving primes themselves, so the first task of a segment adds them.
  [[nodiscard]] std::span<const u32> uncounted_primes(const SegmentTask& task) const {
    if (task.share != 0 || !is_plain()) return {};
    return primes_[0]->within(task.range.up_to(blocking_.tiers.sieving));
  }

  // Valid until the worker's next call.
  std::span<const u8> bytes_of(const SegmentTask& task, u64 plane) {
    const size_t words = plane_words(rows_of(task.range, blocking_.wheel).size());
    u32* const bits =
        blocking_.has_windows() ? in_window(task.range, plane) : workers_.get(task.worker).planes.room(words);
    if (!blocking_.has_windows()) sieve(task.worker, task.range, plane, bits);
    return {reinterpret_cast<const u8*>(bits), 4 * words};
  }

  u64 count_plane(const SegmentTask& task, u64 plane) {
    const std::span<const u8> bytes = bytes_of(task, plane);
    return 8 * bytes.size() - job_.kernels().count_ones(bytes);
  }

  void count_pieces(const SegmentTask& task, u64 plane, std::span<const u64> cuts, ClassVisitor visit) {
    const std::span<const u8> bytes = bytes_of(task, plane);
    const u64 residue = planes_[plane].residue;
    const u64 first_term = round_down(task.range.first, blocking_.wheel);
    u64 counted_bytes = 0;
    u64 ones = 0;
    u64 matches_before = 0;
    for (size_t piece = 0; piece <= cuts.size(); ++piece) {
      const u64 rows = piece < cuts.size()
                           ? (cuts[piece] - first_term + blocking_.wheel - residue) / blocking_.wheel
                           : 8 * bytes.size();
      ones += job_.kernels().count_ones(bytes.subspan(counted_bytes, rows / 8 - counted_bytes));
      counted_bytes = rows / 8;
      const u32 last_bits = rows % 8 == 0 ? 0 : bytes[rows / 8] % (1U << rows % 8);
      const u64 matches = rows - ones - static_cast<u64>(std::popcount(last_bits));
      visit(piece, residue, matches - matches_before);
      matches_before = matches;
    }
  }

  [[nodiscard]] Partition cut(Range numbers, u64 rows) const {
    return {numbers, rows * blocking_.wheel, blocking_.wheel};
  }

  [[nodiscard]] Window window_number(u64 round) const {
    const Range numbers = cut(stage_.range, blocking_.window_rows)[round];
    return {round, numbers, rows_of(numbers, blocking_.wheel), window_words_.data(),
            plane_spacing(blocking_.window_rows)};
  }

  void fill(const Task& task, u64 pass) {
    const u64 round = task.round + pass / blocking_.bucket_passes;
    const bool filled_before = blocking_.bucket_sets == 2 && task.phase == 0 && round != 0;
    if (!filled_before && round < stage_.rounds)
      buckets_->fill(window_number(round), pass % blocking_.bucket_passes, task.index, task.worker);
  }

  // Where a plane of a segment begins in its window.
  [[nodiscard]] u32* in_window(Range segment, u64 plane) const {
    const u64 row = segment.first / blocking_.wheel;
    return window_number((row - stage_.range.first / blocking_.wheel) / blocking_.window_rows).at(plane, row);
  }

  PlaneSieve& sieve_of(unsigned worker, u32 shape) {
    std::optional<PlaneSieve>& sieve = workers_.get(worker).sieves[shape];
    return sieve ? *sieve : sieve.emplace(job_, primes_[shape], blocking_.tiers);
  }

  void sieve(unsigned worker, Range terms, u64 plane, u32* words) {
    sieve_of(worker, planes_[plane].shape).sieve(terms, planes_[plane].residue, words);
  }

  u8* transpose(const SegmentTask& task, const u32* planes, size_t spacing) {
    const u64 rows = rows_of(task.range, blocking_.wheel).size();
    u8* const bitmap = reinterpret_cast<u8*>(workers_.get(task.worker).bitmap.room(4 * plane_words(rows)));
    job_.kernels().interleave(planes, blocking_.planes, spacing, rows, bitmap);
    return bitmap;
  }

  // Bit k of byte i is row i of plane k, which is ascending order. The kernel takes this for a bitmap of the
  // wheel 30, and gives 30 i + kResidues30[k].
  void list_matches(u64 first_row, std::span<const u8> bits, NumbersVisitor visit) const {
    std::array<u64, 30> starts;
    std::array<const Progression*, 30> shapes;
    for (size_t k = 0; k < planes_.size(); ++k) {
      const Progression& progression = primes_[planes_[k].shape]->planes.progression;
      starts[kResidues30[k]] = progression.number(first_row * blocking_.wheel + planes_[k].residue);
      shapes[kResidues30[k]] = &progression;
    }
    const u64 per_row = primes_[0]->planes.progression.modulus * blocking_.wheel;
    const size_t size = primes_[0]->planes.progression.offsets.size();

    std::array<u16, 8 * kExtractBytes + kOverrun> places;
    std::array<u64, 2048> members;
    for (size_t row = 0; row < bits.size(); row += kExtractBytes) {
      const size_t found = job_.kernels().extract_offsets(
          bits.subspan(row, std::min(kExtractBytes, bits.size() - row)), places.data());
      for (size_t at = 0; at < found; at += members.size() / size) {
        const size_t count = std::min(members.size() / size, found - at);
        for (size_t i = 0; i < count; ++i)
          members[i * size] = starts[places[at + i] % 30] + (row + places[at + i] / 30) * per_row;
        for (size_t member = 1; member < size; ++member) {
          const Progression& any_shape = primes_[0]->planes.progression;  // a pattern of forms has only one
          const u64 multiplier = any_shape.multiplier(member);
          const auto at_zero = static_cast<u64>(any_shape.frame.origin * (multiplier - 1));
          const u64 addend =
              any_shape.forms.empty() ? 0 : at_zero + static_cast<u64>(any_shape.forms[member].addend);
          for (size_t i = 0; i < count; ++i) {
            const u64 offset = shapes[places[at + i] % 30]->offsets[member];
            members[i * size + member] = members[i * size] * multiplier + addend + offset;
          }
        }
        visit({members.data(), count * size});
      }
    }
  }

  const SieveStage& stage_;
  const Blocking& blocking_;
  std::array<std::shared_ptr<const SievingPrimes>, kMaxPlaneShapes> primes_;  // by shape
  std::vector<Plane> planes_;
  Buffer<u32> window_words_;
  std::optional<BucketSieve> buckets_;
  PerWorker<Worker> workers_;
};

}  // namespace

std::unique_ptr<Sieve> open_blocked(Job& job, const Query& query, const SieveStage& stage) {
  return open_sieve<BlockedSieve>(job, query, stage);
}

}  // namespace sievekit::detail::inline sieve_layer
