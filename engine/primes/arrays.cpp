// Primes into an array. A segment's primes belong after all those before it, so each task takes its turn to add
// its count to the size, and then unpacks its bitmap in parallel.
#include "base/errors.hpp"
#include "base/estimates.hpp"
#include "parallel/turns.hpp"
#include "primes/sieve_run.hpp"
#include "sieve/eratosthenes/sieving_primes.hpp"

namespace sievekit {

using namespace detail;

namespace {

// `make_room(size)` is called in order with the size so far, and returns the array, which must not move.
template <class T>
u64 fill(Job& job, Range range, FunctionRef<T*(u64 size)> make_room) {
  if (are_small_primes_enough(job, range)) {
    const std::span<const u16> primes = small_primes(range);
    std::ranges::copy(primes, make_room(primes.size()));
    return primes.size();
  }
  u64 size = 0;
  Turns turns;
  SieveRun(job, {range}).for_each([&](const SieveTask& task) {
    Segment segment;
    u64 count = 0;
    T* out = nullptr;
    turns.take(
        task.number, [&] { count = (segment = task.segment()).count(job.kernels()); },
        [&] {
          out = make_room(size + count) + size;
          size += count;
        });
    segment.copy_to(job.kernels(), out);
  });
  return size;
}

template <class T>
void check_width(Range range) {
  const Range beyond = range.above(std::numeric_limits<T>::max());
  if (!beyond.empty() && beyond.first <= kLargestPrime && next_prime(beyond.first - 1) <= beyond.last) {
    fail(ErrorKind::overflow, "the primes up to {} do not fit {} bits", range.last,
         std::numeric_limits<T>::digits);
  }
}

template <class T>
size_t fill_span(Range range, std::span<T> out, const Options& options) {
  check_width<T>(range);
  Job job(options);
  return fill<T>(job, range, [&](u64 size) {
    if (size > out.size()) {
      fail(ErrorKind::overflow,
           "the range has more primes than the buffer's {}; prime_count_bound gives a size that is enough",
           out.size());
    }
    return out.data();
  });
}

}  // namespace

template <class T>
std::vector<T> primes(u64 start, u64 stop, const Options& options) {
  using Word = std::conditional_t<sizeof(T) <= 4, u32, u64>;  // what the kernels write
  const Range range{start, stop};
  if constexpr (sizeof(T) <= 8) check_width<T>(range);
  if (range.size() > kMiB)
    require_memory(saturating_mul(likely_max_primes(range), sizeof(T)), "the primes of this range");
  if constexpr (sizeof(T) != sizeof(Word)) {
    const std::vector<Word> words = primes<Word>(start, stop, options);
    return {words.begin(), words.end()};
  } else {
    Job job(options);
    std::vector<T> found;
    if (!are_small_primes_enough(job, range))
      reserve_pages(found, prime_count_bound(start, stop));  // the pages beyond the result are never touched
    fill<Word>(job, range, [&](u64 size) {
      found.resize(size);
      return reinterpret_cast<Word*>(found.data());
    });
    return found;
  }
}

template std::vector<char> primes(u64, u64, const Options&);
template std::vector<signed char> primes(u64, u64, const Options&);
template std::vector<unsigned char> primes(u64, u64, const Options&);
template std::vector<short> primes(u64, u64, const Options&);
template std::vector<unsigned short> primes(u64, u64, const Options&);
template std::vector<int> primes(u64, u64, const Options&);
template std::vector<unsigned> primes(u64, u64, const Options&);
template std::vector<long> primes(u64, u64, const Options&);
template std::vector<unsigned long> primes(u64, u64, const Options&);
template std::vector<long long> primes(u64, u64, const Options&);
template std::vector<unsigned long long> primes(u64, u64, const Options&);
template std::vector<int128> primes(u64, u64, const Options&);
template std::vector<uint128> primes(u64, u64, const Options&);

std::vector<u64> first_primes(u64 n, u64 start, const Options& options) {
  if (n == 0) return {};
  require_memory(saturating_mul(n, sizeof(u64)), "so many primes");
  return primes(start, nth_prime_after(n, saturating_sub(start, 1), options), options);
}

size_t fill_primes(u64 start, u64 stop, std::span<u64> out, const Options& options) {
  return fill_span({start, stop}, out, options);
}

size_t fill_primes(u64 start, u64 stop, std::span<u32> out, const Options& options) {
  return fill_span({start, stop}, out, options);
}

u64 prime_count_bound(u64 start, u64 stop) noexcept { return max_primes({start, stop}); }

void for_each_prime_block(u64 start, u64 stop, const BlockVisitor& visit, const Options& options) {
  for_each_match_block({}, start, stop, visit, options);
}

}  // namespace sievekit
