#include <numeric>

#include "base/named.hpp"
#include "io/output/plan_output.hpp"
#include "io/rows/value_rows.hpp"
#include "tables/dispatch.hpp"
#include "tables/formula/summatory.hpp"
#include "tables/run.hpp"

namespace sievekit {

using namespace detail;

namespace {

struct Named {
  const char* name;
  Function function;
};

constexpr std::array kFunctions{Named{"spf", Function::spf},
                                Named{"gpf", Function::gpf},
                                Named{"phi", Function::phi},
                                Named{"mu", Function::mu},
                                Named{"tau", Function::tau},
                                Named{"sigma", Function::sigma},
                                Named{"omega", Function::omega},
                                Named{"bigomega", Function::bigomega},
                                Named{"liouville", Function::liouville}};

const char* name_of(Function function) { return kFunctions.at(static_cast<size_t>(function)).name; }

IntegerSpan public_type(Function function) {
  return with_function(function, 0, []<class F>(F) -> IntegerSpan { return std::span<typename F::Public>(); });
}

template <class T>
i128 sum_of(const Kernels& kernels, std::span<T> values) {
  if constexpr (sizeof(T) == 1) {
    return kernels.sum_bytes({reinterpret_cast<const i8*>(values.data()), values.size()});
  } else if constexpr (std::is_same_v<T, u32>) {
    return kernels.sum_words(values);
  } else {
    return std::accumulate(values.begin(), values.end(), i128{0},
                           [](i128 sum, T value) { return sum + static_cast<i128>(value); });
  }
}

Work<i128> plan_table_sum(Job& job, const Function& function, Range range) {
  if (sums_by_formula(job, function, range)) return plan_sum_table_by_formula(job, function, range);
  return [&job, run = TableRun(job, {range, {&function, 1}})]() mutable {
    PerWorker<i128> sums(run.workers());
    run.for_each([&](TableRun::Block& block, unsigned worker) {
      sums.get(worker) +=
          std::visit([&](auto values) { return sum_of(job.kernels(), values); }, block.values(0));
    });
    return sums.sum();
  };
}

// Every 5040 numbers hold one with sigma(n) > 3.8n, so the last few show most overflows before any work.
void try_last_sigmas(Range range) {
  if (range.empty() || range.last <= kMax64 / 8) return;
  std::vector<u64> top(std::min<u64>(range.size(), 5040));
  fill_table(Function::sigma, range.last - (top.size() - 1), std::span(top));
}

Work<void> plan_table_file(Job& job, const Function& function, Range range, const Output& output) {
  const IntegerSpan type = public_type(function);
  const ValueRows encoder(output, "n", name_of(function), type);
  if (function == Function::sigma && encoder.format() == Format::npy) try_last_sigmas(range);
  const u64 digits = std::holds_alternative<std::span<u64>>(type) ? std::to_string(range.last).size() : 2;
  const Layout layout =
      encoder.layout(formatted("table {} {} {}", name_of(function), range.first, range.last), range, digits);
  plan_output(job, output, layout);
  const TableQuery query{range, {&function, 1}, 0, encoder.row_bytes(range.last, digits)};
  return [&output, encoder, layout, run = TableRun(job, query)]() mutable {
    const auto sink = Sink::open(output, layout);
    run.leave_out_written(*sink);
    run.write(*sink, [&](TableRun::Block& block, unsigned /*worker*/, Bytes& bytes) {
      encoder.append(bytes, block.range().first, block.values(0));
    });
  };
}

}  // namespace

Function function_named(std::string_view name) {
  return find_named(kFunctions, name, "function", ", or for writing out factors").function;
}

Planned<int128> plan_sum_table(Function function, u64 start, u64 stop, const Options& options) {
  return planned<i128>(options,
                       [=](Job& job) { return plan_table_sum(job, function, table_range(start, stop)); });
}

int128 sum_table(Function function, u64 start, u64 stop, const Options& options) {
  return plan_sum_table(function, start, stop, options).run();
}

void fill_tables(std::span<const Function> functions, u64 start, std::span<const IntegerSpan> out,
                 const Options& options) {
  if (functions.size() != out.size()) reject("there must be as many spans as functions");
  if (out.empty()) return;
  const size_t size = size_of(out[0]);
  if (std::ranges::any_of(out, [&](const IntegerSpan& span) { return size_of(span) != size; }))
    reject("the spans must have one size");
  Job job(options);
  TableRun(job, {{start, last_of(start, size)}, functions})
      .for_each([&](TableRun::Block& block, unsigned /*worker*/) {
        const Range range = block.range();
        for (size_t i = 0; i < out.size(); ++i) {
          convert(block.values(i), part_of(out[i], range.first - start, range.size()), name_of(functions[i]),
                  range.first);
        }
      });
}

void fill_table(Function function, u64 start, IntegerSpan out, const Options& options) {
  fill_tables({&function, 1}, start, {&out, 1}, options);
}

void for_each_table_block(std::span<const Function> functions, u64 start, u64 stop,
                          const std::function<void(const TableBlock&)>& visit, const Options& options) {
  if (functions.empty()) reject("name at least one function");
  struct Slot {
    Range range{};
    std::vector<Buffer<u128>> memory;
    std::vector<IntegerSpan> columns;
  };
  const auto produce = [&](TableRun::Block& block, unsigned /*worker*/, Slot& slot) {
    slot.range = block.range();
    slot.memory.resize(functions.size());
    slot.columns.clear();
    for (size_t i = 0; i < functions.size(); ++i) {
      slot.columns.push_back(span_like(public_type(functions[i]), slot.range.size(), slot.memory[i]));
      convert(block.values(i), slot.columns[i], name_of(functions[i]), slot.range.first);
    }
  };
  Job job(options);
  TableRun(job, {table_range(start, stop), functions, 0, sizeof(u64) * functions.size()})
      .in_order<Slot>(produce, [&](const Slot& slot) {
        visit({slot.range.first, slot.range.size(), slot.columns});
      });
}

Planned<void> plan_write_table(Function function, u64 start, u64 stop, const Output& output,
                               const Options& options) {
  return planned<void>(
      options, [=](Job& job) { return plan_table_file(job, function, table_range(start, stop), output); });
}

void write_table(Function function, u64 start, u64 stop, const Output& output, const Options& options) {
  Job job(options);
  plan_table_file(job, function, table_range(start, stop), output)();
}

}  // namespace sievekit
