#include "sieve/registry.hpp"

#include <array>

#include "base/named.hpp"
#include "sieve/variants.hpp"

namespace sievekit::detail {
namespace {

constexpr std::array kVariants{
    Variant{"auto", "the fastest method for the job", open_auto, count_auto, Reach::testing},
    Variant{"eratosthenes-baseline", "the classic program: a byte a number, one thread",
            open_eratosthenes_baseline, count_eratosthenes_baseline, Reach::classic},
    Variant{"eratosthenes-bitset", "the classic program on a bitset of odd numbers", open_eratosthenes_bitset,
            count_eratosthenes_bitset, Reach::classic},
    Variant{"eratosthenes-segmented", "plain segments, no wheel or vectors", open_eratosthenes_segmented,
            nullptr, Reach::any},
    Variant{"eratosthenes-blocked", "wheel planes, L1 and L2 blocking, vector kernels",
            open_eratosthenes_blocked, count_eratosthenes_blocked, Reach::planes},
    Variant{"linear-baseline", "the classic linear sieve: a byte a number, one thread", open_linear_baseline,
            count_linear_baseline, Reach::classic},
    Variant{"linear-segmented", "the linear sieve in plain segments, up to 2^33", open_linear_segmented,
            nullptr, Reach::limited},
    Variant{"linear-blocked", "the linear sieve with a wheel and L2 blocks, up to 3e10", open_linear_blocked,
            nullptr, Reach::limited},
};

class EmptySieve final : public Sieve {
  Batch next_batch() override { return {}; }
  Segment segment(u64 /*index*/, unsigned /*lane*/) override { return {}; }
};

}  // namespace

std::span<const Variant> variants() { return kVariants; }

const Variant& variant_of(const Job& job) { return find_named(kVariants, job.algorithm(), "algorithm"); }

std::unique_ptr<Sieve> open_sieve(const Request& request) {
  const Variant& variant = variant_of(request.job);
  return request.range.empty() ? std::make_unique<EmptySieve>() : variant.open(request);
}

u64 count_primes(const Request& request) {
  const Variant& variant = variant_of(request.job);
  if (variant.count != nullptr && !request.range.empty()) return variant.count(request);
  return count_segments(request.job, *open_sieve(request));
}

}  // namespace sievekit::detail
