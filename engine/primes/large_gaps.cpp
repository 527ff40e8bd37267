// From a prime p, any prime up to p + G - 1 shows that no gap of G begins before it. So the search jumps that
// far, and looks backwards. It does so twice: in the bitmap, and then by primality tests inside the few gaps
// that a thinned bitmap seems to have.
#include "primes/large_gaps.hpp"

#include "arithmetic/divisors.hpp"
#include "sievekit/primes.hpp"

namespace sievekit::detail {
namespace {

// Primes whose bytes are d apart differ by at most 30 d + 28.
void find_in_bitmap(const Segment& segment, u64 min_size, SegmentGaps& found) {
  const std::span<const u8> bits = segment.bits();
  const auto next_byte = [&](size_t from) {
    return static_cast<size_t>(std::find_if(bits.begin() + from, bits.end(), std::identity()) - bits.begin());
  };
  const size_t jump = std::min<u64>((min_size - 29) / 30, bits.size());
  size_t at = next_byte(0);
  if (at == bits.size()) return;
  found.first = segment.first_in(at);
  for (;;) {
    // Looks back from the end of the jump, eight bytes at a time where the bitmap has them.
    size_t back = std::min(at + jump, bits.size() - 1);
    for (u64 word = 0; back >= 8 && back > at; back -= 8) {
      std::memcpy(&word, &bits[back - 7], sizeof word);
      if (word == 0) continue;
      back -= std::countl_zero(word) / 8;
      break;
    }
    while (back > at && bits[back] == 0) --back;
    if (back > at) {
      at = back;
      continue;
    }
    const u64 prime = found.last = segment.last_in(at);
    at = next_byte(at + 1);
    if (at == bits.size()) return;
    if (const u64 size = segment.first_in(at) - prime; size >= min_size) found.gaps.push_back({prime, size});
  }
}

// The greatest number below n that is a small prime or has no small factor.
u64 candidate_below(u64 n) {
  constexpr auto kTried = std::span(kDivisors).subspan<2, 48>();  // a test costs as much as 200 of these
  for (n = (n - 2) | 1U;; n -= 2) {
    if (kMask30[n % 30] != 0 &&
        std::ranges::none_of(kTried, [n](const Divisor& d) { return d.divides(n) && n != d.prime; }))
      return n;
  }
}

// Replaces gaps that may hold primes by the true ones in them, in order. All advance together, one candidate at
// a time, so that the kernel can test several at once.
void test_gaps(const Kernels& kernels, u64 min_size, Appender<Gap>& gaps) {
  struct Search {
    u64 prime;
    u64 end;
    u64 candidate;  // there is no prime above it and below prime + min_size
  };
  const Charge charge(gaps.size() * (sizeof(Search) + sizeof(u64)));
  std::vector<Search> searches;
  searches.reserve(gaps.size());
  for (const auto [prime, size] : gaps.span())
    searches.push_back({prime, prime + size, candidate_below(prime + min_size)});
  gaps.clear();
  for (std::vector<u64> primes; !searches.empty();) {
    primes.resize(searches.size());
    std::ranges::transform(searches, primes.begin(), &Search::candidate);
    primes.resize(kernels.keep_primes(primes));
    size_t going_on = 0;
    auto passed = primes.begin();
    for (auto [prime, end, candidate] : searches) {
      if (passed == primes.end() || *passed != candidate) {
        searches[going_on++] = {prime, end, candidate_below(candidate)};
        continue;
      }
      ++passed;
      if (candidate == prime) {
        candidate = next_prime(prime + min_size - 1);
        gaps.push_back({prime, candidate - prime});
      }
      if (end - candidate >= min_size)
        searches[going_on++] = {candidate, end, candidate_below(candidate + min_size)};
    }
    searches.resize(going_on);
  }
  std::ranges::sort(gaps.span(), {}, &Gap::prime);
}

}  // namespace

void find_large_gaps(const Kernels& kernels, const Segment& segment, bool thinned, u64 min_size,
                     SegmentGaps& found) {
  found.first = found.last = 0;
  found.gaps.clear();
  find_in_bitmap(segment, min_size, found);
  const Range range = segment.range();
  if (!thinned && range.first > 5) return;

  // The primes nearest the two ends may be among those that the bitmap lacks.
  if (range.first > kLargestPrime || next_prime(saturating_sub(range.first, 1)) > range.last) return;
  const u64 first = next_prime(saturating_sub(range.first, 1));
  const u64 last = prev_prime(saturating_add(range.last, 1));
  const Range shown = found.first != 0 ? Range{found.first, found.last} : Range{last, last};
  if (shown.first - first >= min_size) found.gaps.push_back({first, shown.first - first});
  if (last - shown.last >= min_size) found.gaps.push_back({shown.last, last - shown.last});
  found.first = first;
  found.last = last;
  std::ranges::sort(found.gaps.span(), {}, &Gap::prime);  // the kernel keeps its candidates in order
  test_gaps(kernels, min_size, found.gaps);
}

}  // namespace sievekit::detail
