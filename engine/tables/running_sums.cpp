// Running sums of arithmetic functions. Each block adds up its values between the marks.
#include "io/output/plan_output.hpp"
#include "io/rows/integer_spans.hpp"
#include "primes/running_pass.hpp"
#include "sievekit/running.hpp"
#include "tables/functions.hpp"
#include "tables/run.hpp"
#include "tables/sums.hpp"

namespace sievekit {

using namespace detail;

namespace {

class RunningTables final : public RunningPass {
 public:
  RunningTables(Job& job, const RunningTableSums& request)
      : RunningPass(job, table_range(request.start, request.stop), request.step, request.functions.size(), 0),
        functions_(request.functions) {
    names_of(functions_);
    const Range range{request.start, request.stop};
    if (is_cheaper_point_by_point(job, SumsQuestion{functions_, range}, marks().count())) {
      go_point_by_point([this](Range part) { return plan_sums(job_, {functions_, part}); });
    } else {
      table_.emplace(
          job, TableQuery{range, functions_, 0, ceil_div(sizeof(i128) * functions_.size(), request.step)});
    }
  }

 private:
  struct Slot {
    Range block{};
    Appender<i128>
        pieces;  // for each function in turn: the sum up to each mark from the one before, and the rest
  };

  void find_pieces(TableRun::Block& block, Slot& slot) const {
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
      marks().for_each_in(slot.block, add_up_to);
      add_up_to(slot.block.last);
    }
  }

  void add_pieces(const Slot& slot) {
    const size_t per_function = slot.pieces.size() / functions_.size();
    size_t piece = 0;
    const auto add_piece = [&](u64 mark) {
      for (size_t i = 0; i < functions_.size(); ++i) add(mark, i, slot.pieces.span()[i * per_function + piece]);
      ++piece;
    };
    marks().for_each_in(slot.block, add_piece);
    add_piece(marks().from(slot.block.last));
    reach(slot.block.last);
  }

  void sieve(Range rest) override {
    TableRun& table = table_.value();  // NOLINT(bugprone-unchecked-optional-access)
    table.aim_at(rest);
    table.in_order<Slot>([&](TableRun::Block& block, Slot& slot) { find_pieces(block, slot); },
                         [&](const Slot& slot) { add_pieces(slot); });
  }

  std::span<const Function> functions_;
  std::optional<TableRun> table_;
};

RowFormat running_sums_format(const RunningTableSums& sums, const Output& output) {
  const Range range{sums.start, sums.stop};
  std::vector<RowColumn> columns{{"x", range.last}};
  for (const Function function : sums.functions) {
    columns.push_back({.name = sums.functions.size() == 1 ? "sum" : name_of(function),
                       .largest = wide_saturating_mul(largest_value(function, range.last), range.size()),
                       .type = WordType::of<i64>()});
  }
  return {running_totals_form(output, columns.size()), columns};
}

Work<void> plan_running_sums_file(Job& job, const RunningTableSums& sums, const Output& output) {
  constexpr u64 kLikelyDigits = 3;  // of a sum
  const std::string name =
      formatted("table {} {} {} sum every {}", names_of(sums.functions), sums.start, sums.stop, sums.step);
  const RowFormat format = running_sums_format(sums, output);
  const u64 rows = Marks({sums.start, sums.stop}, sums.step).count();
  const Layout layout = format.layout(name, rows, digits_in(sums.stop) + kLikelyDigits * sums.functions.size());
  plan_output(job, output, layout);
  return [&output, format, layout, pass = std::make_shared<RunningTables>(job, sums)] {
    RowWriter writer(format, output, layout);
    std::vector<WideSum> row;
    pass->write(writer, [&](u64 mark, RunningPass::Totals totals) {
      row.assign(1, mark);
      for (const auto& [function, total] : totals) row.push_back(total);
      writer.add(row);
    });
  };
}

}  // namespace

void for_each_running_total(const RunningTableSums& sums, const TableSumVisitor& visit,
                            const Options& options) {
  Job job(options);
  std::vector<i128> row(sums.functions.size());
  RunningTables(job, sums).visit_marks([&](u64 mark, RunningPass::Totals totals) {
    for (const auto& [function, total] : totals) row[function] = narrow_sum(total, sums.functions[function]);
    in_host_mode(visit)(mark, row);
  });
}

Planned<void> plan_write_running_totals(const RunningTableSums& sums, const Output& output,
                                        const Options& options) {
  return planned<void>(options, [=](Job& job) { return plan_running_sums_file(job, sums, output); });
}

void write_running_totals(const RunningTableSums& sums, const Output& output, const Options& options) {
  plan_write_running_totals(sums, output, options).run();
}

}  // namespace sievekit
