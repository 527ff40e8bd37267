// The module itself: options, signals and exceptions.
#include <unistd.h>
#include <utility>

#include "base/errors.hpp"
#include "base/number.hpp"
#include "python/bridge.hpp"
#include "sievekit/info.hpp"

namespace sievekit::python {
namespace {

// This thread's own state while it is without the GIL. PyGILState_Ensure would look for it in the interpreter,
// which a daemon thread can outlive.
thread_local PyThreadState* unlocked_state = nullptr;

void release_gil() { unlocked_state = PyEval_SaveThread(); }

// Before Python 3.14, a daemon thread that asks for the GIL during shutdown is unwound, which would abort the
// process from inside C++. It waits for the end instead, as later Pythons have it do.
void take_gil() {
  try {
    PyEval_RestoreThread(std::exchange(unlocked_state, nullptr));
  } catch (...) {
    for (;;) pause();
  }
}

// Runs Python's signal handlers, so that Ctrl-C ends a job, and then the user's callback.
void report(nb::handle callback, const Progress& progress) {
  const Locked scope;
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
  if (!callback.is_none()) callback(progress.done, progress.total);
}

PyObject* exception_type(ErrorKind kind) {
  if (kind == ErrorKind::overflow) return PyExc_OverflowError;
  if (kind == ErrorKind::memory) return PyExc_MemoryError;
  return kind == ErrorKind::io ? PyExc_OSError : PyExc_ValueError;
}

void translate(const std::exception_ptr& failure, void* /*payload*/) {
  try {
    std::rethrow_exception(failure);
  } catch (const Error& error) {
    set_python_error(error);
  }
}

}  // namespace

void set_python_error(const Error& error) {
  const std::string message = detail::message_of(error, {"force=True", "resume=True"});
  nb::object arguments = nb::steal(PyUnicode_DecodeFSDefault(message.c_str()));  // it may hold any path
  if (!arguments.is_valid()) return;
  if (error.error_number() != 0) arguments = nb::make_tuple(error.error_number(), arguments);
  PyErr_SetObject(exception_type(error.kind()), arguments.ptr());
}

Unlocked::Unlocked() { release_gil(); }
Unlocked::~Unlocked() { take_gil(); }

Locked::Locked() : was_unlocked_(unlocked_state != nullptr) {
  if (was_unlocked_) take_gil();
}

Locked::~Locked() {
  if (was_unlocked_) release_gil();
}

nb::ndarray<nb::numpy, u64> adopt_words(std::span<const uint128> values) {
  return words_from([&](const auto& keep) {
    for (const uint128 value : values) keep(value, value >> 64);
  });
}

std::vector<uint128> join_words(const Array<const u64>& words) {
  std::vector<uint128> values(words.size() / 2);
  for (size_t i = 0; i < values.size(); ++i) values[i] = uint128{words(2 * i + 1)} << 64 | words(2 * i);
  return values;
}

}  // namespace sievekit::python

NB_MODULE(_core, module) {  // NOLINT(performance-unnecessary-value-param)
  using namespace sievekit;
  using namespace sievekit::python;
  nb::set_leak_warnings(false);  // a daemon thread may still hold objects at exit
  nb::register_exception_translator(translate);
  module.attr("version") = version();

  // Options are copied without the GIL, so they only borrow the callback, and their Python object keeps it.
  const auto make_options = [](Options* place, unsigned threads, std::string algorithm, std::string isa,
                               u64 memory, nb::handle progress) {
    new (place) Options{threads, std::move(algorithm), std::move(isa), memory,
                        [progress](const Progress& now) { report(progress, now); }};
  };
  nb::class_<Options>(module, "Options")
      .def("__init__", make_options, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none(),
           nb::keep_alive<1, 6>())
      .def("keep_checkpoint",
           [](Options& options, const nb::bytes& path) { options.checkpoint = string_of(path); });
  nb::class_<Output>(module, "Output")
      .def(
          "__init__",
          [](Output* place, const nb::bytes& path, std::string format, bool force, bool resume, u64 split,
             std::optional<u64> first_index) {
            new (place) Output{string_of(path), {}, std::move(format), force, resume, split, first_index};
          },
          nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
  nb::class_<PlannedJob>(module, "Planned", nb::is_generic())
      .def("run", [](const PlannedJob& job) { return job.run(); })
      .def("plan", [](const PlannedJob& job) {
        const Plan& plan = job.plan;
        return std::tuple(plan.methods, plan.threads, plan.tasks, plan.memory_bytes, plan.file_bytes);
      });

  module.def("machine", [] {
    const Machine here = machine();
    return std::tuple(here.cpu, here.threads, here.l1_bytes, here.l2_bytes, here.l3_bytes, here.free_memory,
                      here.instruction_sets);
  });
  module.def("parse_size", [](const std::string& text) { return detail::parse_size(text); });
  module.def("require_room", [](u64 bytes, const std::string& what) { require_memory(bytes, what); });
  for (const auto bind :
       {bind_primes, bind_iterator, bind_numbers, bind_counts, bind_tables, bind_sums, bind_files, bind_games})
    bind(module);
}
