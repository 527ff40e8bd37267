#include "io/rows/factor_rows.hpp"

#include "io/rows/cells.hpp"

namespace sievekit::detail::inline io_layer {
namespace {

// With exponents, JSON has the distinct primes and their exponents as two arrays.
RowFormat factor_row_format(const Output& output, FactorStyle style, u128 largest) {
  constexpr auto kList = RowColumn::Kind::list;
  const Form form = choose_form(output, {Format::csv, Format::tsv}, "factorisations");
  std::vector<RowColumn> columns{{"n", largest}, {"factors", largest, kList}};
  if (style == FactorStyle::exponents && is_json(form.format))
    columns.push_back({.name = "exponents", .kind = kList, .type = WordType::of<u8>()});
  return {form, columns};
}

// How often the prime at `at` stands there in a row.
template <class Word>
u64 repeats_from(std::span<const Word> primes, size_t at) {
  size_t end = at + 1;
  while (end < primes.size() && primes[end] == primes[at]) ++end;
  return end - at;
}

}  // namespace

FactorRows::FactorRows(const Output& output, FactorStyle style, u128 largest)
    : style_(style),
      format_(factor_row_format(output, style, largest)),
      before_first_prime_(format_.items(1).before_first),
      before_next_prime_(format_.items(1).before_next),
      after_prime_(format_.items(1).after) {}

u64 FactorRows::likely_digits(u128 n) const {
  constexpr u64 kLikelyFactors = 5;  // ln ln n + 1 is below this up to 2^64
  const u64 punctuation = before_next_prime_.size + after_prime_.size;
  return 2 * digits_in(n) + 1 + kLikelyFactors * punctuation;
}

template <class Word>
char* FactorRows::put_primes(char* out, std::span<const Word> primes) const {
  const bool has_powers = style_ == FactorStyle::exponents;
  const Mark before_next = before_next_prime_;  // copies, which the stores cannot change
  const Mark after = after_prime_;
  Mark before = before_first_prime_;
  for (size_t at = 0; at < primes.size();) {
    const u64 exponent = has_powers ? repeats_from(primes, at) : 1;
    out = before.put(out);
    out = put_cell(out, primes[at]);
    out = after.put(out);
    before = before_next;
    if (exponent > 1 && !is_json(format_.format())) out = put(put(out, "^"), exponent);
    at += exponent;
  }
  return out;
}

template <class Word>
char* FactorRows::put_exponents(char* out, std::span<const Word> primes) const {
  const RowFormat::ItemPunctuation around = format_.items(2);
  for (size_t at = 0; at < primes.size();) {
    const u64 exponent = repeats_from(primes, at);
    out = put(put(out, at == 0 ? around.before_first : around.before_next), exponent);
    at += exponent;
  }
  return out;
}

template <class Word>
void FactorRows::append(Bytes& bytes, Word n, std::span<const Word> primes) const {
  constexpr size_t kMaxBytesWithoutPrimes = 96;  // the number and the keys
  constexpr size_t kMaxBytesPerPrime = 48;       // with its quotes, separators and exponent
  char* out = bytes.room(kMaxBytesWithoutPrimes + kMaxBytesPerPrime * primes.size());
  out = put_cell(put(out, format_.before(0)), n);
  out = put_primes(put(out, format_.before(1)), primes);
  if (format_.columns().size() > 2) out = put_exponents(put(out, format_.before(2)), primes);
  bytes.keep(put(out, format_.after()));
}

template void FactorRows::append(Bytes&, u64, std::span<const u64>) const;
template void FactorRows::append(Bytes&, u128, std::span<const u128>) const;

}  // namespace sievekit::detail::inline io_layer
