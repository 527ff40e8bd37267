// Running counts and sums of matches, from one pass of the sieve. Each task says what its matches add to which
// class, and by which mark (see base/marks.hpp). The calling thread adds those steps up in order.
#include <map>

#include "base/marks.hpp"
#include "io/output/plan_output.hpp"
#include "io/rows/number_rows.hpp"
#include "primes/classes.hpp"
#include "primes/run_sums.hpp"
#include "primes/sieve_run.hpp"
#include "sieve/eratosthenes/planes.hpp"
#include "sievekit/running.hpp"

namespace sievekit {

using namespace detail;

namespace {

// Some matches of one class that all count from one mark on.
struct Step {
  u64 mark;
  u64 class_of_offsets;
  u64 count;
  u128 offsets;  // the sum of their first members
};

// One worker's means to gather the matches of a task into steps.
class StepFinder {
 public:
  StepFinder(const RunningTotals& request, const Marks& marks)
      : request_(request),
        marks_(marks),
        modulus_(request.modulus.value_or(1)),
        span_(request.pattern.span()) {}

  void from_matches(const SieveTask& task, Appender<Step>& steps) {
    const size_t members = request_.pattern.members();
    if (modulus_ <= kMaxPrivateClasses) open_.resize(modulus_);
    std::optional<u64> mark;
    task.read([&](std::span<const u64> run) {
      while (!run.empty()) {
        if (!mark || run[0] + span_ > *mark) {
          close(steps);
          mark = marks_.from(run[0] + span_);
        }
        size_t size = run.size();
        if (run[size - members] + span_ > *mark) {
          for (size = members; run[size] + span_ <= *mark;) size += members;
        }
        add(run.first(size), *mark, steps);
        run = run.subspan(size);
      }
    });
    close(steps);
  }

  // For a task that counts whole planes.
  void from_planes(const SieveTask& task, Appender<Step>& steps) {
    const Progression firsts = Progression::class_of(request_.pattern, task.frame);
    piece_marks_.clear();
    cuts_.clear();
    const Range ends{task.numbers.first + span_, task.numbers.last + span_};  // of the task's matches
    marks_.for_each_in(ends.below(ends.last), [&](u64 mark) {
      piece_marks_.push_back(mark);
      cuts_.push_back(firsts.terms({0, mark - span_}).last);
    });
    piece_marks_.push_back(marks_.from(ends.last));

    counts_.assign(piece_marks_.size() * modulus_, 0);
    task.sieve.count_classes(task, cuts_, [&](size_t piece, u64 member, u64 count) {
      counts_[piece * modulus_ + member % modulus_] += count;
    });
    for (size_t piece = 0; piece < piece_marks_.size(); ++piece) {
      for (u64 own = 0; own < modulus_; ++own) {
        if (const u64 count = counts_[piece * modulus_ + own]; count != 0)
          steps.push_back({piece_marks_[piece], own, count, 0});
      }
    }
  }

 private:
  void add(std::span<const u64> run, u64 mark, Appender<Step>& steps) {
    const size_t members = request_.pattern.members();
    const auto add_to = [&](u64 own, u64 count, u128 offsets) {
      Step& step = open_[own];
      if (step.count == 0) touched_.push_back(own);
      step = {mark, own, step.count + count, step.offsets + offsets};
    };
    if (modulus_ == 1) {
      add_to(0, run.size() / members,
             request_.kind == RunningTotals::Kind::sum ? sum_of_first_members(run, members) : 0);
    } else if (modulus_ <= kMaxPrivateClasses) {
      for_each_class(run, members, 0, modulus_, [&](u64 own, u64 n) { add_to(own, 1, n); });
    } else {
      for_each_class(run, members, 0, modulus_, [&](u64 own, u64 n) { steps.push_back({mark, own, 1, n}); });
    }
  }

  void close(Appender<Step>& steps) {
    for (const u64 own : touched_) {
      steps.push_back(open_[own]);
      open_[own] = {};
    }
    touched_.clear();
  }

  const RunningTotals& request_;
  const Marks& marks_;
  u64 modulus_;
  u64 span_;
  std::vector<Step> open_;  // by class
  std::vector<u64> touched_;
  std::vector<u64> piece_marks_;
  std::vector<u64> cuts_;
  std::vector<u64> counts_;  // by piece and class
};

class RunningPass {
 public:
  using Totals = std::map<u64, WideSum>;  // by residue
  using MarkVisitor = FunctionRef<void(u64 mark, const Totals& totals)>;

