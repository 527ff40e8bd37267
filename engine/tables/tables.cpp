#include <numeric>

#include "base/named.hpp"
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

}  // namespace

Function function_named(std::string_view name) {
  return find_named(kFunctions, name, "function", ", or for writing out factors").function;
}

int128 sum_table(Function function, u64 start, u64 stop, const Options& options) {
  Job job(options);
  const Range range = table_range(start, stop);
  if (sums_by_formula(job, function, range)) return sum_table_by_formula(job, function, range);
  TableRun run(job, {range, {&function, 1}});
  PerWorker<i128> sums(run.workers());
  run.for_each([&](TableRun::Block& block, unsigned worker) {
    sums.get(worker) += std::visit([&](auto values) { return sum_of(job.kernels(), values); }, block.values(0));
  });
  return sums.sum();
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

void write_table(Function function, u64 start, u64 stop, const Output& output, const Options& options) {
  const Range range = table_range(start, stop);
  const IntegerSpan type = public_type(function);
  const ValueRows encoder(output, "n", name_of(function), type);
  // Every 5040 numbers hold one with sigma(n) > 3.8n, so the last few show most overflows before any work.
  if (function == Function::sigma && encoder.format() == Format::npy && stop > kMax64 / 8) {
    std::vector<u64> top(std::min<u64>(range.size(), 5040));
    if (!top.empty()) fill_table(function, stop - (top.size() - 1), std::span(top));
  }
  const u64 digits = std::holds_alternative<std::span<u64>>(type) ? std::to_string(stop).size() : 2;
  const std::string description = formatted("table {} {} {}", name_of(function), start, stop);
  Job job(options);
  const auto sink = open_output(job, output, encoder.layout(description, range, digits));
  TableRun(job, {sink->rest(range), {&function, 1}, 0, encoder.row_bytes(stop, digits)})
      .write(*sink, [&](TableRun::Block& block, unsigned /*worker*/, Bytes& bytes) {
        encoder.append(bytes, block.range().first, block.values(0));
      });
}

}  // namespace sievekit
