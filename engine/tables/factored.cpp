// Tables by factoring each number: no set-up and no memory, at any height.
#include "tables/dispatch.hpp"
#include "tables/method.hpp"

namespace sievekit::detail {
namespace {

class FactoredTable final : public TableMethod {
 public:
  explicit FactoredTable(const TableRequest& request) : TableMethod(request) {
    const u64 size = range_.last >> 40 == 0 ? 4096 : 256;  // a few milliseconds
    fit(request, size, 0, sizeof(u128), ceil_div(range_.size(), size), "factoring");
  }

  Column column(size_t index) override {
    return with_function(functions_[index], range_.last, []<class F, class Word>(F, Word) -> Column {
      return [values = std::vector<typename F::Value>()](Range block) mutable {
        values.resize(block.size());
        for (size_t i = 0; i < values.size(); ++i) values[i] = value_from<F, Word>(factorize(block.first + i));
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

std::unique_ptr<TableMethod> open_factored_table(const TableRequest& request) {
  return std::make_unique<FactoredTable>(request);
}

}  // namespace sievekit::detail
