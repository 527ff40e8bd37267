// From a Function and a range to the type that computes it, with the narrowest words that are enough.
#pragma once

#include "base/errors.hpp"
#include "kernels/tables/functions.hpp"
#include "sievekit/tables.hpp"

namespace sievekit::detail::inline tables_layer {

template <class Word, class Visit>
auto with_function_on(Function function, u64 last, const Visit& visit) {
  using namespace functions;
  switch (function) {
    case Function::spf:
      return visit(Spf<Word>{});
    case Function::gpf:
      return visit(Gpf<Word>{});
    case Function::phi:
      return visit(Phi<Word>{});
    case Function::mu:
      return visit(Mu<Word>{});
    case Function::tau:
      return visit(Tau<Word>{});
    case Function::omega:
      return visit(Omega<Word>{});
    case Function::bigomega:
      return visit(BigOmega<Word>{});
    case Function::liouville:
      return visit(Liouville<Word>{});
    case Function::sigma:
      if constexpr (sizeof(Word) == 8) {
        if (last >> 61 != 0) return visit(Sigma<Word, u128>{});
      }
      return visit(Sigma<Word, u64>{});
  }
  reject("there is no function number {}", static_cast<int>(function));
}

// Returns visit(F{}).
template <class Visit>
auto with_function(Function function, u64 last, const Visit& visit) {
  return last < kMax32 ? with_function_on<u32>(function, last, visit)
                       : with_function_on<u64>(function, last, visit);
}

// The bytes of one value of each function.
inline u64 value_bytes(std::span<const Function> functions, u64 last) {
  u64 bytes = 0;
  for (const Function function : functions)
    bytes += with_function(function, last, []<class F>(F) { return sizeof(typename F::Value); });
  return bytes;
}

}  // namespace sievekit::detail::inline tables_layer