  RunningPass(Job& job, const RunningTotals& request)
      : job_(job),
        request_(request),
        range_(job.place({request.start, request.stop})),
        marks_(range_, request.step, job.frame()),
        modulus_(request.modulus.value_or(1)),
        total_(request.kind == RunningTotals::Kind::sum ? Total::sum : Total::count),
        wanted_(range_) {
    if (modulus_ == 0) reject("the modulus must be at least 1");
    if (!request.modulus) totals_[0] = {};
    if (!request.modulus && takes_formula(job, total_, range_, &request.pattern, marks_.count())) {
      whole_by_formula_ = plan_formula(range_);
    } else {
      sieve_.emplace(job, query());
    }
  }

  [[nodiscard]] u64 likely_rows() const { return saturating_mul(marks_.count(), likely_classes()); }

  // Leaves out the marks up to this one. Unless the totals there are given, they are found again.
  void resume_after(u64 mark, std::optional<Totals> totals) {
    wanted_ = range_.above(mark);
    if (wanted_.empty() || !sieve_ || !totals) return;
    totals_ = std::move(*totals);
    sieve_->aim_at({std::max(range_.first, saturating_sub(mark + 1, request_.pattern.span())), range_.last});
  }

  // `pause` is called whenever the next mark may take a while.
  void run(MarkVisitor visit, FunctionRef<void()> pause) {
    if (wanted_.empty()) return;
    if (sieve_) return by_sieve(visit, pause);
    marks_.for_each_in(wanted_, [&](u64 mark) {
      totals_[0] = mark == range_.last ? whole_by_formula_() : plan_formula(range_.up_to(mark))();
      visit(mark, totals_);
      pause();
    });
  }

 private:
  struct Slot {
    Appender<Step> steps;
    bool ends_segment = false;
    u64 last_end = 0;  // of a match in the segment
  };

  // About what a node of Totals takes.
  static constexpr u64 kBytesPerClass = 96;

  [[nodiscard]] u64 likely_classes() const {
    return std::min(modulus_, likely_matches({request_.start, request_.stop}, &request_.pattern) + 1);
  }

  [[nodiscard]] Work<WideSum> plan_formula(Range range) const {
    if (total_ == Total::sum) return plan_sum_by_formula(job_, range);
    return plan_count_by_formula(job_, range);
  }

  [[nodiscard]] Query query() const {
    const auto bytes = [&job = job_, &request = request_, modulus = modulus_](Range part) {
      const u64 matches = likely_matches(job.frame().numbers(part), &request.pattern);
      const u64 pieces = modulus <= kMaxWheel
                             ? saturating_cast(real(part.size()) / real(request.step) * real(modulus))
                             : kMax64;
      return saturating_mul(std::min(matches, pieces), sizeof(Step));
    };
    const u64 one_piece = std::min<u64>(modulus_, kMaxWheel) * sizeof(Step);
    return {.range = range_,
            .use = total_ == Total::count && modulus_ <= kMaxPrivateClasses ? Query::Use::count_by_class
                                                                            : Query::Use::segments,
            .pattern = &request_.pattern,
            .class_modulus = modulus_,
            .cut_width = request_.step,
            .starts_small = true,
            .memory = {saturating_mul(likely_classes(), kBytesPerClass), one_piece, one_piece},
            .result_bytes = bytes};
  }

  void by_sieve(MarkVisitor visit, FunctionRef<void()> pause) {
    const auto pass_marks_in = [&](Range part) {
      marks_.for_each_in(part, [&](u64 mark) {
        visit(mark, totals_);
        job_.poll();
      });
      if (!part.empty()) wanted_ = wanted_.above(part.last);
    };
    PerWorker<StepFinder> finders(sieve_->workers());
    const auto find = [&](const SieveTask& task, Slot& slot) {
      StepFinder& finder = finders.get(task.worker, request_, marks_);
      slot.steps.clear();
      task.counts_classes ? finder.from_planes(task, slot.steps) : finder.from_matches(task, slot.steps);
      slot.ends_segment = task.is_last_share;
      slot.last_end = task.numbers.last + request_.pattern.span();
    };

    const auto origin_class = static_cast<u64>(job_.frame().origin % modulus_);
    const auto add = [&](std::span<const Step> steps) {
      for (const Step& step : steps) {
        pass_marks_in(wanted_.below(step.mark));
        const u64 to_wrap = modulus_ - origin_class;
        const u64 residue = step.class_of_offsets < to_wrap ? step.class_of_offsets + origin_class
                                                            : step.class_of_offsets - to_wrap;
        totals_[residue] +=
            total_ == Total::sum ? job_.frame().sum(step.count, step.offsets) : WideSum(step.count);
      }
    };
    std::vector<Step> shared;  // of a segment whose planes are several tasks
    sieve_->in_order<Slot>(find, [&](const Slot& slot) {
      if (slot.ends_segment && shared.empty()) {
        add(slot.steps.span());
      } else {
        const auto own = shared.insert(shared.end(), slot.steps.span().begin(), slot.steps.span().end());
        std::ranges::inplace_merge(shared, own, {}, &Step::mark);
        if (!slot.ends_segment) return true;
        add(shared);
        shared.clear();
      }
      pass_marks_in(wanted_.up_to(slot.last_end));
      pause();
      return true;
    });
    pass_marks_in(wanted_);
  }

