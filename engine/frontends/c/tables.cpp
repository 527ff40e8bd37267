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

sievekit_status sievekit_fill_table_at(const char* function, const u64* numbers, sievekit_type type, void* out,
                                       size_t count, const sievekit_options* options) {
  return guarded([&] {
    const IntegerSpan values = typed_span(static_cast<size_t>(type), out, count);
    fill_table_at(function_named(text_of(function, "function")), span_of(numbers, count, "numbers"), values,
                  options_of(options));
  });
}

sievekit_status sievekit_fill_tables(const char* const* functions, size_t columns, u64 start,
                                     const sievekit_type* types, void* const* out, size_t count,
                                     const sievekit_options* options) {
  return guarded([&] {
    const std::span column_types = span_of(types, columns, "types");
    const std::span places = span_of(out, columns, "out");
    std::vector<IntegerSpan> spans;
    for (size_t c = 0; c < columns; ++c)
      spans.push_back(typed_span(static_cast<size_t>(column_types[c]), places[c], count));
    fill_tables(functions_of(functions, columns), start, spans, options_of(options));
  });
}

sievekit_status sievekit_for_each_table_block(const char* const* functions, size_t columns, u64 start, u64 stop,
                                              sievekit_table_visitor visit, void* context,
                                              const sievekit_options* options) {
  return guarded([&] {
    const auto call = calling(visit, context);
    const std::vector<Function> wanted = functions_of(functions, columns);
    std::vector<sievekit_type> types(columns);
    std::vector<const void*> values(columns);
    const auto pass_on = [&](const TableBlock& block) {
      for (size_t c = 0; c < columns; ++c) {
        types[c] = static_cast<sievekit_type>(block.columns[c].index());
        values[c] = std::visit([](auto column) -> const void* { return column.data(); }, block.columns[c]);
      }
      call(block.first, block.size, types.data(), values.data());
    };
    for_each_table_block(wanted, start, stop, pass_on, options_of(options));
  });
}
