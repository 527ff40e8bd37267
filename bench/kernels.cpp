// Each kernel alone, on each instruction set. An item is a multiple, a prime or a byte, as the name says.
#include <numeric>
#include <random>

#include "machine/tuning.hpp"
#include "sieve/segment.hpp"
#include "sievekit/primes.hpp"
#include "suites.hpp"

namespace sievekit::bench {
namespace {

template <class T>
std::shared_ptr<T[]> zeros(size_t count) {  // NOLINT(*-avoid-c-arrays)
  const auto buffer = std::make_shared<Buffer<T>>(count);
  std::fill_n(buffer->data(), count, T{});
  return {buffer, buffer->data()};
}

// A plane as the smaller primes leave it, with a quarter of its bits clear. Kernels that look before they write
// would have nothing to write in a plane that is used again, so each run begins with a copy of this.
std::span<const u32> partly_sieved(u32 bits) {
  static const std::vector<u32> words = [] {
    std::vector<u32> made(Tuning::detected().l3_block_rows() / 32);
    std::mt19937 random;  // NOLINT(*-msc32-c,*-msc51-cpp)
    for (u32& word : made) word = static_cast<u32>(random());
    for (u32& word : made) word |= static_cast<u32>(random());
    return made;
  }();
  return std::span(words).first(bits / 32);
}

void add_tiers(const Kernels& set, const std::string& prefix) {
  const Tuning& tuning = Tuning::detected();
  const auto plane = zeros<u32>(tuning.l3_block_rows() / 32);
  const auto add_tier = [&](const char* name, u32 least, u32 most, u32 bits) {
    const auto primes = sievekit::primes<u32>(least + 1, most);
    const auto next = zeros<u32>(primes.size());
    double multiples = 0;
    for (size_t i = 0; i < primes.size(); ++i) {
      next.get()[i] = static_cast<u32>(power_of_ten(18) % primes[i]);
      multiples += real(bits) / primes[i];
    }
    add(prefix + "cross_off/" + name + "/multiples", saturating_cast(multiples), [=, &set] {
      std::ranges::copy(partly_sieved(bits), plane.get());
      set.cross_off(plane.get(), bits, primes, next.get(), {primes.data(), next.get()});
      return plane[0];
    });
  };
  add_tier("columns", tuning.presieve_limit, tuning.tile_rows() / 64, tuning.tile_rows());
  add_tier("L1", tuning.tile_rows() / 64, tuning.tile_limit, tuning.tile_rows());
  add_tier("L2", tuning.tile_limit, tuning.block_limit, tuning.block_rows());
  add_tier("L3", tuning.block_limit, tuning.l3_limit, tuning.l3_block_rows());

  std::vector<PresieveBuffer> buffers;
  for (const u32 period : primes<u32>(70, 200))
    buffers.push_back({static_cast<u32>(buffers.size()) * 720, period, kPlaneStep % period, 0});
  add(prefix + "presieve/bytes", tuning.tile_bytes * buffers.size(),
      [=, &set, table = zeros<u8>(32 * kKiB)]() mutable {
        set.presieve({plane.get(), tuning.tile_bytes / 4}, table.get(), buffers);
        return plane[0];
      });

  const auto primes = sievekit::primes<u32>(200, 100'000);
  const auto words = zeros<u32>(2 * primes.size());
  add(prefix + "first_multiples/primes", primes.size(), [=, &set] {
    set.first_multiples({primes, words.get()}, words.get(), 2309, power_of_ten(15),
                        words.get() + primes.size());
    return words[0];
  });
  add(prefix + "shift_residue/primes", primes.size(), [=, &set] {
    set.shift_residue({primes, words.get()}, words.get(), 2309, words.get() + primes.size());
    return words[0];
  });
}

void add_bucket_tier(const Kernels& set, const std::string& prefix) {
  constexpr u32 kShift = 21;
  constexpr u32 kKeys = 2048;
  std::vector<u32> rank;
  std::vector<u32> half;
  for (u32 m = 0; m < 3000; ++m) {
    rank.push_back(static_cast<u32>(half.size()));
    if (std::gcd(m, kMultiplierWheel) == 1) half.push_back(m / 2);
  }
  const auto large = primes(100'000'000, 100'100'000);
  const auto multiples = zeros<u32>(16 * large.size());
  const auto list_multiples = [=, &set] {
    return set.list_multiples(
        {round_down(power_of_ten(18), 210), u64{210} * 24'000'000, 210, kShift, rank.data(), half.data()},
        large, multiples.get());
  };
  const size_t count = list_multiples();
  add(prefix + "list_multiples/multiples", count, list_multiples);

  constexpr u32 kCapacity = 20 * kWriteBufferEntries;
  const auto store =
      zeros<u32>(size_t{kKeys} * (kWriteBufferSize + kCapacity));  // large enough to be aligned to a page
  std::vector<u32*> cursors;
  std::vector<u32*> buckets;
  for (size_t key = 0; key < kKeys; ++key) {
    cursors.push_back(store.get() + key * kWriteBufferSize);
    buckets.push_back(store.get() + size_t{kKeys} * kWriteBufferSize + key * kCapacity);
  }
  add(prefix + "fill_buckets/multiples", count, [=, &set]() mutable {
    std::array<u32, kKeys> counts{};
    set.fill_buckets({multiples.get(), count}, {cursors.data(), counts.data(), buckets.data(), kCapacity,
                                                kShift, [](const void*, const u32*) {}, nullptr});
    return store[0];
  });
  add(prefix + "empty_bucket/multiples", count, [=, &set] {
    std::ranges::copy(partly_sieved(1U << kShift), store.get());
    set.empty_bucket(store.get(), {multiples.get(), count}, (1U << kShift) - 1, {});
    return store[0];
  });
}

void add_output(const Kernels& set, const std::string& prefix) {
  const Range range = Range::starting(9'000'000'000, 30 * kExtractBytes);
  const auto numbers = primes(range.first, range.last);
  const auto bitmap = zeros<u8>(kSegmentBytes);
  for (const u64 prime : numbers) Segment(range, bitmap.get()).add(prime);
  const auto out = zeros<u64>(kSegmentBytes);
  add(prefix + "count_ones/bytes", 32 * kKiB, [=, &set] { return set.count_ones({bitmap.get(), 32 * kKiB}); });
  add(prefix + "interleave/bytes", kSegmentBytes, [=, &set, planes = zeros<u32>(kSegmentBytes)] {
    set.interleave(planes.get(), 8, kSegmentBytes / 32 + 16, kSegmentBytes, reinterpret_cast<u8*>(out.get()));
    return out[0];
  });
  add(prefix + "extract/primes", numbers.size(), [=, &set] {
    return set.extract({bitmap.get(), kExtractBytes}, range.first, out.get());
  });
  add(prefix + "format_lines/primes", numbers.size(),
      [=, &set] { return static_cast<u64>(*set.format_lines(numbers, reinterpret_cast<char*>(out.get()))); });
  add(prefix + "keep_primes/primes", 1000, [&set, high = primes(kMax64 - 60'000, kMax64)]() mutable {
    return set.keep_primes({high.data(), 1000});
  });
}

// What the core can do at best, to set the tiers against.
void add_limits() {
  constexpr u64 kWords = 4096;
  const auto words = zeros<u32>(kWords);
  add("kernel/limit/cycles", kWords, [] {
    u64 sum = 1;
#pragma GCC unroll 16
    for (u64 i = 0; i < kWords; ++i) {
      sum += sum;
      asm volatile("" : "+r"(sum));
    }
    return sum;
  });
  const auto add_walk = [&](const char* name, auto touch) {
    add(name, kWords, [=, cells = static_cast<volatile u32*>(words.get())] {
      for (u64 first = 0; first < 16; ++first) {  // a cache line apart, as crossings are
#pragma GCC unroll 16
        for (u64 line = 0; line < kWords / 16; ++line)
          touch(cells + first + 16 * line, static_cast<u32>(first));
      }
      return words[0];
    });
  };
  add_walk("kernel/limit/stores", [](volatile u32* word, u32 mask) { *word = mask; });
  add_walk("kernel/limit/updates", [](volatile u32* word, u32 mask) { *word = *word | mask; });
}

}  // namespace

void add_kernels() {
  add_limits();
  for (const Kernels* set : supported_kernels()) {
    for (const auto add_group : {add_tiers, add_bucket_tier, add_output})
      add_group(*set, std::string("kernel/") + set->name + "/");
  }
}

}  // namespace sievekit::bench
