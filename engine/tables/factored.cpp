// Tables by factoring each number: no set-up and no memory, at any height.
#include "tables/dispatch.hpp"
#include "tables/method.hpp"

namespace sievekit::detail::inline tables_layer {
namespace {

class FactoredTable final : public TableMethod {
 public:
  FactoredTable(Job& job, const TableQuery& query, const TableStage& /*stage*/) : TableMethod(job, query) {}

  Column column(size_t index) override {
    return with_function(functions_[index], range_.last, []<class F>(F) -> Column {
      return [values = std::vector<typename F::Value>()](Range block) mutable {
        values.resize(block.size());
        for (size_t i = 0; i < values.size(); ++i) values[i] = value_from<F>(factorize(block.first + i));
        return std::span(values);
      };
    });
  }

  FactorColumn factors() override {
    return [](Range block, FactorLists& lists) {
      for (u64 i = 0; i < block.size(); ++i) lists.add(factorize(block.first + i));
    };
  }
};

}  // namespace

TableStage plan_factored_table(const TableQuery& query, const Resources& machine) {
  const u64 size = query.range.last >> 40 == 0 ? 4096 : 256;  // a few milliseconds
  return fit_table(query, machine,
                   {"factoring each number", size, ceil_div(query.range.size(), size), 0,
                    value_bytes(query.functions, query.range.last)},
                   open_table<FactoredTable>);
}

}  // namespace sievekit::detail::inline tables_layer
