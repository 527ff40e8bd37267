#include "primes/bit_tally.hpp"

#include <numeric>
#include <utility>

namespace sievekit::detail::inline primes_layer {
namespace {

// A shorter period is repeated, so that the kernel's loops are long. Its counters still fit L1.
constexpr u64 kMinTallyPeriod = 1024;
// Each worker has eight bytes of counters for each byte of the period.
constexpr u64 kMaxTallyPeriod = 2 * kMiB;
// Reading a period's counters takes about as long as listing the primes of so many periods.
constexpr u64 kMinTalliedPeriods = 16;

// Its counters fit L1. It is no power of two, so that the rows of its eight bits share no cache sets.
constexpr u64 kStripeBytes = u64{63} * 64;

u64 tally_period(u64 modulus) {
  const u64 shortest = modulus / std::gcd(modulus, u64{30});
  return shortest * ceil_div(kMinTallyPeriod, shortest);
}

}  // namespace

u64 BitTally::bytes(u64 modulus, Range range) {
  const u64 period = tally_period(modulus);
  const bool pays = period <= kMaxTallyPeriod && range.size() / 30 / period >= kMinTalliedPeriods;
  return pays ? 8 * round_up(period, kStripeBytes) : 0;
}

BitTally::BitTally(const Kernels& kernels, u64 modulus)
    : kernels_(kernels),
      modulus_(modulus),
      period_(tally_period(modulus)),
      bytes_({0, period_ - 1}, kStripeBytes),
      stripes_(bytes_.count()),
      counters_(8 * kStripeBytes * bytes_.count()) {}

void BitTally::add(const Segment& segment, Visitor visit) {
  for (const u64 bitless_prime : {2, 3, 5}) {
    if (segment.range().contains(bitless_prime)) visit(bitless_prime % modulus_, 1);
  }
  u64 phase = segment.origin() / 30 % period_;
  for (std::span<const u8> rest = segment.bits(); !rest.empty();) {
    const u64 number = phase / kStripeBytes;
    const std::span<const u8> part = rest.first(std::min<u64>(rest.size(), bytes_[number].last + 1 - phase));
    Stripe& stripe = stripes_[number];
    const std::lock_guard lock(stripe.mutex);
    if (stripe.most == std::numeric_limits<u8>::max()) flush(number, visit);
    kernels_.add_bits(part, counters_of(number) + phase % kStripeBytes, kStripeBytes);
    ++stripe.most;
    rest = rest.subspan(part.size());
    phase = (phase + part.size()) % period_;
  }
}

void BitTally::flush(u64 stripe, Visitor visit) {
  const Range bytes = bytes_[stripe];
  const u64 step = 30 % modulus_;
  for (u64 bit = 0; bit < 8; ++bit) {
    u64 member = (30 * bytes.first + kResidues30[bit]) % modulus_;
    for (u8& counter : std::span(counters_of(stripe) + bit * kStripeBytes, bytes.size())) {
      if (counter != 0) visit(member, std::exchange(counter, 0));
      member += step;
      member -= member >= modulus_ ? modulus_ : 0;
    }
  }
  stripes_[stripe].most = 0;
}

}  // namespace sievekit::detail::inline primes_layer
