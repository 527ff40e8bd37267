// The count from a start to each multiple of a step, which is called a mark, from one pass of the sieve.
#include "base/errors.hpp"
#include "io/output/plan_output.hpp"
#include "io/rows/number_rows.hpp"
#include "primes/sieve_run.hpp"

namespace sievekit {

using namespace detail;

namespace {

u64 marks_in(Range range, u64 step) {
  if (step == 0) reject("the step must be at least 1");
  return range.empty() ? 0 : saturating_add(range.last / step - range.first / step, 1);
}

class RunningCounts {
 public:
  RunningCounts(Job& job, const Pattern& pattern, Range range, u64 step)
      : job_(job), pattern_(pattern), range_(range), step_(step) {
    if (takes_formula(job, Total::count, range, &pattern, marks_in(range, step))) {
      count_all_ = plan_count_by_formula(job, range);
    } else {
      const auto bytes = [&pattern](Range part) {
        return saturating_mul(likely_matches(part, &pattern), sizeof(u64));
      };
      sieve_.emplace(job,
                     Query{.range = range, .pattern = &pattern, .starts_small = true, .result_bytes = bytes});
    }
    marks_ = range;
  }

  // Leaves out the marks up to this one. Its count is found again unless it is given.
  void resume_after(u64 mark, std::optional<u64> count) {
    marks_ = range_.above(mark);
    if (marks_.empty() || !sieve_) return;
    counted_ = count ? *count : plan_count(job_, range_.up_to(mark), &pattern_)();
    sieve_->aim_at({std::max(range_.first, saturating_sub(mark + 1, pattern_.span())), range_.last});
  }

  // `pause` is called whenever the next count may take a while.
  void run(const CountVisitor& visit, FunctionRef<void()> pause) {
    if (marks_.empty()) return;
    next_mark_ = mark_from(marks_.first);
    sieve_ ? by_sieve(visit, pause) : by_formula(visit, pause);
  }

 private:
  // A task gives the numbers at which its matches end only if a mark lies among them.
  struct Slot {
    u64 first_end = 0;
    u64 count = 0;
    Appender<u64> ends;
  };

  [[nodiscard]] u64 mark_from(u64 n) const {
    return std::min(range_.last, saturating_mul(ceil_div(std::max<u64>(n, 1), step_), step_));
  }

  void by_formula(const CountVisitor& visit, FunctionRef<void()> pause) {
    for (; next_mark_ < range_.last; next_mark_ = mark_from(next_mark_ + 1)) {
      visit(next_mark_, plan_count_by_formula(job_, range_.up_to(next_mark_))());
      pause();
    }
    visit(range_.last, count_all_());
  }

  void count_segment(const SieveTask& task, Slot& slot) const {
    const u64 span = pattern_.span();
    const size_t members = pattern_.members();
    slot.first_end = task.numbers.first + span;
    slot.ends.clear();
    const bool has_mark = mark_from(slot.first_end) < task.numbers.last + span;
    if (is_every_prime(pattern_) && !has_mark) {
      slot.count = task.segment().count(task.kernels);
      return;
    }
    slot.count = 0;
    task.read([&](std::span<const u64> run) {
      slot.count += run.size() / members;
      if (!has_mark) return;
      u64* end = slot.ends.room(run.size() / members);
      for (size_t i = 0; i < run.size(); i += members) *end++ = run[i] + span;
      slot.ends.keep(end);
    });
  }

  void by_sieve(const CountVisitor& visit, FunctionRef<void()> pause) {
    const auto pass_marks_below = [&](u64 n, u64 count) {
      for (; next_mark_ < n; next_mark_ = mark_from(next_mark_ + 1)) {
        visit(next_mark_, count);
        job_.poll();
      }
    };
    sieve_->in_order<Slot>([&](const SieveTask& task, Slot& slot) { count_segment(task, slot); },
                           [&](const Slot& slot) {
                             pass_marks_below(slot.first_end, counted_);
                             u64 count = counted_;
                             for (const u64 end : slot.ends.span()) pass_marks_below(end, count++);
                             counted_ += slot.count;
                             pause();
                             return true;
                           });
    pass_marks_below(range_.last, counted_);
    visit(range_.last, counted_);
  }

  Job& job_;
  const Pattern& pattern_;
  Range range_;
  u64 step_;
  std::optional<SieveRun> sieve_;
  Work<u64> count_all_;  // by the formula, if there is no sieve
  Range marks_{1, 0};    // where those that are still wanted lie
  u64 next_mark_ = 0;
  u64 counted_ = 0;
};

}  // namespace

void count_every(const Pattern& pattern, u64 start, u64 stop, u64 step, const CountVisitor& visit,
                 const Options& options) {
  Job job(options);
  RunningCounts(job, pattern, {start, stop}, step).run(visit, [] {});
}

Planned<void> plan_write_counts_every(const Pattern& pattern, u64 start, u64 stop, u64 step,
                                      const Output& output, const Options& options) {
  return planned<void>(options, [=](Job& job) {
    const NumberRows encoder(number_rows_format(output, "counts"), {{"x"}, {"count"}});
    const std::string name = formatted("count {} {}{} every {}", start, stop, describe_pattern(pattern), step);
    const Layout layout = encoder.layout(name, marks_in({start, stop}, step), stop);
    plan_output(job, output, layout);
    return [&output, encoder, layout, counts = RunningCounts(job, pattern, {start, stop}, step)]() mutable {
      std::optional<u64> last_count;
      RowStream rows(encoder, output, layout, [&](std::span<const u64> row) { last_count = row.back(); });
      if (const auto mark = rows.covered_before()) counts.resume_after(*mark, last_count);
      counts.run([&](u64 mark, u64 count) { rows.add(mark, {mark, count}); }, [&] { rows.flush(); });
      rows.finish();
    };
  });
}

}  // namespace sievekit
