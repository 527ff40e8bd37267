#include "sievekit/tables.hpp"

#include "python/bridge.hpp"
#include "sievekit/factors.hpp"

namespace sievekit::python {
namespace {

using AnyArray = nb::ndarray<nb::ndim<1>, nb::c_contig, nb::device::cpu>;

template <class T, class... Others>
IntegerSpan integers_of(const AnyArray& array) {
  if (array.dtype() == nb::dtype<T>()) return std::span(static_cast<T*>(array.data()), array.size());
  if constexpr (sizeof...(Others) != 0) return integers_of<Others...>(array);
  throw nb::type_error("a table needs an array of integers");
}

IntegerSpan integer_span(const AnyArray& array) {
  return integers_of<u64, u32, std::uint16_t, std::uint8_t, std::int64_t, std::int32_t, std::int16_t,
                     std::int8_t>(array);
}

void fill_at(const std::string& name, const Array<const u64>& numbers, const AnyArray& out,
             const Options& options) {
  const IntegerSpan values = integer_span(out);
  unlocked([&] { fill_table_at(function_named(name), span_of(numbers), values, options); });
}

void fill_least_factors(const LeastFactorTable& table, const Array<const u64>& numbers, const Array<u64>& out) {
  for (size_t i = 0; i < numbers.size(); ++i) out(i) = table.least_factor(numbers(i));
}

void fill_columns(const std::vector<std::string>& names, u64 start, const std::vector<AnyArray>& out,
                  const Options& options) {
  std::vector<Function> functions;
  std::vector<IntegerSpan> spans;
  for (size_t i = 0; i < names.size(); ++i) {
    functions.push_back(function_named(names[i]));
    spans.push_back(integer_span(out.at(i)));
  }
  unlocked([&] { fill_tables(functions, start, spans, options); });
}

Planned<int128> plan_named_sum(const std::string& name, u64 start, u64 stop, const Options& options) {
  return plan_sum_table(function_named(name), start, stop, options);
}

Planned<void> plan_named_table(const std::string& name, u64 start, u64 stop, const Output& output,
                               const Options& options) {
  if (name == "factors") return plan_write_factors(start, stop, output, options);
  return plan_write_table(function_named(name), start, stop, output, options);
}

auto factor_range(u64 start, u64 stop, const Options& options) {
  std::vector<u64> offsets{0};
  GrowingResult factors("the factors of this range", sizeof(u64));
  const auto keep = [&](const FactorBlock& block) {
    const u64 before = offsets.back();
    for (const u32 end : block.ends) offsets.push_back(before + end);
    factors.append(block.primes);
  };
  unlocked([&] { for_each_factor_block(start, stop, keep, options); });
  return std::pair(adopt(std::move(offsets)), adopt(factors.take()));
}

}  // namespace

void bind_tables(nb::module_& module) {
  module.def("fill_tables", &fill_columns, nb::arg(), nb::arg(), nb::arg().noconvert(), nb::arg());
  module.def("fill_table_at", &fill_at, nb::arg(), nb::arg(), nb::arg().noconvert(), nb::arg());
  bind_planner(module, "plan_sum_table", plan_named_sum);
  bind_planner(module, "plan_write_table", plan_named_table);
  module.def("factor_range", &factor_range);
  nb::class_<LeastFactorTable>(module, "LeastFactorTable")
      .def("__init__",
           [](LeastFactorTable* place, u64 limit, const Options& options) {
             unlocked([&] { new (place) LeastFactorTable(limit, options); });
           })
      .def("least_factor", &LeastFactorTable::least_factor)
      .def("fill", fill_least_factors, nb::arg(), nb::arg().noconvert(), kUnlocked)
      .def("factor", &LeastFactorTable::factor);
}

}  // namespace sievekit::python
