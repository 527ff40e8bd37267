#include "sievekit/gaps.hpp"

#include "python/bridge.hpp"

namespace sievekit::python {

void bind_gaps(nb::module_& module) {
  module.def(
      "gaps",
      [](u64 start, u64 stop, std::optional<u64> least, bool first, const Options& options) {
        return pairs_from([&](const auto& keep) {
          const auto visit = [&](const Gap& gap) { keep(gap.prime, gap.size); };
          if (least) return for_each_gap(start, stop, *least, visit, options);
          (first ? for_each_first_gap : for_each_record_gap)(start, stop, visit, options);
        });
      },
      nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg());
  module.def("gap_histogram", [](u64 start, u64 stop, const Options& options) {
    return pairs_from([&](const auto& keep) {
      for (const auto& [size, count] : gap_histogram(start, stop, options)) keep(size, count);
    });
  });
}

}  // namespace sievekit::python
