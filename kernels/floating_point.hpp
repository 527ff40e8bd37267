// The kernels and the formulas get exact integers out of doubles, which holds only in the default
// floating-point mode: rounding to nearest, with no traps. A host program may have chosen another. So a job
// works in the default mode, and puts the host's back for each callback and when it ends.
//
// The mode belongs to a thread. Where it is the default already, all of this costs one read of a register.
#pragma once

#include <utility>

#include "kernels/types.hpp"

// Reassociating x + 1.5 * 2^52 - 1.5 * 2^52, or multiplying where we divide, gives wrong answers.
#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) || \
    __FINITE_MATH_ONLY__ || __FLT_EVAL_METHOD__ == 2
#error "sievekit needs IEEE arithmetic on doubles; compile it without -ffast-math, its parts, and -mfpmath=387"
#endif
static_assert(sizeof(1.0) == sizeof(double), "compile sievekit without -fsingle-precision-constant");

namespace sievekit::detail {

// The contents of the processor's control register.
enum class FloatMode : u64 {};

// The mode that the host has on this thread, even while it is set aside.
FloatMode host_float_mode();

// While this lives, the calling thread is in the default mode. Such scopes may be nested.
class DefaultFloatMode {
 public:
  DefaultFloatMode();
  DefaultFloatMode(const DefaultFloatMode&) = delete;
  DefaultFloatMode& operator=(const DefaultFloatMode&) = delete;
  ~DefaultFloatMode();

 private:
  bool is_outermost_;
};

// The same for a thread that helps another, whose host has the mode `host`.
class HelperFloatMode {
 public:
  explicit HelperFloatMode(FloatMode host);
  HelperFloatMode(const HelperFloatMode&) = delete;
  HelperFloatMode& operator=(const HelperFloatMode&) = delete;
  ~HelperFloatMode();

 private:
  FloatMode mode_before_;
  FloatMode host_before_;
  bool was_set_aside_;
};

// While this lives, the thread is in the host's mode again. A change that the host makes meanwhile is kept.
class HostFloatMode {
 public:
  HostFloatMode();
  HostFloatMode(const HostFloatMode&) = delete;
  HostFloatMode& operator=(const HostFloatMode&) = delete;
  ~HostFloatMode();

 private:
  bool was_set_aside_;
};

// Wraps a function of the host's, which must outlive the result. Every callback is called through this.
template <class Function>
auto in_host_mode(const Function& function) {
  return [&function](auto&&... arguments) {
    const HostFloatMode scope;
    function(std::forward<decltype(arguments)>(arguments)...);
  };
}

}  // namespace sievekit::detail
