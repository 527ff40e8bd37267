#include "base/named.hpp"
#include "formats/rows/value_rows.hpp"
#include "kernels/target.hpp"
#include "tables/dispatch.hpp"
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
  return with_function(
      function, 0, []<class F, class Word>(F, Word) -> IntegerSpan { return std::span<typename F::Public>(); });
}

// Narrow sums vectorise, and a piece cannot overflow them: no function of one byte is above 63.
template <class T>
i128 sum_of(std::span<T> values) {
  using Sum = std::conditional_t<sizeof(T) == 1, std::int16_t, std::conditional_t<sizeof(T) <= 4, i64, i128>>;
  constexpr size_t kPiece = sizeof(T) == 1 ? 512 : 65536;
  i128 total = 0;
  for (size_t at = 0; at < values.size(); at += kPiece) {
    Sum sum = 0;
    for (const T value : values.subspan(at, std::min(kPiece, values.size() - at)))
      sum = static_cast<Sum>(sum + static_cast<Sum>(value));
    total += sum;
  }
  return total;
}

}  // namespace

Function function_named(std::string_view name) { return find_named(kFunctions, name, "function").function; }

int128 sum_table(Function function, u64 start, u64 stop, const Options& options) {
  TableRun run(options, table_range(start, stop), {&function, 1}, 0);
  PerLane<i128> sums(run.lanes());
  run.for_each([&](TableRun::Block& block, unsigned lane) {
    sums.get(lane) +=
        std::visit([&](auto values) { return run_for(run.kernels(), [values] { return sum_of(values); }); },
                   block.values(0));
  });
  i128 total = 0;
  sums.each([&](i128 sum) { total += sum; });
  return total;
}

void fill_tables(std::span<const Function> functions, u64 start, std::span<const IntegerSpan> out,
                 const Options& options) {
  if (functions.size() != out.size()) reject("there must be as many spans as functions");
  if (out.empty()) return;
  const size_t size = size_of(out[0]);
  if (std::ranges::any_of(out, [&](const IntegerSpan& span) { return size_of(span) != size; }))
    reject("the spans must have one size");
  TableRun(options, {start, last_of(start, size)}, functions, 0)
      .for_each([&](TableRun::Block& block, unsigned /*lane*/) {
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
  const auto produce = [&](TableRun::Block& block, unsigned /*lane*/, Slot& slot) {
    slot.range = block.range();
    slot.memory.resize(functions.size());
    slot.columns.clear();
    for (size_t i = 0; i < functions.size(); ++i) {
      slot.columns.push_back(span_like(public_type(functions[i]), slot.range.size(), slot.memory[i]));
      convert(block.values(i), slot.columns[i], name_of(functions[i]), slot.range.first);
    }
  };
  TableRun(options, table_range(start, stop), functions, kSlotsPerLane * sizeof(u64) * functions.size())
      .ordered<Slot>(produce, [&](const Slot& slot) {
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
  const std::string job =
      std::string("table ") + name_of(function) + " " + std::to_string(start) + " " + std::to_string(stop);
  const auto sink = Sink::open(output, encoder.layout(job, range, digits));
  TableRun(options, sink->rest(range), {&function, 1}, kSlotsPerLane * encoder.row_bytes(stop, digits + 1))
      .write(*sink, [&](TableRun::Block& block, unsigned /*lane*/, Bytes& bytes) {
        encoder.append(bytes, block.range().first, block.values(0));
      });
}

}  // namespace sievekit
