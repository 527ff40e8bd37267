// The base of sievekit.PrimeIterator. A `for` loop steps it through a slot of its type, with no Python code
// between.
#include <thread>

#include "python/bridge.hpp"
#include "sievekit/wide.hpp"

namespace sievekit::python {
namespace {

class SharedIterator {
 public:
  SharedIterator(uint128 x, const Options& options) : cursor_(x, options) {}

  // These give 0 off either end.
  uint128 next() {
    const Turn turn(is_busy_);
    return cursor_.next();
  }
  uint128 prev() {
    const Turn turn(is_busy_);
    return cursor_.prev();
  }

  void jump_to(uint128 x) {
    const Turn turn(is_busy_);
    cursor_.jump_to(x);
  }

 private:
  // A long step lets other threads run when it checks for signals. They wait here, and the GIL guards the flag.
  class Turn {
   public:
    explicit Turn(bool& is_busy) : is_busy_(is_busy) {
      while (is_busy_) unlocked([] { std::this_thread::sleep_for(std::chrono::milliseconds(1)); });
      is_busy_ = true;
    }
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;
    ~Turn() { is_busy_ = false; }

   private:
    bool& is_busy_;
  };

  wide::PrimeIterator cursor_;
  bool is_busy_ = false;
};

uint128 unless_at_end(uint128 prime) {
  if (prime == 0) throw nb::stop_iteration();
  return prime;
}

// Null without an error is the end.
PyObject* next_in_loop(PyObject* self) {
  if (!nb::inst_ready(self)) return PyErr_Format(PyExc_TypeError, "the iterator has not been initialised");
  try {
    const uint128 prime = nb::inst_ptr<SharedIterator>(self)->next();
    return prime == 0 ? nullptr : nb::cast(prime).release().ptr();
  } catch (nb::python_error& error) {
    error.restore();
  } catch (const Error& error) {
    set_python_error(error);
  } catch (const std::bad_alloc&) {
    PyErr_NoMemory();
  } catch (const std::exception& error) {
    PyErr_SetString(PyExc_RuntimeError, error.what());
  }
  return nullptr;
}

}  // namespace

void bind_iterator(nb::module_& module) {
  static const std::array<PyType_Slot, 3> slots{{{Py_tp_iter, reinterpret_cast<void*>(PyObject_SelfIter)},
                                                 {Py_tp_iternext, reinterpret_cast<void*>(next_in_loop)},
                                                 {0, nullptr}}};
  nb::class_<SharedIterator>(module, "WideIterator", nb::type_slots(slots.data()))
      .def(nb::init<uint128, const Options&>(), nb::keep_alive<1, 3>())
      .def("next", [](SharedIterator& self) { return unless_at_end(self.next()); })
      .def("prev", [](SharedIterator& self) { return unless_at_end(self.prev()); })
      .def("jump_to", &SharedIterator::jump_to);
}

}  // namespace sievekit::python
