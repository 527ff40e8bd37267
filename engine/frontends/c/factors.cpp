#include "sievekit/factors.hpp"

#include "c/bridge.hpp"

using namespace sievekit;
using namespace sievekit::c;

struct sievekit_factor_table {
  LeastFactorTable factors;
};

sievekit_status sievekit_factor(u64 n, u64* out, size_t capacity, size_t* count) {
  return answer(count, "count", [&] {
    std::span<u64> room = span_of(out, capacity, "out");
    append(factor(n), room);
    return capacity - room.size();
  });
}

sievekit_status sievekit_factor_each(const u64* numbers, size_t count, u64* offsets, u64* out, size_t capacity,
                                     const sievekit_options* options) {
  return guarded([&] {
    std::span<u64> offsets_room = span_of(offsets, count + 1, "offsets");
    std::span<u64> room = span_of(out, capacity, "out");
    const Factorisations found = factor_each(span_of(numbers, count, "numbers"), options_of(options));
    append(found.offsets, offsets_room);
    append(found.primes, room);
  });
}

sievekit_status sievekit_for_each_factor_block(u64 start, u64 stop, sievekit_factor_visitor visit,
                                               void* context, const sievekit_options* options) {
  return guarded([&] {
    const auto call = calling(visit, context);
    const auto pass_on = [&](const FactorBlock& block) {
      call(block.first, block.ends.data(), block.size(), block.primes.data());
    };
    for_each_factor_block(start, stop, pass_on, options_of(options));
  });
}

sievekit_status sievekit_factor_table_new(u64 limit, sievekit_factor_table** table,
                                          const sievekit_options* options) {
  return answer(table, "table",
                [&] { return new sievekit_factor_table{LeastFactorTable(limit, options_of(options))}; });
}

void sievekit_factor_table_free(sievekit_factor_table* table) { delete table; }

sievekit_status sievekit_factor_table_least(const sievekit_factor_table* table, u64 n, u64* prime) {
  return answer(prime, "prime", [&] { return required(table, "table").factors.least_factor(n); });
}

sievekit_status sievekit_factor_table_factor(const sievekit_factor_table* table, u64 n, u64* out,
                                             size_t capacity, size_t* count) {
  return answer(count, "count", [&] {
    std::span<u64> room = span_of(out, capacity, "out");
    append(required(table, "table").factors.factor(n), room);
    return capacity - room.size();
  });
}

sievekit_status sievekit_fill_multiplicative(sievekit_prime_power at, void* context, u64 start, u64* out,
                                             size_t count, const sievekit_options* options) {
  return guarded([&] {
    if (at == nullptr) reject_null("at");
    const auto value = [&](u64 prime, unsigned exponent) { return at(prime, exponent, context); };
    fill_multiplicative(value, start, span_of(out, count, "out"), options_of(options));
  });
}

sievekit_status sievekit_fill_additive(sievekit_prime_power at, void* context, u64 start, u64* out,
                                       size_t count, const sievekit_options* options) {
  return guarded([&] {
    if (at == nullptr) reject_null("at");
    const auto value = [&](u64 prime, unsigned exponent) { return at(prime, exponent, context); };
    fill_additive(value, start, span_of(out, count, "out"), options_of(options));
  });
}
