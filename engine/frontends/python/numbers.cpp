// Questions about one number, or about each of an array.
#include "python/bridge.hpp"
#include "sievekit/wide.hpp"

namespace sievekit::python {
namespace {

template <class Answer>
void bind_filler(nb::module_& module, const char* name,
                 void (*fill)(std::span<const u64>, std::span<Answer>, const Options&)) {
  const auto fill_array = [fill](const Array<const u64>& numbers, const Array<Answer>& out,
                                 const Options& options) {
    unlocked([&] { fill(span_of(numbers), span_of(out), options); });
  };
  module.def(name, fill_array, nb::arg(), nb::arg().noconvert(), nb::arg());
}

void fill_nth_prime(const Array<const u64>& n, const Array<const u64>& x, bool upwards, const Array<u64>& out,
                    const Options& options) {
  unlocked([&] {
    upwards ? nth_prime_after(span_of(n), span_of(x), span_of(out), options)
            : nth_prime_before(span_of(n), span_of(x), span_of(out), options);
  });
}

void fill_is_wide_prime(const Array<const u64>& words, const Array<bool>& out, const Options& options) {
  unlocked([&] { wide::is_prime(join_words(words), span_of(out), options); });
}

auto factor_array(const Array<const u64>& numbers, const Options& options) {
  auto [offsets, factors] = unlocked([&] { return factor_each(span_of(numbers), options); });
  return std::pair(adopt(std::move(offsets)), adopt(std::move(factors)));
}

auto factor_wide_array(const Array<const u64>& words, const Options& options) {
  auto [offsets, factors] = unlocked([&] { return wide::factor_each(join_words(words), options); });
  return std::pair(adopt(std::move(offsets)), adopt_words(factors));
}

}  // namespace

void bind_numbers(nb::module_& module) {
  bind_planner(module, "plan_nth_prime_after", wide::plan_nth_prime_after);
  bind_planner(module, "plan_nth_prime_before", wide::plan_nth_prime_before);
  module.def("factor", wide::factor, kUnlocked);

  // These take microseconds, which is less than giving up the GIL can cost.
  module.def("next_prime", wide::next_prime);
  module.def("prev_prime", wide::prev_prime);
  module.def("is_prime", [](uint128 n) { return wide::is_prime(n); });

  bind_filler<bool>(module, "fill_is_prime", is_prime);
  bind_filler<u64>(module, "fill_prime_pi", prime_pi);
  module.def("fill_nth_prime", fill_nth_prime, nb::arg(), nb::arg(), nb::arg(), nb::arg().noconvert(),
             nb::arg());
  bind_filler<u64>(module, "fill_next_prime", next_prime);
  bind_filler<u64>(module, "fill_prev_prime", prev_prime);
  module.def("fill_is_wide_prime", fill_is_wide_prime, nb::arg(), nb::arg().noconvert(), nb::arg());
  module.def("factor_each", factor_array);
  module.def("factor_each_wide", factor_wide_array);
}

}  // namespace sievekit::python
