#include "base/estimates.hpp"
#include "python/bridge.hpp"
#include "sievekit/wide.hpp"

namespace sievekit::python {
namespace {

template <class T>
size_t fill_array(u64 start, u64 stop, const Array<T>& out, const Options& options) {
  return unlocked([&] { return fill_primes(start, stop, span_of(out), options); });
}

// The matches' members, or with forms their n alone, less the range's start. Each will take `bytes_each`.
// A second array has their high words, unless all are 0. Only a search for the first so many goes so far.
auto match_offsets(const Pattern& pattern, uint128 start, uint128 stop, std::optional<u64> count,
                   u64 bytes_each, const Options& options) {
  const auto share_of = [&](std::span<const u64> offsets) {
    const size_t words_per_match = pattern.has_forms() ? 1 : pattern.members();
    if (count) return detail::real(offsets.size()) / detail::real(words_per_match) / detail::real(*count);
    return detail::share_of_matches({start, stop}, start + offsets.back(), pattern.members());
  };
  GrowingResult found("the matches", bytes_each, share_of);
  GrowingResult high_words("the matches", sizeof(u64));
  u64 size = 0;
  u64 high_size = 0;
  const auto keep = [&](uint128 origin, std::span<const u64> offsets) {
    size += offsets.size();
    if (high_size != 0 || origin + offsets.back() - start > UINT64_MAX) {
      for (; high_size < size - offsets.size(); ++high_size) high_words.append(std::array{u64{0}});
      for (const u64 offset : offsets)
        high_words.append(std::array{static_cast<u64>((origin + offset - start) >> 64)});
      high_size = size;
    }
    const auto shift = static_cast<u64>(origin - start);
    for (u64& offset : found.append(offsets)) offset += shift;
  };
  unlocked([&] { wide::for_each_match_block({start, stop, pattern, count}, keep, options); });
  return std::pair(adopt(found.take()), adopt(high_words.take()));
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
      .def("largest_member", [](const Pattern& pattern, uint128 stop) { return pattern.largest_member(stop); })
      .def("consecutive", &Pattern::consecutive)
      .def("span", &Pattern::span)
      .def("members", &Pattern::members);
  module.def("parse_forms", [](const std::string& text) {
    std::vector<std::pair<u64, std::int64_t>> pairs;
    for (const auto [multiplier, addend] : parse_forms(text)) pairs.emplace_back(multiplier, addend);
    return pairs;
  });

  module.def("match_offsets", match_offsets, nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg(),
             nb::arg());
  module.def("forecast", [](const Pattern& pattern, uint128 start, uint128 stop, const Options& options) {
    const Forecast found = wide::forecast_matches({start, stop, pattern}, options);
    return std::tuple(found.matches, found.seconds, found.forbidding_prime);
  });
  module.def("matches", [](const Pattern& pattern, u64 start, u64 stop, const Options& options) {
    return adopt(unlocked([&] { return matches(pattern, start, stop, options); }));
  });

  // For a range that takes less time than giving up the GIL, or handing NumPy an array, can cost.
  module.def("few_primes", [](u64 start, u64 stop) {
    const std::vector<u64> found = primes(start, stop);
    return nb::bytearray(found.data(), found.size() * sizeof(u64));
  });
  module.def("likely_most_primes", [](u64 start, u64 stop) {
    return detail::likely_max_primes({start, stop});
  });
  module.def("prime_count_bound", &prime_count_bound);
  module.def("fill_primes", &fill_array<u64>, nb::arg(), nb::arg(), nb::arg().noconvert(), nb::arg());
  module.def("fill_primes", &fill_array<u32>, nb::arg(), nb::arg(), nb::arg().noconvert(), nb::arg());

  const auto fill_next = [](PrimeIterator& cursor, const Array<u64>& out) {
    unlocked([&] { cursor.fill(span_of(out)); });
  };
  nb::class_<PrimeIterator>(module, "PrimeIterator")
      .def(nb::init<u64, const Options&>(), nb::keep_alive<1, 3>())

      .def("jump_to", &PrimeIterator::jump_to)
      .def("fill", fill_next, nb::arg().noconvert());
}

}  // namespace sievekit::python
