#include "base/number.hpp"
#include "base/text.hpp"
#include "c/bridge.hpp"
#include "sievekit/wide.hpp"

using namespace sievekit;
using namespace sievekit::c;

char* sievekit_uint128_text(sievekit_uint128 value, char* text) {
  return sievekit_wide_sum_text({value, 0}, text);
}

char* sievekit_wide_sum_text(sievekit_wide_sum value, char* text) {
  const WideSum sum(join(value.low), static_cast<std::int64_t>(value.high));
  if (text != nullptr) *detail::put(text, to_string(sum)) = '\0';
  return text;
}

sievekit_status sievekit_uint128_parse(const char* text, sievekit_uint128* value) {
  return answer(value, "value", [&] { return split_wide(detail::parse_wide_number(text_of(text, "text"))); });
}

int sievekit_wide_is_prime(sievekit_uint128 n) { return wide::is_prime(join(n)) ? 1 : 0; }

sievekit_status sievekit_wide_next_prime(sievekit_uint128 x, sievekit_uint128* prime) {
  return answer(prime, "prime", [&] { return split_wide(wide::next_prime(join(x))); });
}

sievekit_status sievekit_wide_prev_prime(sievekit_uint128 x, sievekit_uint128* prime) {
  return answer(prime, "prime", [&] { return split_wide(wide::prev_prime(join(x))); });
}

sievekit_status sievekit_wide_nth_prime_after(u64 n, sievekit_uint128 x, sievekit_uint128* prime,
                                              const sievekit_options* options) {
  return answer(prime, "prime",
                [&] { return split_wide(wide::nth_prime_after(n, join(x), options_of(options))); });
}

sievekit_status sievekit_wide_nth_prime_before(u64 n, sievekit_uint128 x, sievekit_uint128* prime,
                                               const sievekit_options* options) {
  return answer(prime, "prime",
                [&] { return split_wide(wide::nth_prime_before(n, join(x), options_of(options))); });
}

sievekit_status sievekit_wide_factor(sievekit_uint128 n, sievekit_uint128* out, size_t capacity,
                                     size_t* count) {
  return answer(count, "count", [&] {
    const std::span<sievekit_uint128> room = span_of(out, capacity, "out");
    const std::vector<uint128> primes = wide::factor(join(n));
    if (primes.size() > room.size()) detail::fail(ErrorKind::overflow, "the results do not fit the buffer");
    for (size_t i = 0; i < primes.size(); ++i) room[i] = split_wide(primes[i]);
    return primes.size();
  });
}
