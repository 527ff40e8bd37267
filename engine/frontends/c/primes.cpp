#include "c/bridge.hpp"
#include "sievekit/patterns.hpp"

using namespace sievekit;
using namespace sievekit::c;

sievekit_status sievekit_count_primes(u64 start, u64 stop, u64* count, const sievekit_options* options) {
  return answer(count, "count", [&] { return count_primes(start, stop, options_of(options)); });
}

sievekit_status sievekit_prime_pi(u64 x, u64* count, const sievekit_options* options) {
  return answer(count, "count", [&] { return prime_pi(x, options_of(options)); });
}

sievekit_status sievekit_count_tuplets(size_t members, u64 start, u64 stop, u64* count,
                                       const sievekit_options* options) {
  return answer(count, "count",
                [&] { return count_matches(Pattern::tuplet(members), start, stop, options_of(options)); });
}

sievekit_status sievekit_sum_primes(u64 start, u64 stop, sievekit_int128* sum,
                                    const sievekit_options* options) {
  return answer(sum, "sum",
                [&] { return split(static_cast<int128>(sum_primes(start, stop, options_of(options)))); });
}

u64 sievekit_prime_count_bound(u64 start, u64 stop) { return prime_count_bound(start, stop); }

sievekit_status sievekit_fill_primes(u64 start, u64 stop, u64* out, size_t capacity, size_t* count,
                                     const sievekit_options* options) {
  return answer(count, "count",
                [&] { return fill_primes(start, stop, span_of(out, capacity, "out"), options_of(options)); });
}

sievekit_status sievekit_fill_primes32(u64 start, u64 stop, u32* out, size_t capacity, size_t* count,
                                       const sievekit_options* options) {
  return answer(count, "count",
                [&] { return fill_primes(start, stop, span_of(out, capacity, "out"), options_of(options)); });
}

sievekit_status sievekit_first_primes(size_t n, u64 start, u64* out, const sievekit_options* options) {
  return guarded([&] {
    const std::span<u64> room = span_of(out, n, "out");
    const Options given = options_of(options);
    if (n != 0) fill_primes(start, nth_prime_after(n, start == 0 ? 0 : start - 1, given), room, given);
  });
}

sievekit_status sievekit_for_each_prime_block(u64 start, u64 stop, sievekit_block_visitor visit, void* context,
                                              const sievekit_options* options) {
  return guarded(
      [&] { for_each_prime_block(start, stop, block_visitor(visit, context), options_of(options)); });
}

sievekit_status sievekit_for_each_prime_block_unordered(u64 start, u64 stop, sievekit_worker_visitor visit,
                                                        void* context, const sievekit_options* options) {
  return guarded([&] {
    const auto call = calling(visit, context);
    const auto pass_on = [&](std::span<const u64> block, unsigned worker) {
      call(block.data(), block.size(), worker);
    };
    for_each_prime_block_unordered(start, stop, pass_on, options_of(options));
  });
}

sievekit_status sievekit_worker_count(unsigned* count, const sievekit_options* options) {
  return answer(count, "count", [&] { return worker_count(options_of(options)); });
}

sievekit_status sievekit_nth_prime(u64 n, u64* prime, const sievekit_options* options) {
  return answer(prime, "prime", [&] { return nth_prime(n, options_of(options)); });
}

sievekit_status sievekit_nth_prime_after(u64 n, u64 x, u64* prime, const sievekit_options* options) {
  return answer(prime, "prime", [&] { return nth_prime_after(n, x, options_of(options)); });
}

sievekit_status sievekit_nth_prime_before(u64 n, u64 x, u64* prime, const sievekit_options* options) {
  return answer(prime, "prime", [&] { return nth_prime_before(n, x, options_of(options)); });
}

sievekit_status sievekit_next_prime(u64 x, u64* prime) {
  return answer(prime, "prime", [&] { return next_prime(x); });
}

sievekit_status sievekit_prev_prime(u64 x, u64* prime) {
  return answer(prime, "prime", [&] { return prev_prime(x); });
}

int sievekit_is_prime(u64 n) { return is_prime(n) ? 1 : 0; }

sievekit_status sievekit_is_prime_each(const u64* numbers, size_t count, uint8_t* out,
                                       const sievekit_options* options) {
  return guarded([&] {
    static_assert(sizeof(bool) == sizeof(uint8_t));
    is_prime(span_of(numbers, count, "numbers"), span_of(reinterpret_cast<bool*>(out), count, "out"),
             options_of(options));
  });
}

sievekit_status sievekit_prime_pi_each(const u64* numbers, size_t count, u64* out,
                                       const sievekit_options* options) {
  return guarded(
      [&] { prime_pi(span_of(numbers, count, "numbers"), span_of(out, count, "out"), options_of(options)); });
}

sievekit_status sievekit_nth_prime_each(const u64* numbers, size_t count, u64* out,
                                        const sievekit_options* options) {
  return guarded(
      [&] { nth_prime(span_of(numbers, count, "numbers"), span_of(out, count, "out"), options_of(options)); });
}

sievekit_status sievekit_next_prime_each(const u64* numbers, size_t count, u64* out,
                                         const sievekit_options* options) {
  return guarded(
      [&] { next_prime(span_of(numbers, count, "numbers"), span_of(out, count, "out"), options_of(options)); });
}

sievekit_status sievekit_prev_prime_each(const u64* numbers, size_t count, u64* out,
                                         const sievekit_options* options) {
  return guarded(
      [&] { prev_prime(span_of(numbers, count, "numbers"), span_of(out, count, "out"), options_of(options)); });
}
