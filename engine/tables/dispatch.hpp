// From a Function and a range to the type that computes it, with the narrowest words that are enough.
#pragma once

#include "base/errors.hpp"
#include "sievekit/tables.hpp"
#include "tables/functions.hpp"

namespace sievekit::detail {

template <class Word, class Visit>
auto with_function_on(Function function, u64 last, const Visit& visit) {
  using namespace functions;
  switch (function) {
    case Function::spf:
      return visit(Spf<Word>{}, Word{});
    case Function::gpf:
      return visit(Gpf<Word>{}, Word{});
    case Function::phi:
      return visit(Phi<Word>{}, Word{});
    case Function::mu:
      return visit(Mu<Word>{}, Word{});
    case Function::tau:
      return visit(Tau<Word>{}, Word{});
    case Function::omega:
      return visit(Omega<Word>{}, Word{});
    case Function::bigomega:
      return visit(BigOmega<Word>{}, Word{});
    case Function::liouville:
      return visit(Liouville<Word>{}, Word{});
    case Function::sigma:
      if constexpr (sizeof(Word) == 8) {
        if (last >> 61 != 0) return visit(Sigma<Word, u128>{}, Word{});
      }
      return visit(Sigma<Word, u64>{}, Word{});
  }
  reject("there is no function number " + std::to_string(static_cast<int>(function)));
}

// Returns visit(F{}, Word{}).
template <class Visit>
auto with_function(Function function, u64 last, const Visit& visit) {
  return last < kMax32 ? with_function_on<u32>(function, last, visit)
                       : with_function_on<u64>(function, last, visit);
}

}  // namespace sievekit::detail