  Job& job_;
  const RunningTotals& request_;
  Range range_;
  Marks marks_;
  u64 modulus_;
  Total total_;
  Range wanted_;  // where the marks that are still to be visited lie
  Totals totals_;
  std::optional<SieveRun> sieve_;
  Work<WideSum> whole_by_formula_;
};

class RunningTotalsWriter {
 public:
  RunningTotalsWriter(Job& job, const RunningTotals& request, const Output& output)
      : job_(job), request_(request), output_(output), encoder_(encoder()) {
    plan_compression(job, output);
    pass_.emplace(job, request);
    const std::string by_class = request.modulus ? formatted(" by {}", *request.modulus) : "";
    const std::string name =
        formatted("{} {}{}{} every {}", total_name(), job.frame().describe({request.start, request.stop}),
                  describe_pattern(request.pattern), by_class, request.step);
    layout_ = encoder_.layout(name, pass_->likely_rows(), request.stop);
    plan_output(job, output, layout_);
  }

  void run() {
    RunningPass::Totals kept;
    bool is_all_kept = true;
    RowStream rows(encoder_, output_, layout_, [&](std::span<const std::optional<u128>> row) {
      is_all_kept = is_all_kept && row.back().has_value();
      kept[request_.modulus ? static_cast<u64>(row[1].value_or(0)) : 0] = row.back().value_or(0);
    });
    if (const auto mark = rows.covered_before())
      pass_->resume_after(*mark, is_all_kept && !kept.empty() ? std::optional(kept) : std::nullopt);
    const auto write = [&](u64 mark, const RunningPass::Totals& totals) {
      const u128 x = job_.frame().number(mark);
      for (const auto& [residue, total] : totals)
        request_.modulus ? rows.add({x, residue, total}) : rows.add({x, total});
      rows.cover(mark);
    };
    pass_->run(write, [&] { rows.flush(); });
    rows.finish();
  }

 private:
  [[nodiscard]] const char* total_name() const {
    return request_.kind == RunningTotals::Kind::sum ? "sum" : "count";
  }

  [[nodiscard]] NumberRows encoder() const {
    std::vector<NumberRows::Column> columns{{"x"}, {total_name()}};
    if (request_.modulus) columns.insert(columns.begin() + 1, {"residue"});
    return {running_totals_format(output_, columns.size()), columns};
  }

  Job& job_;
  const RunningTotals& request_;
  const Output& output_;
  NumberRows encoder_;
  Layout layout_{};
  std::optional<RunningPass> pass_;
};

}  // namespace

void for_each_running_total(const RunningTotals& totals, const TotalVisitor& visit, const Options& options) {
  Job job(options);
  const auto pass_on = [&](u64 mark, const RunningPass::Totals& by_residue) {
    for (const auto& [residue, total] : by_residue)
      in_host_mode(visit)(job.frame().number(mark), residue, total);
  };
  RunningPass(job, totals).run(pass_on, [] {});
}

void count_every(const Pattern& pattern, Whole start, Limit stop, Whole step, const CountVisitor& visit,
                 const Options& options) {
  const auto narrow = [&](u128 x, u64 /*residue*/, const WideSum& count) {
    visit(static_cast<u64>(x), static_cast<u64>(count.low));
  };
  for_each_running_total({.start = start, .stop = stop, .step = step, .pattern = pattern}, narrow, options);
}

Planned<void> plan_write_running_totals(const RunningTotals& totals, const Output& output,
                                        const Options& options) {
  return planned<void>(options, [=](Job& job) { return work_of<RunningTotalsWriter>(job, totals, output); });
}

}  // namespace sievekit
