#include "sievekit/iterator.hpp"

#include "c/bridge.hpp"
#include "sievekit/wide.hpp"

using namespace sievekit;
using namespace sievekit::c;

struct sievekit_iterator {
  PrimeIterator cursor;
};

sievekit_status sievekit_iterator_new(u64 x, sievekit_iterator** iterator, const sievekit_options* options) {
  return answer(iterator, "iterator",
                [&] { return new sievekit_iterator{PrimeIterator(x, options_of(options))}; });
}

void sievekit_iterator_free(sievekit_iterator* iterator) { delete iterator; }

sievekit_status sievekit_iterator_next(sievekit_iterator* iterator, u64* prime) {
  return answer(prime, "prime", [&] { return required(iterator, "iterator").cursor.next(); });
}

sievekit_status sievekit_iterator_prev(sievekit_iterator* iterator, u64* prime) {
  return answer(prime, "prime", [&] { return required(iterator, "iterator").cursor.prev(); });
}

sievekit_status sievekit_iterator_fill(sievekit_iterator* iterator, u64* out, size_t count) {
  return guarded([&] { required(iterator, "iterator").cursor.fill(span_of(out, count, "out")); });
}

sievekit_status sievekit_iterator_jump_to(sievekit_iterator* iterator, u64 x, u64 stop_hint) {
  return guarded([&] { required(iterator, "iterator").cursor.jump_to(x, stop_hint); });
}

struct sievekit_wide_iterator {
  wide::PrimeIterator cursor;
};

sievekit_status sievekit_wide_iterator_new(sievekit_uint128 x, sievekit_wide_iterator** iterator,
                                           const sievekit_options* options) {
  return answer(iterator, "iterator",
                [&] { return new sievekit_wide_iterator{wide::PrimeIterator(join(x), options_of(options))}; });
}

void sievekit_wide_iterator_free(sievekit_wide_iterator* iterator) { delete iterator; }

sievekit_status sievekit_wide_iterator_next(sievekit_wide_iterator* iterator, sievekit_uint128* prime) {
  return answer(prime, "prime", [&] { return split_wide(required(iterator, "iterator").cursor.next()); });
}

sievekit_status sievekit_wide_iterator_prev(sievekit_wide_iterator* iterator, sievekit_uint128* prime) {
  return answer(prime, "prime", [&] { return split_wide(required(iterator, "iterator").cursor.prev()); });
}

sievekit_status sievekit_wide_iterator_jump_to(sievekit_wide_iterator* iterator, sievekit_uint128 x) {
  return guarded([&] { required(iterator, "iterator").cursor.jump_to(join(x)); });
}
