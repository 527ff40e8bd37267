#include "machine_bench/stress/kept_primes.hpp"

#include <algorithm>

#include "base/formatted.hpp"
#include "sievekit/iterator.hpp"

namespace sievekit::cli {

using namespace detail;

KeptPrimes::KeptPrimes(u64 chunks, const Options& options, u64 seed)
    : options_(options),
      random_(seed),
      memory_(chunks * kChunkWords),
      sieved_(kChunkWords),
      contents_(chunks) {}

std::optional<std::string> KeptPrimes::sweep(FunctionRef<void(bool)> on_chunk) {
  constexpr u64 kMaxStart = 10'000'000'000;  // so low that the memory, and not the sieve, sets the pace
  for (size_t chunk = 0; chunk < contents_.size(); ++chunk) {
    const std::span words(&memory_[chunk * kChunkWords], kChunkWords);
    const std::optional<Contents> kept = contents_[chunk];
    if (std::optional<std::string> fault = kept ? check(*kept, words) : std::nullopt) return fault;
    const Contents next{random_() % kMaxStart, kept ? ~kept->mask : random_()};
    sieve(next, words);
    contents_[chunk] = next;
    on_chunk(kept.has_value());
  }
  return std::nullopt;
}

void KeptPrimes::sieve(const Contents& contents, std::span<u64> words) const {
  PrimeIterator(contents.start, options_).fill(words);
  for (u64& word : words) word ^= contents.mask;
}

std::optional<std::string> KeptPrimes::check(const Contents& contents, std::span<const u64> words) const {
  constexpr u64 kPageBytes = 4096;
  const std::span sieved(sieved_.data(), kChunkWords);
  sieve(contents, sieved);
  if (std::ranges::equal(words, sieved)) return std::nullopt;

  // A third sieve tells a fault of this core from one of the memory. A word that is misread once ends here too.
  const auto [kept, second] = std::ranges::mismatch(words, sieved);
  if (kept == words.end()) return "a word of memory was wrong once, and right when it was read again";
  const u64 expected = *second;
  sieve(contents, sieved);
  if (*second != expected) return formatted("two sieves of the primes from {} differ", contents.start);
  const auto address = reinterpret_cast<uintptr_t>(&*kept);
  return formatted("the page of memory at {:#x} has wrong bits {:#x} in the word at its byte {}",
                   address - address % kPageBytes, *kept ^ expected, address % kPageBytes);
}

}  // namespace sievekit::cli
