// The classic sieve on odd numbers, a bit each, in a boost::dynamic_bitset: bit i stands for 2i + 1.
#include <boost/dynamic_bitset.hpp>

#include "sieve/classic.hpp"

namespace sievekit::detail::inline sieve_layer {
namespace {

class OddBits {
 public:
  OddBits(Job& job, u64 n) : prime_(n / 2 + n % 2) {
    prime_.set();
    if (!prime_.empty()) prime_.reset(0);
    in_classic_steps(job, n, [&](u64 first, u64 last) {
      const u64 size = prime_.size();
      for (u64 i = first | 1U; i <= last; i += 2) {
        if (!prime_.test(i / 2)) continue;
        for (u64 bit = 3 * i / 2; bit < size; bit += i) prime_.reset(bit);
      }
    });
  }

  static u64 bytes(u64 n) { return n / 16 + 8; }

  // For a range that ends where the table does.
  [[nodiscard]] u64 count(Range range) const {
    u64 count = prime_.count() + (range.last >= 2 ? 1 : 0);
    if (range.first > 0) visit({0, range.first - 1}, [&](u64 /*prime*/) { --count; });
    return count;
  }

  template <class Visit>
  void visit(Range range, const Visit& visitor) const {
    if (range.contains(2)) visitor(2);
    for (u64 odd = range.first | 1U; odd <= range.last; odd += 2) {
      if (prime_.test(odd / 2)) visitor(odd);
    }
  }

 private:
  boost::dynamic_bitset<u64> prime_;
};

}  // namespace

const Variant kEratosthenesBitset =
    classic_variant<OddBits>("eratosthenes-bitset", "the classic program on a bitset of odd numbers");

}  // namespace sievekit::detail::inline sieve_layer
