#include "sievekit/tables.hpp"

#include "c/bridge.hpp"

using namespace sievekit;
using namespace sievekit::c;

namespace {

// The types are numbered as IntegerSpan lists them.
template <size_t kType = 0>
IntegerSpan typed_span(size_t type, void* out, size_t count) {
  if constexpr (kType > SIEVEKIT_INT64) {
    detail::reject("there is no sievekit_type {}", type);
  } else {
    using T = typename std::variant_alternative_t<kType, IntegerSpan>::element_type;
    return type == kType ? span_of(static_cast<T*>(out), count, "out")
                         : typed_span<kType + 1>(type, out, count);
  }
}

}  // namespace

sievekit_status sievekit_fill_table(const char* function, u64 start, sievekit_type type, void* out,
                                    size_t count, const sievekit_options* options) {
  return guarded([&, number = static_cast<size_t>(type)] {
    fill_table(function_named(text_of(function, "function")), start, typed_span(number, out, count),
               options_of(options));
  });
}

sievekit_status sievekit_sum_table(const char* function, u64 start, u64 stop, sievekit_int128* sum,
                                   const sievekit_options* options) {
  return answer(sum, "sum", [&] {
    return split(sum_table(function_named(text_of(function, "function")), start, stop, options_of(options)));
  });
}
