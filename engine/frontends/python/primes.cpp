#include "base/estimates.hpp"
#include "python/bridge.hpp"
#include "sievekit/iterator.hpp"

namespace sievekit::python {
namespace {

template <class T>
size_t fill_array(u64 start, u64 stop, const Array<T>& out, const Options& options) {
  return unlocked([&] { return fill_primes(start, stop, span_of(out), options); });
}

}  // namespace

void bind_primes(nb::module_& module) {
  nb::class_<Pattern>(module, "Pattern")
      .def(nb::init<std::vector<u64>>())
      .def_static("tuplet", &Pattern::tuplet)
      .def("congruent", &Pattern::congruent)
      .def_static("with_forms",
                  [](const std::vector<std::pair<u64, std::int64_t>>& pairs) {
                    std::vector<LinearForm> forms;
                    forms.reserve(pairs.size());
                    for (const auto& [multiplier, addend] : pairs) forms.push_back({multiplier, addend});
                    return Pattern::with_forms(forms);
                  })
      .def("span", &Pattern::span)
      .def("members", &Pattern::members);
  module.def("parse_forms", [](const std::string& text) {
    std::vector<std::pair<u64, std::int64_t>> pairs;
    for (const auto [multiplier, addend] : parse_forms(text)) pairs.emplace_back(multiplier, addend);
    return pairs;
  });

  module.def("count_by_residue",
             [](const Pattern& pattern, u64 start, u64 stop, u64 modulus, const Options& options) {
               return pairs_from(
                   [&](const auto& keep) { count_by_residue(pattern, start, stop, modulus, keep, options); });
             });
  module.def("count_every", [](const Pattern& pattern, u64 start, u64 stop, u64 step, const Options& options) {
    return pairs_from([&](const auto& keep) { count_every(pattern, start, stop, step, keep, options); });
  });
  bind_planner(module, "plan_count_matches", plan_count_matches);
  module.def("matches", [](const Pattern& pattern, u64 start, u64 stop, const Options& options) {
    return adopt(unlocked([&] { return matches(pattern, start, stop, options); }));
  });

  module.def("likely_most_primes", [](u64 start, u64 stop) {
    return detail::likely_max_primes({start, stop});
  });
  module.def("prime_count_bound", &prime_count_bound);
  module.def("fill_primes", &fill_array<u64>, nb::arg(), nb::arg(), nb::arg().noconvert(), nb::arg());
  module.def("fill_primes", &fill_array<u32>, nb::arg(), nb::arg(), nb::arg().noconvert(), nb::arg());
  bind_planner(module, "plan_sum_matches", plan_sum_matches);
  bind_planner(module, "plan_nth_prime_after", plan_nth_prime_after);
  bind_planner(module, "plan_nth_prime_before", plan_nth_prime_before);

  // These take microseconds, which is less than giving up the GIL can cost.
  module.def("next_prime", &next_prime);
  module.def("prev_prime", &prev_prime);
  module.def("is_prime", [](u64 n) { return is_prime(n); });

  module.def("factor", [](u64 n) { return unlocked([n] { return factor(n); }); });
  module.def("factor_each", [](const Array<const u64>& numbers, const Options& options) {
    auto [offsets, factors] = unlocked([&] { return factor_each(span_of(numbers), options); });
    return std::pair(adopt(std::move(offsets)), adopt(std::move(factors)));
  });
  const auto test_array = [](const Array<const u64>& numbers, const Array<bool>& out, const Options& options) {
    unlocked([&] { is_prime(span_of(numbers), span_of(out), options); });
  };
  module.def("fill_is_prime", test_array, nb::arg(), nb::arg().noconvert(), nb::arg());

  const auto fill_next = [](PrimeIterator& cursor, const Array<u64>& out) {
    unlocked([&] { cursor.fill(span_of(out)); });
  };
  nb::class_<PrimeIterator>(module, "PrimeIterator")
      .def(nb::init<u64, const Options&>(), nb::keep_alive<1, 3>())
      .def("next", &PrimeIterator::next)
      .def("prev", &PrimeIterator::prev)
      .def("jump_to", &PrimeIterator::jump_to)
      .def("fill", fill_next, nb::arg().noconvert());
}

}  // namespace sievekit::python
