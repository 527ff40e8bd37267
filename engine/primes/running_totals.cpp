// Running counts and sums of matches. Each task says what its matches add to which class, and by which mark.
#include "base/estimates.hpp"
#include "io/output/plan_output.hpp"
#include "primes/class_counter.hpp"
#include "primes/class_counts.hpp"
#include "primes/parts.hpp"
#include "primes/passes.hpp"
#include "primes/running_pass.hpp"
#include "sieve/eratosthenes/planes.hpp"
#include "sievekit/running.hpp"
#include "sievekit/wide.hpp"

namespace sievekit {

using namespace detail;

namespace {

// One worker's means to gather the matches of a task into one share for each mark and class.
class ShareGatherer {
 public:
  explicit ShareGatherer(const ClassQuestion& question)
      : counter_(question),
        open_(question.classes.count() <= kMaxPrivateClasses ? question.classes.count() : 0) {}

  void gather(const SieveTask& task, Appender<ClassShare>& shares) {
    shares.clear();
    if (open_.empty()) return counter_.count(task, [&](const ClassShare& share) { shares.push_back(share); });
    u64 mark = 0;
    counter_.count(task, [&](const ClassShare& share) {
      if (share.mark != mark) close(shares);
      mark = share.mark;
      ClassShare& open = open_[share.index];
      if (open.count == 0) touched_.push_back(share.index);
      open = {mark, share.index, open.count + share.count, open.offsets + share.offsets};
    });
    close(shares);
  }

 private:
  void close(Appender<ClassShare>& shares) {
    for (const u64 index : touched_) {
      shares.push_back(open_[index]);
      open_[index] = {};
    }
    touched_.clear();
  }

  ClassCounter counter_;
  Array<ClassShare> open_;  // by class; none if there are too many
  Array<u64> touched_;
};

// A resumed job goes on from the end of a piece. This many numbers take some seconds.
constexpr u64 kMaxPieceWidth = u64{1} << 36;

class RunningMatches final : public RunningPass {
 public:
  RunningMatches(Job& job, const RunningTotals& request)
      : RunningMatches(job, request, job.place({request.start, request.stop})) {}

  [[nodiscard]] u64 likely_rows() const { return saturating_mul(marks().count(), likely_classes()); }

 private:
  struct Slot {
    Appender<ClassShare> shares;
    bool ends_segment = false;
    u64 covered = 0;
  };

  RunningMatches(Job& job, const RunningTotals& request, Range range)
      : RunningPass(job, range, request.step, request.modulus ? 0 : 1, request.pattern.span()),
        request_(request),
        question_{.pattern = request.pattern,
                  .classes = {job.frame(), range, request.modulus.value_or(1)},
                  .cuts = marks(),
                  .with_sums = request.kind == RunningTotals::Kind::sum} {
    const Total total = question_.with_sums ? Total::sum : Total::count;
    if (!request.modulus && is_cheaper_point_by_point(job, {total, range, &request.pattern}, marks().count())) {
      go_point_by_point([&job, &request, total](Range part) -> Work<std::vector<WideSum>> {
        return [work = plan_total(job, {total, part, &request.pattern})] { return std::vector{work()}; };
      });
    } else if (request.modulus && takes_formula_for_classes(job, {total, range, &request.pattern},
                                                            *request.modulus, marks().count())) {
      go_point_by_point([&job, total, modulus = *request.modulus](Range part) -> Work<std::vector<WideSum>> {
        return [work = plan_totals_by_formula(job, total, part, modulus)] {
          const std::vector<u128> totals = work();
          return std::vector<WideSum>(totals.begin(), totals.end());
        };
      });
    } else if (has_wide_pieces()) {
      job.allowance().set_more_aside({.shared = totals_bytes()});
      job.expect(range.size());
      plan_piece(range & Range::ending(range.last, std::min(request.step, kMaxPieceWidth)));
    } else {
      sieve_.emplace(job, query());
    }
  }

