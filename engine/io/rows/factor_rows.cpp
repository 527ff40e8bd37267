#include "io/rows/factor_rows.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace sievekit::detail {
namespace {

// Enough for the number and the keys, and for each prime with its quotes, separators and exponent.
char* room_for_row(Bytes& bytes, size_t primes) { return bytes.room(96 + 48 * primes); }

// Writes the start of an object, up to the end of its array of factors.
template <class Word>
char* put_json_factors(char* out, Word n, std::span<const Word> primes) {
  out = put(put(put(out, R"({"n":")"), n), R"(","factors":[)");
  for (size_t i = 0; i < primes.size(); ++i) out = put(put(put(out, i == 0 ? "\"" : ",\""), primes[i]), "\"");
  return put(out, "]");
}

}  // namespace

template <class Word>
void append_factors(Bytes& bytes, Format format, Word n, std::span<const Word> primes) {
  char* out = room_for_row(bytes, primes.size());
  if (is_json(format)) {
    out = put(put_json_factors(out, n, primes), "}");
  } else {
    out = put(put(out, n), format == Format::csv ? "," : ":");
    for (size_t i = 0; i < primes.size(); ++i)
      out = put(put(out, format == Format::csv && i == 0 ? "" : " "), primes[i]);
  }
  bytes.keep(put(out, "\n"));
}

template void append_factors(Bytes&, Format, u64, std::span<const u64>);
template void append_factors(Bytes&, Format, u128, std::span<const u128>);

void append_prime_powers(Bytes& bytes, Format format, u128 n, std::span<const u128> primes) {
  std::vector<u128> distinct;
  std::ranges::unique_copy(primes, std::back_inserter(distinct));
  const auto exponent_of = [&](u128 prime) { return static_cast<u64>(std::ranges::count(primes, prime)); };

  char* out = room_for_row(bytes, distinct.size());
  if (is_json(format)) {
    out = put(put_json_factors<u128>(out, n, distinct), R"(,"exponents":[)");
    for (const u128 prime : distinct)
      out = put(put(out, prime == distinct.front() ? "" : ","), exponent_of(prime));
    out = put(out, "]}");
  } else {
    out = put(put(out, n), ":");
    for (const u128 prime : distinct) {
      out = put(put(out, " "), prime);
      if (exponent_of(prime) > 1) out = put(put(out, "^"), exponent_of(prime));
    }
  }
  bytes.keep(put(out, "\n"));
}

}  // namespace sievekit::detail
