// Large gaps are sought twice: as runs of zeros in the bitmap, and then by primality tests inside the few gaps
// that a thinned bitmap seems to have. From a prime p, any prime up to p + G - 1 shows that no gap of G begins
// before it. So the tests jump that far, and go backwards.
#include "primes/large_gaps.hpp"

#include "arithmetic/divisors.hpp"
#include "arithmetic/primality.hpp"
#include "base/array.hpp"
#include "base/word_at.hpp"

namespace sievekit::detail::inline primes_layer {
namespace {

// The eight bytes from `at` on, with zeros for those past the end.
u64 padded_word_at(std::span<const u8> bits, size_t at) {
  if (at + sizeof(u64) <= bits.size()) [[likely]]
    return word_at(&bits[at]);
  u64 word = 0;
  std::memcpy(&word, &bits[at], bits.size() - at);
  return word;
}

// Primes whose bytes are d apart differ by at most 30 d + 28, so a large gap has a run of zero bytes. The
// probes are close enough that one lies wholly in any such run, and none has to wait for the one before.
void find_in_bitmap(const Segment& segment, u64 min_size, SegmentGaps& found) {
  const std::span<const u8> bits = segment.bits();
  const auto next_byte = [&](size_t from) {
    return static_cast<size_t>(std::find_if(bits.begin() + from, bits.end(), std::identity()) - bits.begin());
  };
  const auto previous_byte = [&](size_t from) {
    while (bits[from] == 0) --from;
    return from;
  };
  const size_t first = next_byte(0);
  if (first == bits.size()) return;
  const size_t last = previous_byte(bits.size() - 1);
  found.first = segment.first_in(first);
  found.last = segment.last_in(last);

  const size_t zero_bytes = std::min<u64>((min_size - 29) / 30, bits.size());
  const size_t probe_bytes = std::min<size_t>(ceil_div(zero_bytes, 2), sizeof(u64));
  const u64 probe_mask = kMax64 >> (64 - 8 * probe_bytes);
  const size_t stride = zero_bytes - probe_bytes + 1;
  for (size_t probe = first; probe < last; probe += stride) {
    if ((padded_word_at(bits, probe) & probe_mask) != 0) continue;
    const u64 prime = segment.last_in(previous_byte(probe));
    probe = next_byte(probe + probe_bytes);
    if (const u64 size = segment.first_in(probe) - prime; size >= min_size) found.gaps.push_back({prime, size});
  }
}

// The greatest number below n that is a small prime or has no small factor.
template <class Word>
Word candidate_below(Word n) {
  constexpr auto kTried =
      std::span<const Divisor, 48>(&kDivisors[2], 48);  // a test costs as much as 200 of these
  for (n = (n - 2) | 1U;; n -= 2) {
    if (!kDivisors[0].divides(n) && !kDivisors[1].divides(n) &&
        std::ranges::none_of(kTried, [n](const Divisor& d) { return d.divides(n) && n != d.prime; }))
      return n;
  }
}

// Replaces gaps that may hold primes by the true ones in them, in order. All advance together, one candidate at
// a time, so that the kernel can test several at once.
template <class Word>
void test_gaps(const Kernels& kernels, Frame frame, u64 min_size, Appender<Gap>& gaps) {
  struct Search {
    Word prime;
    Word end;
    Word candidate;  // there is no prime above it and below prime + min_size
  };
  Array<Search> searches;
  searches.reserve(gaps.size());
  for (const auto [offset, size] : gaps.span()) {
    const auto prime = static_cast<Word>(frame.number(offset));
    searches.push_back({prime, prime + size, candidate_below(prime + min_size)});
  }
  gaps.clear();
  for (Array<Word> primes; !searches.empty();) {
    primes.resize(searches.size());
    std::ranges::transform(searches, primes.begin(), &Search::candidate);
    primes.resize(keep_primes(kernels, std::span(primes)));
    size_t going_on = 0;
    auto passed = primes.begin();
    for (auto [prime, end, candidate] : searches) {
      if (passed == primes.end() || *passed != candidate) {
        searches[going_on++] = {prime, end, candidate_below(candidate)};
        continue;
      }
      ++passed;
      if (candidate == prime) {
        candidate = static_cast<Word>(first_prime_in({prime + min_size, end}).value_or(end));
        gaps.push_back({frame.offset(prime), static_cast<u64>(candidate - prime)});
      }
      if (end - candidate >= min_size)
        searches[going_on++] = {candidate, end, candidate_below(candidate + min_size)};
    }
    searches.resize(going_on);
  }
  std::ranges::sort(gaps.span(), {}, &Gap::prime);
}

}  // namespace

void find_large_gaps(const Kernels& kernels, Frame frame, const Segment& segment, bool thinned, u64 min_size,
                     SegmentGaps& found) {
  found.first = found.last = 0;
  found.gaps.clear();
  find_in_bitmap(segment, min_size, found);
  const Range range = segment.range();
  if (!thinned && range.first > 5) return;

  // The primes nearest the two ends may be among those that the bitmap lacks.
  const std::optional<u128> first_prime = first_prime_in(frame.numbers(range));
  if (!first_prime) return;
  const u64 first = frame.offset(*first_prime);
  const u64 last = frame.offset(last_prime_in(frame.numbers(range)).value_or(*first_prime));
  const Range shown = found.first != 0 ? Range{found.first, found.last} : Range{last, last};
  if (shown.first - first >= min_size) found.gaps.push_back({first, shown.first - first});
  if (last - shown.last >= min_size) found.gaps.push_back({shown.last, last - shown.last});
  found.first = first;
  found.last = last;
  std::ranges::sort(found.gaps.span(), {}, &Gap::prime);  // the kernel keeps its candidates in order
  (frame.is_wide() ? test_gaps<u128> : test_gaps<u64>)(kernels, frame, min_size, found.gaps);
}

}  // namespace sievekit::detail::inline primes_layer
