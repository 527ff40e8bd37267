// The extension sievekit._core: the library without the GIL. The Python package checks the arguments.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "base/growing_result.hpp"
#include "python/integers.hpp"
#include "sievekit/info.hpp"
#include "sievekit/output.hpp"
#include "sievekit/plan.hpp"

namespace sievekit::python {

namespace nb = nanobind;
using detail::GrowingResult;
using detail::u32;
using detail::u64;

void bind_iterator(nb::module_& module);
void bind_primes(nb::module_& module);
void bind_numbers(nb::module_& module);
void bind_counts(nb::module_& module);
void bind_tables(nb::module_& module);
void bind_sums(nb::module_& module);
void bind_files(nb::module_& module);
void bind_games(nb::module_& module);

void set_python_error(const Error& error);

// The GIL is released for as long as this lives.
class Unlocked {
 public:
  Unlocked();
  Unlocked(const Unlocked&) = delete;
  Unlocked& operator=(const Unlocked&) = delete;
  ~Unlocked();
};

// The calling thread of a job has the GIL for as long as this lives.
class Locked {
 public:
  Locked();
  Locked(const Locked&) = delete;
  Locked& operator=(const Locked&) = delete;
  ~Locked();

 private:
  bool was_unlocked_;
};

// For functions whose arguments and result are no Python objects.
inline constexpr nb::call_guard<Unlocked> kUnlocked{};

template <class Action>
auto unlocked(const Action& action) {
  const Unlocked scope;
  return action();
}

// The caller's own array, which is never converted: a copy would take the results with it.
template <class T>
using Array = nb::ndarray<T, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

template <class T>
std::span<T> span_of(const Array<T>& array) {
  return {array.data(), array.size()};
}

// A NumPy array that owns the vector's memory.
template <class T>
nb::ndarray<nb::numpy, T> adopt(std::vector<T> values) {
  auto owned = std::make_unique<std::vector<T>>(std::move(values));
  owned->reserve(1);  // NumPy wants an address for no values too
  const nb::capsule owner(owned.get(),
                          [](void* vector) noexcept { delete static_cast<std::vector<T>*>(vector); });
  std::vector<T>& kept = *owned.release();
  return {kept.data(), {kept.size()}, owner};
}

// The same with each number as its low word and then its high word.
nb::ndarray<nb::numpy, u64> adopt_words(std::span<const uint128> values);

// The reverse, for an argument.
std::vector<uint128> join_words(const Array<const u64>& words);

// What the package makes of a row's word can take as much memory again.
inline constexpr u64 kBytesPerRowWord = 2 * sizeof(u64);

// Calls search(keep) without the GIL, and returns the words that it passes to keep(...), one after another.
template <class Search>
auto words_from(const Search& search, GrowingResult::ShareOf share_of = {}) {
  GrowingResult words("the results", kBytesPerRowWord, std::move(share_of));
  unlocked([&] { search([&](auto... row) { words.append(std::array{static_cast<u64>(row)...}); }); });
  return adopt(words.take());
}

// A Planned of any result.
struct PlannedJob {
  Plan plan;
  std::function<nb::object()> run;
};

template <class Result>
nb::object run_unlocked(Planned<Result>& job) {
  if constexpr (std::is_void_v<Result>) {
    unlocked([&] { job.run(); });
    return nb::none();
  } else {
    return nb::cast(unlocked([&] { return job.run(); }));
  }
}

// Binds a function that plans a job. Its last argument is the options, which the job keeps alive for their
// callback.
template <class Result, class... Arguments>
void bind_planner(nb::module_& module, const char* name, Planned<Result> (*planner)(Arguments...)) {
  const auto plan = [planner](Arguments... arguments) {
    const auto job = std::make_shared<Planned<Result>>(unlocked([&] { return planner(arguments...); }));
    return PlannedJob{job->plan(), [job] { return run_unlocked(*job); }};
  };
  module.def(name, plan, nb::keep_alive<0, sizeof...(Arguments)>());
}

inline std::string string_of(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

}  // namespace sievekit::python