  [[nodiscard]] u64 likely_classes() const {
    return std::min(question_.classes.modulus(),
                    likely_matches({request_.start, request_.stop}, &request_.pattern) + 1);
  }

  [[nodiscard]] u64 totals_bytes() const { return saturating_mul(likely_classes(), KeyedTotals::kBytesPerKey); }

  // Counting the classes between two marks as a job of its own spares each task its shares. That pays if such a
  // job keeps the workers busy, or if the shares are so many that adding them up in order would not either.
  [[nodiscard]] bool has_wide_pieces() const {
    constexpr u64 kWidthPerRoot = 16;   // for the sieving primes of each piece
    constexpr u64 kWidthPerClass = 16;  // for its counts
    const Classes& classes = question_.classes;
    if (question_.with_sums || classes.modulus() == 1 || classes.range().empty()) return false;
    const u64 workers = classes.count() > kMaxPrivateClasses ? 1 : 2 * worker_count(job_.options());
    const u64 root = wide_isqrt(largest_member(request_.pattern, request_.stop));
    return request_.step >=
           std::max({workers * job_.tuning().thread_grain / 2, saturating_mul(root, kWidthPerRoot),
                     saturating_mul(classes.count(), kWidthPerClass)});
  }

  // The job's progress has counted on it already.
  Work<ClassCounts> plan_piece(Range piece) {
    job_.withdraw_work(piece.size());
    return plan_class_counts_by_sieve(job_, {request_.pattern, piece, question_.classes.modulus()});
  }

  void count_pieces(Range rest) {
    const u64 span = request_.pattern.span();
    for (Range firsts = job_.frame().offsets(firsts_in(job_.frame().numbers(rest), request_.pattern));
         !firsts.empty();) {
      const u64 mark = marks().from(firsts.first + span);
      const Range piece = firsts.up_to(mark - span) & Range::starting(firsts.first, kMaxPieceWidth);
      plan_piece({piece.first, piece.last + span})().for_each(
          [&](u64 residue, u64 count) { add(mark, residue, count); });
      reach(piece.last);
      firsts = firsts.above(piece.last);
    }
  }

  [[nodiscard]] Query query() const {
    const u64 modulus = question_.classes.modulus();
    const u64 one_piece = std::min<u64>(modulus, kMaxWheel) * sizeof(ClassShare);
    Query query = question_.query();
    query.starts_small = true;
    query.memory = {totals_bytes(), one_piece, one_piece};
    query.result_bytes = [frame = job_.frame(), &request = request_, modulus](Range part) {
      const u64 matches = likely_matches(frame.numbers(part), &request.pattern);
      const double pieces = real(part.size()) / real(request.step);
      const u64 shares = modulus <= kMaxWheel ? saturating_cast(pieces * real(modulus)) : kMax64;
      return saturating_mul(std::min(matches, shares), sizeof(ClassShare));
    };
    return query;
  }

  void add_shares(std::span<const ClassShare> shares) {
    for (const ClassShare& share : shares) {
      const WideSum amount = question_.with_sums ? job_.frame().sum(share.count, share.offsets) : share.count;
      add(share.mark, question_.classes.residue_at(share.index), amount);
    }
  }

  void sieve(Range rest) override {
    if (!sieve_) return count_pieces(rest);
    SieveRun& sieve = *sieve_;
    sieve.aim_at(rest);
    PerWorker<ShareGatherer> gatherers(sieve.workers());
    const auto gather = [&](const SieveTask& task, Slot& slot) {
      gatherers.get(task.worker, question_).gather(task, slot.shares);
      slot.ends_segment = task.is_last_share;
      slot.covered = task.numbers.last;
    };
    Array<ClassShare> waiting;  // of a segment whose planes are several tasks
    sieve.in_order<Slot>(gather, [&](const Slot& slot) {
      const std::span<const ClassShare> shares = slot.shares.span();
      if (slot.ends_segment && waiting.empty()) {
        add_shares(shares);
      } else {
        const auto own = waiting.insert(waiting.end(), shares.begin(), shares.end());
        std::ranges::inplace_merge(waiting, own, {}, &ClassShare::mark);
        if (!slot.ends_segment) return true;
        add_shares(waiting);
        waiting.clear();
      }
      reach(slot.covered);
      return true;
    });
  }

