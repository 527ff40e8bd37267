#include "kernels/floating_point.hpp"

#if defined(__x86_64__)
#include <xmmintrin.h>
#elif !defined(__aarch64__)
#include <cfenv>
#endif

namespace sievekit::detail {
namespace {

// The registers are read directly. <cfenv> is far slower, and on x86-64 it misses a mode that was set for SSE
// alone, as libraries of interval arithmetic set it.
#if defined(__x86_64__)
// The low half is SSE's register. The high half is from that of the x87, with which MinGW's library computes.
constexpr u64 kX87TrapMasks = 0x003F;
constexpr u64 kX87ModeBits = kX87TrapMasks | 0x0C00;                    // and the direction of rounding
constexpr FloatMode kDefaultMode{kX87TrapMasks << 32 | _MM_MASK_MASK};  // every trap is masked
constexpr u64 kStatusBits = _MM_EXCEPT_MASK;

u16 read_x87_control() {
  u16 control = 0;
  asm volatile("fnstcw %0" : "=m"(control));
  return control;
}

FloatMode read_mode() { return FloatMode{(read_x87_control() & kX87ModeBits) << 32 | _mm_getcsr()}; }

void write_mode(FloatMode mode) {
  _mm_setcsr(static_cast<unsigned>(mode));
  const u16 before = read_x87_control();
  const auto control = static_cast<u16>((before & ~kX87ModeBits) | static_cast<u64>(mode) >> 32);
  // Flags that were raised meanwhile are cleared, or they would spring the host's traps.
  if (control != before) asm volatile("fnclex; fldcw %0" : : "m"(control));
}
#elif defined(__aarch64__)
constexpr FloatMode kDefaultMode{0};
constexpr u64 kStatusBits = 0;
FloatMode read_mode() {
  u64 control = 0;
  asm volatile("mrs %0, fpcr" : "=r"(control));
  return FloatMode{control};
}
void write_mode(FloatMode mode) { asm volatile("msr fpcr, %0" : : "r"(static_cast<u64>(mode)) : "memory"); }
#else
constexpr FloatMode kDefaultMode{FE_TONEAREST};
constexpr u64 kStatusBits = 0;
FloatMode read_mode() { return static_cast<FloatMode>(std::fegetround()); }
void write_mode(FloatMode mode) { std::fesetround(static_cast<int>(mode)); }
#endif

bool is_default(FloatMode mode) { return FloatMode{static_cast<u64>(mode) & ~kStatusBits} == kDefaultMode; }

struct HostState {
  bool is_set_aside = false;
  FloatMode mode{};  // while it is
};

thread_local HostState host_state;

void set_host_mode_aside() {
  const FloatMode mode = read_mode();
  host_state = {.is_set_aside = true, .mode = mode};
  if (!is_default(mode)) write_mode(kDefaultMode);
}

void restore_host_mode() {
  HostState& host = host_state;
  host.is_set_aside = false;
  if (!is_default(host.mode)) write_mode(host.mode);
}

}  // namespace

FloatMode host_float_mode() { return host_state.is_set_aside ? host_state.mode : read_mode(); }

DefaultFloatMode::DefaultFloatMode() : is_outermost_(!host_state.is_set_aside) {
  if (is_outermost_) set_host_mode_aside();
}

DefaultFloatMode::~DefaultFloatMode() {
  if (is_outermost_) restore_host_mode();
}

HelperFloatMode::HelperFloatMode(FloatMode host)
    : mode_before_(read_mode()), host_before_(host_state.mode), was_set_aside_(host_state.is_set_aside) {
  host_state = {.is_set_aside = true, .mode = host};
  write_mode(kDefaultMode);
}

HelperFloatMode::~HelperFloatMode() {
  host_state = {.is_set_aside = was_set_aside_, .mode = host_before_};
  write_mode(mode_before_);
}

HostFloatMode::HostFloatMode() : was_set_aside_(host_state.is_set_aside) {
  if (was_set_aside_) restore_host_mode();
}

HostFloatMode::~HostFloatMode() {
  if (was_set_aside_) set_host_mode_aside();
}

}  // namespace sievekit::detail
