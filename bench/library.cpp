// Calls of the library, from a hundred numbers to billions. Where libprimesieve is installed, each has a twin
// that makes the same call of it.
#include "base/formatted.hpp"
#include "sievekit/iterator.hpp"
#include "sievekit/primes.hpp"
#include "sievekit/sievekit.h"
#include "suites.hpp"

#ifdef SIEVEKIT_HAVE_PRIMESIEVE
#include <primesieve.hpp>
#endif

namespace sievekit::bench {
namespace {

struct Ours {
  static constexpr const char* kName = "sievekit";
  static u64 count(u64 start, u64 stop) { return count_primes(start, stop, {.algorithm = "sieve"}); }
  static u64 vector(u64 start, u64 stop) { return primes(start, stop).size(); }
  static void fill(u64 start, std::vector<u64>& out) { PrimeIterator(start).fill(out); }
  static u64 iterate(u64 start, u64 stop) {
    u64 sum = 0;
    for (const u64 prime : PrimeRange(start, stop, {.threads = 1})) sum += prime;
    return sum;
  }
};

#ifdef SIEVEKIT_HAVE_PRIMESIEVE
struct Rival {
  static constexpr const char* kName = "primesieve";
  static u64 count(u64 start, u64 stop) { return primesieve::count_primes(start, stop); }
  static u64 vector(u64 start, u64 stop) {
    std::vector<u64> found;
    primesieve::generate_primes(start, stop, &found);
    return found.size();
  }
  static void fill(u64 start, std::vector<u64>& out) {
    out.clear();
    primesieve::generate_n_primes(out.capacity(), start, &out);
  }
  static u64 iterate(u64 start, u64 stop) {
    primesieve::iterator cursor(start, stop);
    u64 sum = 0;
    for (u64 prime = cursor.next_prime(); prime <= stop; prime = cursor.next_prime()) sum += prime;
    return sum;
  }
};
#endif

// The same calls through the C interface, which should cost no more.
struct InC {
  static constexpr const char* kName = "sievekit in C";
  static u64 count(u64 start, u64 stop) {
    sievekit_options options{};
    options.algorithm = "sieve";
    u64 found = 0;
    sievekit_count_primes(start, stop, &found, &options);
    return found;
  }
  static u64 vector(u64 start, u64 stop) {
    const size_t capacity = sievekit_prime_count_bound(start, stop);
    const auto primes = std::make_unique_for_overwrite<u64[]>(capacity);  // NOLINT(*-avoid-c-arrays)
    size_t found = 0;
    sievekit_fill_primes(start, stop, primes.get(), capacity, &found, nullptr);
    return found;
  }
  static void fill(u64 start, std::vector<u64>& out) {
    sievekit_first_primes(out.size(), start, out.data(), nullptr);
  }
  static u64 iterate(u64 start, u64 stop) {
    sievekit_options options{};
    options.threads = 1;
    sievekit_iterator* cursor = nullptr;
    sievekit_iterator_new(start, &cursor, &options);
    sievekit_iterator_jump_to(cursor, start, stop);
    u64 sum = 0;
    for (u64 prime = 0; sievekit_iterator_next(cursor, &prime) == SIEVEKIT_OK && prime <= stop;) sum += prime;
    sievekit_iterator_free(cursor);
    return sum;
  }
};

template <class Library>
void add_calls() {
  const auto add_call = [](const std::string& call, u64 items, std::function<u64()> work) {
    add(formatted("library/{}/{}", call, Library::kName), items, std::move(work));
  };
  for (const int height : {0, 6, 8, 9, 12}) {
    for (const int size : {2, 4, 5}) {
      const u64 start = height == 0 ? 0 : power_of_ten(height);
      const u64 width = power_of_ten(size);
      const std::string from = height == 0 ? "0" : formatted("1e{}", height);
      add_call(formatted("count 1e{} from {}", size, from), width,
               [=] { return Library::count(start, start + width); });
      add_call(formatted("vector 1e{} from {}", size, from), width,
               [=] { return Library::vector(start, start + width); });
      add_call(formatted("fill 1e{} from {}", size - 1, from), width / 10,
               [=, out = std::vector<u64>(width / 10)]() mutable {
                 Library::fill(start, out);
                 return out.back();
               });
    }
  }
  add_call("iterate 1e9 from 1e12 in chunks of 1e6", power_of_ten(9), [] {  // as a loop of OpenMP would
    constexpr u64 kChunk = 1'000'000;
    u64 sum = 0;
    for (u64 start = power_of_ten(12); start < power_of_ten(12) + power_of_ten(9); start += kChunk)
      sum += Library::iterate(start, start + kChunk - 1);
    return sum;
  });
  add_call("iterate 1e10 from 0", power_of_ten(10), [] { return Library::iterate(0, power_of_ten(10)); });
  add_call("iterate 1e10 from 1e15", power_of_ten(10),
           [] { return Library::iterate(power_of_ten(15), power_of_ten(15) + power_of_ten(10)); });
  add_call("vector 2e9 from 0", 2 * power_of_ten(9), [] { return Library::vector(0, 2 * power_of_ten(9)); });
}

}  // namespace

void add_library() {
  add_calls<Ours>();
  add_calls<InC>();
#ifdef SIEVEKIT_HAVE_PRIMESIEVE
  add_calls<Rival>();
#endif
}

}  // namespace sievekit::bench
