#include "primes/sieve_run.hpp"

#include "base/errors.hpp"
#include "base/estimates.hpp"
#include "primes/filter.hpp"
#include "sieve/registry.hpp"

namespace sievekit::detail::inline primes_layer {

u64 SieveTask::count() const {
  if (filter != nullptr) return count_filtered(kernels, frame, segment(), *filter);
  if (consecutive == nullptr) return sieve.count(*this);
  u64 members = 0;
  read([&](std::span<const u64> run) { members += run.size(); });
  return members / consecutive->members();
}

void SieveTask::read(NumbersVisitor visit) const {
  if (filter != nullptr) return filter_matches(kernels, frame, segment(), *filter, visit);
  if (consecutive == nullptr) return sieve.read(*this, visit);
  sieve.read(*this,
             [&](std::span<const u64> run) { visit_consecutive(frame, consecutive->members(), run, visit); });
}

SieveRun::SieveRun(Job& job, Query query)
    : job_(job), variant_(variant_named(job.algorithm())), query_(std::move(query)) {
  if (query_.pattern != nullptr && is_every_prime(*query_.pattern)) query_.pattern = nullptr;
  if (query_.is_consecutive()) query_.request = MatchRequest();
  query_.frame = job.frame();
  plan();
}

void SieveRun::plan() {
  const WideRange numbers = query_.frame.numbers(query_.range);
  if (query_.pattern != nullptr && !numbers.empty()) largest_member(*query_.pattern, numbers.last);
  if (!query_.firsts().empty() && numbers.last - query_.span() > variant_.reach)
    reject("{} reaches {}, not {}; use the algorithm auto", variant_.name, variant_.reach, numbers.last);
  plan_ = job_.plan([&](const Resources& machine) {
    return query_.firsts().empty() ? SievePlan() : variant_.plan(query_, machine);
  });
  has_run_ = false;
}

void SieveRun::aim_at(Range range) {
  if (range == query_.range && !has_run_) return;
  if (!has_run_) job_.withdraw(plan_);
  query_.range = range;
  plan();
}

unsigned SieveRun::workers() const {
  return plan_.empty() ? 1 : std::ranges::max_element(plan_, {}, &Stage::workers)->workers;
}

double SieveRun::likely_seconds() const {
  double nanoseconds = 0;
  for (const Stage& stage : plan_) nanoseconds += stage.likely_nanoseconds() / stage.workers;
  return nanoseconds / 1e9;
}

Segment SieveRun::into_bitmap(u8* bitmap) {
  const Segment whole = Segment::blank(query_.range, bitmap);
  for_each([&](const SieveTask& task) {
    const std::span<const u8> bits = task.segment().bits();
    u8* const to = bitmap + (task.range.first / 30 - query_.range.first / 30);
    if (bits.size() > 2) std::copy(bits.begin() + 1, bits.end() - 1, to + 1);
    // Neighbouring segments may share a byte.
    for (const size_t edge : {size_t{0}, bits.size() - 1})
      std::atomic_ref(to[edge]).fetch_or(bits[edge], std::memory_order_relaxed);
  });
  return whole;
}

bool SieveRun::run(FunctionRef<void(const SieveTask&)> visit, const Consumer* consumer) {
  has_run_ = true;
  return run_sieve_plan(job_, variant_, query_, plan_, visit, consumer);
}

bool run_sieve_plan(Job& job, const Variant& variant, const Query& query, const SievePlan& plan,
                    FunctionRef<void(const SieveTask&)> visit, const Consumer* consumer) {
  u64 tasks_before = 0;
  for (const SieveStage& stage : plan) {
    const std::unique_ptr<Sieve> sieve = variant.open(job, query, stage);
    const auto run_task = [&](const Task& task) {
      if (task.phase + 1 < stage.phases.size()) return sieve->prepare(task);
      const u64 shares = stage.tasks_per_segment;
      const Range segment = stage.segments[task.number / shares];
      const bool in_terms = query.pattern != nullptr && !stage.filtered;
      const Progression numbers = in_terms ? Progression::class_of(*query.pattern, query.frame) : Progression{};
      visit({{segment, task.number % shares, task.worker},
             {numbers.number(segment.first), numbers.number(segment.last)},
             tasks_before + task.number,
             task.number % shares == shares - 1,
             task.slot,
             *sieve,
             job.kernels(),
             stage.thinned,
             sieve->plane_counter(),
             query.frame,
             stage.filtered ? query.pattern : nullptr,
             query.is_consecutive() ? query.pattern : nullptr});
    };
    if (!execute(job, stage, run_task, consumer)) return false;
    sieve->free_buffers();
    tasks_before += stage.segments.count() * stage.tasks_per_segment;
  }
  return true;
}

void run_for_reader(Job& job, const Query& query, u64 lead_last,
                    FunctionRef<void(SieveRun&, ReaderClock&)> read) {
  run_timing_reader(job, query, lead_last, query.span(), read);
}

void visit_in_order(Job& job, Range range, const Pattern* pattern, NumbersVisitor visit) {
  visit_segments(job, range, pattern, [&](std::span<const u64> members, u64 /*last_first*/) {
    if (!members.empty()) visit(members);
    return true;
  });
}

void visit_segments(Job& job, Range range, const Pattern* pattern, SegmentVisitor visit) {
  struct Slot {
    Appender<u64> members;
    u64 last_first = 0;
  };
  const auto bytes = [&](Range part) {
    return saturating_mul(likely_matches(job.frame().numbers(part), pattern),
                          sizeof(u64) * (pattern != nullptr ? pattern->members() : 1));
  };
  SieveRun(job, {.range = range, .pattern = pattern, .starts_small = true, .result_bytes = bytes})
      .in_order<Slot>(
          [](const SieveTask& task, Slot& slot) {
            slot.members.clear();
            slot.last_first = task.numbers.last;
            task.read([&](std::span<const u64> run) { slot.members.append(run); });
          },
          [&](const Slot& slot) { return visit(slot.members.span(), slot.last_first); });
}

u128 largest_member(const Pattern& pattern, u128 stop, u128 limit) {
  if (!pattern.has_forms()) return stop;
  const Progression forms = Progression::of(pattern, {stop})[0];
  if (stop > forms.last_first(limit))
    reject("a form would pass 2^{}-1; with these forms, n can go up to {}", bit_length(limit),
           forms.last_first(limit));
  return forms.largest_member(0);
}

bool takes_cheapest_sieve(const Job& job) { return variant_named(job.algorithm()).plan == kCheapestSieve.plan; }

u64 likely_matches(WideRange range, const Pattern* pattern) {
  if (pattern == nullptr || is_every_prime(*pattern)) return likely_max_primes(range);
  u64 matches = 0;
  for (const Progression& shape : Progression::of(*pattern)) {
    matches += likely_max_matches(range, pattern->members(), shape.modulus,
                                  [&](size_t i, u32 prime) { return shape.offset_modulo(i, prime); });
  }
  return matches;
}

}  // namespace sievekit::detail::inline primes_layer
