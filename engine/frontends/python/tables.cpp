#include "sievekit/tables.hpp"

#include "python/bridge.hpp"

namespace sievekit::python {
namespace {

template <class T>
void fill_column(const std::string& name, u64 start, const Array<T>& out, const Options& options) {
  unlocked([&] { fill_table(function_named(name), start, span_of(out), options); });
}

template <class... Types>
void bind_columns(nb::module_& module) {
  (module.def("fill_table", &fill_column<Types>, nb::arg(), nb::arg(), nb::arg().noconvert(), nb::arg()), ...);
}

}  // namespace

void bind_tables(nb::module_& module) {
  bind_columns<u64, u32, std::uint16_t, std::uint8_t, std::int64_t, std::int32_t, std::int16_t, std::int8_t>(
      module);
  module.def("sum_table", [](const std::string& name, u64 start, u64 stop, const Options& options) {
    return to_int(unlocked([&] { return sum_table(function_named(name), start, stop, options); }));
  });
}

}  // namespace sievekit::python