  const RunningTotals& request_;
  ClassQuestion question_;
  std::optional<SieveRun> sieve_;  // unless it goes point by point, or piece by piece
};

const char* total_name(const RunningTotals& request) {
  return request.kind == RunningTotals::Kind::sum ? "sum" : "count";
}

RowFormat running_format(const RunningTotals& request, const Output& output) {
  const u128 max_count = max_primes({request.start, request.stop});
  const bool is_sum = request.kind == RunningTotals::Kind::sum;
  const u128 max_total = is_sum ? wide_saturating_mul(max_count, request.stop) : max_count;
  std::vector<RowColumn> columns{{"x", request.stop}};
  if (request.modulus) columns.push_back({"residue", std::min<u128>(*request.modulus, request.stop)});
  columns.push_back({total_name(request), max_total});
  const Form form = running_totals_form(output, columns.size());
  refuse_if_too_large(form.format, request.stop);
  return {form, columns};
}

Work<void> plan_running_file(Job& job, const RunningTotals& request, const Output& output) {
  constexpr u64 kLikelyDigits = 3;  // of each column but the first
  const RowFormat format = running_format(request, output);
  plan_sink(job, output);
  const auto pass = std::make_shared<RunningMatches>(job, request);
  const std::string by_class = request.modulus ? formatted(" by {}", *request.modulus) : "";
  const std::string name =
      formatted("{} {}{}{} every {}", total_name(request), job.frame().describe({request.start, request.stop}),
                describe_pattern(request.pattern), by_class, request.step);
  const u64 digits = digits_in(request.stop) + kLikelyDigits * (format.columns().size() - 1);
  const Layout layout = format.layout(name, pass->likely_rows(), digits);
  plan_output(job, output, layout);
  return [&, format, layout, pass] {
    RowWriter writer(format, output, layout);
    pass->write(writer, [&](u64 mark, RunningPass::Totals totals) {
      const u128 x = job.frame().number(mark);
      for (const auto& [residue, total] : totals)
        request.modulus ? writer.add({x, residue, total}) : writer.add({x, total});
    });
  };
}

}  // namespace

void detail::visit_running_totals(Job& job, const RunningTotals& totals, const TotalVisitor& visit) {
  RunningMatches(job, totals).visit_marks([&](u64 mark, RunningPass::Totals by_residue) {
    for (const auto& [residue, total] : by_residue)
      in_host_mode(visit)(job.frame().number(mark), residue, total);
  });
}

void for_each_running_total(const RunningTotals& totals, const TotalVisitor& visit, const Options& options) {
  Job job(options);
  visit_running_totals(job, totals, visit);
}

void wide::count_every(const Pattern& pattern, WideWhole start, WideLimit stop, Whole step,
                       const std::function<void(uint128 x, u64 count)>& visit, const Options& options) {
  const auto pass_on = [&](u128 x, u64 /*residue*/, const WideSum& count) {
    visit(x, static_cast<u64>(count.low));
  };
  for_each_running_total({.start = start, .stop = stop, .step = step, .pattern = pattern}, pass_on, options);
}

void count_every(const Pattern& pattern, Whole start, Limit stop, Whole step, const CountVisitor& visit,
                 const Options& options) {
  const auto narrow = [&](u128 x, u64 count) { visit(static_cast<u64>(x), count); };
  wide::count_every(pattern, start, stop, step, narrow, options);
}

Planned<void> plan_write_running_totals(const RunningTotals& totals, const Output& output,
                                        const Options& options) {
  return planned<void>(options, [=](Job& job) { return plan_running_file(job, totals, output); });
}

void write_running_totals(const RunningTotals& totals, const Output& output, const Options& options) {
  plan_write_running_totals(totals, output, options).run();
}

}  // namespace sievekit
