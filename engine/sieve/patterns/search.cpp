#include "sieve/patterns/search.hpp"

#include "sieve/patterns/members.hpp"
#include "sieve/patterns/strip_tables.hpp"

namespace sievekit::detail::inline sieve_layer {

namespace {

using Match = std::pair<u64, size_t>;  // the first member, and the shape

struct ForShape {
  StripTables::Phases stretch_start;
  std::vector<u64> untested;  // first members
};

struct Searcher {
  u64 round = kMax64;  // of all that follows
  std::vector<ForShape> shapes;
  u64 count = 0;
  Array<Match> matches;

  StripTables::Phases phases;
  std::array<Strip, kMaxBatchStrips> strips;
  std::array<u16, kMaxBatchStrips> live;
  Buffer<u32> survivors{kMaxListedStrips * kStripRows};
};

class PatternSearch final : public Sieve {
 public:
  PatternSearch(Job& job, const Query& query, const SieveStage& stage)
      : Sieve(job),
        layout_(stage.search.value()),  // NOLINT(bugprone-unchecked-optional-access)
        only_counts_(query.only_counts()),
        shapes_(query.pattern, query.frame),
        wheel_(product_of(layout_.wheel_primes)),
        strips_per_plane_(strips_per_plane(layout_.stretch_terms, wheel_)),
        stretches_(shapes_.all()[0].terms(stage.range), layout_.stretch_terms),
        tables_(shapes_.all().size()),
        workers_(stage.workers) {
    execute_part(job, stage.workers, {"make buffers", tables_.size()}, [&](const Task& task) {
      tables_[task.index] = std::make_unique<StripTables>(job.kernels(), shapes_.all()[task.index], layout_);
    });
  }

  void prepare(const Task& task) override { task.phase == 0 ? search(task) : finish(task); }

  // A count has one segment for each stretch.
  u64 count(const SegmentTask& /*task*/) override {
    u64 count = 0;
    workers_.each([&](const Searcher& worker) { count += worker.count; });
    return count;
  }

  void read(const SegmentTask& task, NumbersVisitor visit) override {
    const Progression& any_shape = shapes_.all()[0];
    Array<Match> found;
    workers_.each([&](const Searcher& worker) {
      const auto begin =
          std::ranges::lower_bound(worker.matches, any_shape.number(task.range.first), {}, &Match::first);
      const auto end =
          std::ranges::upper_bound(worker.matches, any_shape.number(task.range.last), {}, &Match::first);
      found.insert(found.end(), begin, end);
    });
    std::sort(found.begin(), found.end());

    constexpr size_t kMembersInRun = 2048;
    std::vector<u64> run;
    for (const auto& [first, shape] : found) {
      for (size_t member = 0; member < any_shape.offsets.size(); ++member)
        run.push_back(shapes_.all()[shape].member_offset(member, first));
      if (run.size() < kMembersInRun) continue;
      visit(run);
      run.clear();
    }
    if (!run.empty()) visit(run);
  }

 private:
  Searcher& worker_in(u64 round, unsigned number) {
    Searcher& worker = workers_.get(number);
    if (worker.round == round) return worker;
    worker.round = round;
    worker.count = 0;
    worker.matches.clear();
    worker.shapes.resize(tables_.size());
    for (size_t shape = 0; shape < tables_.size(); ++shape)
      tables_[shape]->find_phases(stretches_[round].first, worker.shapes[shape].stretch_start);
    return worker;
  }

  // Batches are numbered by shape, then by outer class, and then by the strip of their planes.
  void search(const Task& task) {
    Searcher& worker = worker_in(task.round, task.worker);
    const Range own = Range::starting(task.index * layout_.batches_per_task, layout_.batches_per_task);
    u64 before = 0;
    for (size_t shape = 0; shape < tables_.size(); ++shape) {
      const Range of_shape =
          Range::starting(before, tables_[shape]->classes().outer_count() * strips_per_plane_);
      const Range batches = own & of_shape;
      for (u64 batch = batches.first; batch <= batches.last; ++batch)
        search_batch(worker, shape, (batch - before) / strips_per_plane_, (batch - before) % strips_per_plane_);
      before += of_shape.size();
    }
  }

  void search_batch(Searcher& worker, size_t shape, u64 outer_class, u64 strip) {
    const Kernels& kernels = job_.kernels();
    const StripTables& tables = *tables_[shape];
    const Progression& progression = shapes_.all()[shape];
    const Range terms = stretches_[worker.round];
    const u64 distance = (tables.classes().outer(outer_class) + wheel_ - terms.first % wheel_) % wheel_;
    ForShape& own = worker.shapes[shape];
    const StripBatch batch = tables.batch(own.stretch_start, distance, strip, worker.phases);
    const size_t live = kernels.sieve_strips(batch, worker.strips.data(), worker.live.data());

    const u64 rows = ceil_div(terms.size(), wheel_) + 1;
    const std::span<const u64> inner = tables.classes().inner();
    for (size_t at = 0; at < live; at += kMaxListedStrips) {
      const auto listed = std::span(worker.live).subspan(at, std::min(kMaxListedStrips, live - at));
      const size_t survivors = kernels.list_survivors(worker.strips.data(), listed, worker.survivors.data());
      for (const u32 survivor : std::span(worker.survivors.data(), survivors)) {
        const u64 row = strip * kStripRows + survivor % kStripRows;
        const u64 past_first =
            distance + inner[survivor / kStripRows] + (row - 1) * wheel_;  // it wraps if it is early
        if (row >= rows || past_first > terms.last - terms.first) continue;
        own.untested.push_back(progression.number(terms.first + past_first));
        if (own.untested.size() == kTestedAtOnce) test(worker, shape);
      }
    }
  }

  void test(Searcher& worker, size_t shape) {
    const Progression& progression = shapes_.all()[shape];
    const u64 last_first = progression.number(stretches_[worker.round].last);
    std::vector<u64>& firsts = worker.shapes[shape].untested;
    firsts.resize(keep_matches(job_.kernels(), progression, layout_.sieving_limit, last_first, firsts));
    worker.count += firsts.size();
    if (!only_counts_) {
      for (const u64 first : firsts) worker.matches.emplace_back(first, shape);
    }
    firsts.clear();
  }

  // Each task finishes for one worker.
  void finish(const Task& task) {
    Searcher& worker = worker_in(task.round, static_cast<unsigned>(task.index));
    for (size_t shape = 0; shape < tables_.size(); ++shape) test(worker, shape);
    std::sort(worker.matches.begin(), worker.matches.end());
  }

  const SearchLayout& layout_;
  bool only_counts_;
  Shapes shapes_;
  u64 wheel_;
  u64 strips_per_plane_;
  Partition stretches_;                               // of terms
  std::vector<std::unique_ptr<StripTables>> tables_;  // by shape
  PerWorker<Searcher> workers_;
};

}  // namespace

std::unique_ptr<Sieve> open_search(Job& job, const Query& query, const SieveStage& stage) {
  return open_sieve<PatternSearch>(job, query, stage);
}

}  // namespace sievekit::detail::inline sieve_layer
