#include "tables/functions.hpp"

#include <numeric>

#include "base/named.hpp"
#include "tables/dispatch.hpp"

namespace sievekit {
namespace detail::inline tables_layer {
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

}  // namespace

const char* name_of(Function function) { return kFunctions.at(static_cast<size_t>(function)).name; }

std::string names_of(std::span<const Function> functions) {
  if (functions.empty()) reject("name at least one function");
  std::vector<std::string> names;
  for (const Function function : functions) {
    if (std::ranges::count(functions, function) > 1) reject("{} is named twice", name_of(function));
    names.emplace_back(name_of(function));
  }
  return joined(names, ",");
}

IntegerSpan public_type(Function function) {
  return with_function(function, 0, []<class F>(F) -> IntegerSpan { return std::span<typename F::Public>(); });
}

u128 largest_value(Function function, u64 stop) {
  constexpr u64 kMaxDivisors = 184'320;  // of a 64-bit number
  constexpr u64 kMaxAbundancy = 7;       // by Robin's inequality, sigma(n) / n stays below this
  constexpr u64 kMaxPrimeFactors = 63;
  switch (function) {
    case Function::mu:
    case Function::liouville:
      return 1;
    case Function::omega:
    case Function::bigomega:
      return kMaxPrimeFactors;
    case Function::tau:
      return kMaxDivisors;
    case Function::sigma:
      return u128{kMaxAbundancy} * stop;
    default:
      return stop;
  }
}

i128 narrow_sum(const WideSum& sum, Function function) {
  const auto narrow = static_cast<i128>(sum.low);
  if (WideSum(narrow) != sum) fail(ErrorKind::overflow, "the sum of {} does not fit int128", name_of(function));
  return narrow;
}

i128 sum_of(const Kernels& kernels, const IntegerSpan& column) {
  const auto add = [&]<class T>(std::span<T> values) -> i128 {
    if constexpr (sizeof(T) == 1) {
      return kernels.sum_bytes({reinterpret_cast<const i8*>(values.data()), values.size()});
    } else if constexpr (std::is_same_v<T, u32>) {
      return kernels.sum_words(values);
    } else {
      return std::accumulate(values.begin(), values.end(), i128{0},
                             [](i128 sum, T value) { return sum + static_cast<i128>(value); });
    }
  };
  return std::visit(add, column);
}

}  // namespace detail::inline tables_layer

Function function_named(std::string_view name) {
  return detail::find_named(detail::kFunctions, name, "function", ", or for writing out factors").function;
}

}  // namespace sievekit
