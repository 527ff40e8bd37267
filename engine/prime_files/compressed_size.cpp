// It compresses made-up rows: random numbers that are as large as the list's last, and a little further apart.
// Real ones could take as long to find as the whole list.
#include "prime_files/compressed_size.hpp"

#include <random>

#include "io/compression/codecs.hpp"
#include "primes/sieve_run.hpp"

namespace sievekit::detail::inline prime_files_layer {

u64 likely_compressed_bytes(const PrimeRows& encoder, const Pattern& pattern, Frame frame, Range range,
                            u64 file_bytes) {
  constexpr u64 kMaxSampleBytes = kMiB;  // a frame
  constexpr u64 kMarginInPercent = 8;
  const u64 row_bytes = encoder.row_bytes(largest_member(pattern, frame.number(range.last)));
  const u64 rows = ceil_div(std::min(file_bytes, kMaxSampleBytes), row_bytes);

  const Range upper_half = Range::ending(range.last, range.size() / 2 + 1);
  const u64 mean_gap =
      upper_half.size() / std::max<u64>(likely_matches(frame.numbers(upper_half), &pattern), 1);
  const u64 stride = saturating_mul(pattern.modulus(), pattern.modulus() % 2 == 0 ? 1 : 2);
  const u64 max_strides = saturating_mul(mean_gap / stride + 1, 3);

  std::mt19937_64 random;  // NOLINT(cert-msc32-c,cert-msc51-cpp): a resumed job must find the same figure
  std::vector<u64> members;
  u64 first = saturating_sub(range.last, saturating_mul(rows, saturating_mul(max_strides, stride))) | 1U;
  for (u64 row = 0; row < rows; ++row) {
    first += (1 + random() % max_strides) * stride;
    for (size_t i = 0; i < pattern.members(); ++i) {
      members.push_back(pattern.has_forms() ? static_cast<u64>(value_of(pattern.forms()[i], first))
                                            : first + pattern.shapes().front()[i]);
    }
  }
  Bytes sample;
  encoder.append(sample, members, likely_matches(frame.numbers(range), &pattern));
  const u64 packed = compress_frame(encoder.format().form().compression, view(sample)).size();
  return ceil_div(packed * kRowsInSizeUnit * (100 + kMarginInPercent), rows * 100);
}

}  // namespace sievekit::detail::inline prime_files_layer
