// Running sums of arithmetic functions. Each block adds up its values between the marks (see base/marks.hpp),
// and the calling thread adds those pieces up in order.
#include "base/marks.hpp"
#include "io/output/plan_output.hpp"
#include "io/rows/number_rows.hpp"
#include "io/rows/value_rows.hpp"
#include "sievekit/running.hpp"
#include "tables/formula/summatory.hpp"
#include "tables/functions.hpp"
#include "tables/run.hpp"

namespace sievekit {

using namespace detail;

namespace {

class RunningTablePass {
 public:
  RunningTablePass(Job& job, const RunningTableSums& request)
      : job_(job),
        functions_(request.functions),
        range_(table_range(request.start, request.stop)),
        marks_(range_, request.step),
        wanted_(range_),
        sums_(functions_.size()) {
    names_of(functions_);
    const auto takes_formula = [&](Function function) {
      return sums_by_formula(job, function, range_, marks_.count());
    };
    if (std::ranges::all_of(functions_, takes_formula)) {
      for (const Function function : functions_)
        whole_by_formula_.push_back(plan_sum_table_by_formula(job, function, range_));
    } else {
      table_.emplace(
          job, TableQuery{range_, functions_, 0, ceil_div(sizeof(i128) * functions_.size(), request.step)});
    }
  }

  // Leaves out the marks up to this one. Unless the sums there are given, they are found again.
  void resume_after(u64 mark, const std::vector<i128>& sums) {
    wanted_ = range_.above(mark);
    if (!table_ || sums.empty()) return;
    sums_ = sums;
    table_->aim_at(wanted_);
  }

  // `pause` is called whenever the next mark may take a while.
  void run(const TableSumVisitor& visit, FunctionRef<void()> pause) {
    if (table_) return by_table(visit, pause);
    marks_.for_each_in(wanted_, [&](u64 mark) {
      for (size_t i = 0; i < sums_.size(); ++i)
        sums_[i] = mark == range_.last ? whole_by_formula_[i]()
                                       : plan_sum_table_by_formula(job_, functions_[i], range_.up_to(mark))();
      visit(mark, sums_);
      pause();
    });
  }

 private:
  struct Slot {
    Range block{};
    Appender<i128>
        pieces;  // for each function in turn: the sum up to each mark from the one before, and that of the rest
  };

  void add_pieces(TableRun::Block& block, Slot& slot) const {
    slot.block = block.range();
    slot.pieces.clear();
    for (size_t i = 0; i < functions_.size(); ++i) {
      const IntegerSpan values = block.values(i);
      size_t done = 0;
      const auto add_up_to = [&](u64 last) {
        const size_t end = last - slot.block.first + 1;
        slot.pieces.push_back(sum_of(job_.kernels(), part_of(values, done, end - done)));
        done = end;
      };
      marks_.for_each_in(slot.block, add_up_to);
      add_up_to(slot.block.last);
    }
  }

  void by_table(const TableSumVisitor& visit, FunctionRef<void()> pause) {
    const auto produce = [&](TableRun::Block& block, unsigned /*worker*/, Slot& slot) {
      add_pieces(block, slot);
    };
    table_->in_order<Slot>(produce, [&](const Slot& slot) {
      const size_t per_function = slot.pieces.size() / sums_.size();
      size_t piece = 0;
      const auto add_piece = [&] {
        for (size_t i = 0; i < sums_.size(); ++i) {
          if (__builtin_add_overflow(sums_[i], slot.pieces.span()[i * per_function + piece], &sums_[i]))
            fail(ErrorKind::overflow, "the sum of {} does not fit int128", name_of(functions_[i]));
        }
        ++piece;
      };
      marks_.for_each_in(slot.block, [&](u64 mark) {
        add_piece();
        if (wanted_.contains(mark)) visit(mark, sums_);
      });
      add_piece();
      pause();
    });
  }

  Job& job_;
  std::span<const Function> functions_;
  Range range_;
  Marks marks_;
  Range wanted_;  // where the marks that are to be visited lie
  std::vector<i128> sums_;
  std::optional<TableRun> table_;
  std::vector<Work<i128>> whole_by_formula_;
};

void write_running_sums(RunningTablePass& pass, const NumberRows& encoder, const Output& output,
                        const Layout& layout) {
  std::vector<i128> kept;
  RowStream rows(encoder, output, layout, [&](std::span<const std::optional<u128>> row) {
    kept.clear();
    for (const std::optional<u128>& sum : row.subspan(1)) kept.push_back(static_cast<i128>(sum.value_or(0)));
  });
  if (const auto mark = rows.covered_before()) pass.resume_after(*mark, kept);
  std::vector<WideSum> row;
  const auto write = [&](u64 mark, std::span<const i128> sums) {
    row.assign(1, mark);
    row.insert(row.end(), sums.begin(), sums.end());
    rows.add(row);
    rows.cover(mark);
  };
  pass.run(write, [&] { rows.flush(); });
  rows.finish();
}

}  // namespace

void for_each_running_total(const RunningTableSums& sums, const TableSumVisitor& visit,
                            const Options& options) {
  Job job(options);
  RunningTablePass(job, sums).run(in_host_mode(visit), [] {});
}

Planned<void> plan_write_running_totals(const RunningTableSums& sums, const Output& output,
                                        const Options& options) {
  return planned<void>(options, [=](Job& job) {
    const std::string name =
        formatted("table {} {} {} sum every {}", names_of(sums.functions), sums.start, sums.stop, sums.step);
    std::vector<NumberRows::Column> columns{{"x"}};
    for (const Function function : sums.functions)
      columns.push_back({sums.functions.size() == 1 ? "sum" : name_of(function)});
    const NumberRows encoder(running_totals_format(output, columns.size()), columns, true);
    const Layout layout = encoder.layout(name, Marks({sums.start, sums.stop}, sums.step).count(), sums.stop);
    plan_output(job, output, layout);
    return [&output, encoder, layout, pass = RunningTablePass(job, sums)]() mutable {
      write_running_sums(pass, encoder, output, layout);
    };
  });
}

}  // namespace sievekit
