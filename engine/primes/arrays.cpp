// Primes into an array. A segment's primes belong after all those before it, so each task takes its turn to add
// its count to the size, and then unpacks its bitmap in parallel.
#include "base/errors.hpp"
#include "base/estimates.hpp"
#include "parallel/turns.hpp"
#include "primes/kept_primes.hpp"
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
  if (are_primes_kept(job, range)) {
    std::array<u8, kMaxKeptBytes> bits;
    const Segment segment = copy_kept_primes(job, range, bits.data());
    const u64 count = segment.count(job.kernels());
    segment.copy_to(job.kernels(), make_room(count));
    return count;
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

// Returns false if the range has more primes than `capacity`.
template <class Word, class T>
bool fill_vector(Job& job, Range range, u64 capacity, std::vector<T>& found) {
  struct NoRoom {};
  reserve_pages(found, capacity);  // spare pages are never touched
  try {
    fill<Word>(job, range, [&](u64 size) {
      if (size > capacity) throw NoRoom();  // growing would move what other workers are writing
      found.resize(size);
      return reinterpret_cast<Word*>(found.data());
    });
  } catch (const NoRoom&) {
    return false;
  }
  return true;
}

}  // namespace

template <class T>
std::vector<T> primes(Whole start, Limit stop, const Options& options) {
  using Word = std::conditional_t<sizeof(T) <= 4, u32, u64>;  // what the kernels write
  constexpr bool kIsCopied = sizeof(T) != sizeof(Word);
  const Range range{start, stop};
  if constexpr (sizeof(T) <= 8) check_width<T>(range);
  Job job(options);
  if (are_small_primes_enough(job, range)) {
    const std::span<const u16> small = small_primes(range);
    return {small.begin(), small.end()};
  }
  // The proved bound can be over three times the count, so it is only the second try. For a narrow range it is
  // small, and quicker to work out.
  const bool is_narrow = range.size() <= kMiB;
  const u64 likely_count = is_narrow ? max_primes(range) : likely_max_primes(range);
  const u64 bytes_each = sizeof(T) + (kIsCopied ? sizeof(Word) : 0);
  require_memory(saturating_mul(likely_count, bytes_each), "the primes of this range");

  using Stored = std::conditional_t<kIsCopied, Word, T>;
  std::vector<Stored> found;
  if (!fill_vector<Word>(job, range, likely_count, found))
    fill_vector<Word>(job, range, max_primes(range), found);
  if constexpr (kIsCopied) {
    return {found.begin(), found.end()};
  } else {
    return found;
  }
}

template std::vector<char> primes(Whole, Limit, const Options&);
template std::vector<signed char> primes(Whole, Limit, const Options&);
template std::vector<unsigned char> primes(Whole, Limit, const Options&);
template std::vector<short> primes(Whole, Limit, const Options&);
template std::vector<unsigned short> primes(Whole, Limit, const Options&);
template std::vector<int> primes(Whole, Limit, const Options&);
template std::vector<unsigned> primes(Whole, Limit, const Options&);
template std::vector<long> primes(Whole, Limit, const Options&);
template std::vector<unsigned long> primes(Whole, Limit, const Options&);
template std::vector<long long> primes(Whole, Limit, const Options&);
template std::vector<unsigned long long> primes(Whole, Limit, const Options&);
template std::vector<int128> primes(Whole, Limit, const Options&);
template std::vector<uint128> primes(Whole, Limit, const Options&);

std::vector<u64> first_primes(Whole n, Whole start, const Options& options) {
  if (n == 0) return {};
  require_memory(saturating_mul(n, sizeof(u64)), "so many primes");
  return primes(start, nth_prime_after(n, saturating_sub(start, 1), options), options);
}

size_t fill_primes(Whole start, Limit stop, std::span<u64> out, const Options& options) {
  return fill_span({start, stop}, out, options);
}

size_t fill_primes(Whole start, Limit stop, std::span<u32> out, const Options& options) {
  return fill_span({start, stop}, out, options);
}

u64 prime_count_bound(Whole start, Limit stop) noexcept { return max_primes({start, stop}); }

void for_each_prime_block(Whole start, Limit stop, const BlockVisitor& visit, const Options& options) {
  for_each_match_block({}, start, stop, visit, options);
}

}  // namespace sievekit
