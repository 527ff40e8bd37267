// What the writers of tables know of each function.
#pragma once

#include "kernels/kernels.hpp"
#include "sievekit/tables.hpp"

namespace sievekit::detail::inline tables_layer {

const char* name_of(Function function);

// "phi,mu". Rejects none, and one that is repeated.
std::string names_of(std::span<const Function> functions);

// An empty span of the type that users get.
IntegerSpan public_type(Function function);

// No value up to `stop` is larger in size.
u128 largest_value(Function function, u64 stop);

// Throws ErrorKind::overflow if it does not fit.
i128 narrow_sum(const WideSum& sum, Function function);

i128 sum_of(const Kernels& kernels, const IntegerSpan& values);

}  // namespace sievekit::detail::inline tables_layer
