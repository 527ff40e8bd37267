// The .primes format, as docs/primes-format.md specifies it: a header, an index, and blocks that
// each hold the primes of a fixed width of numbers.
#pragma once

#include <optional>

#include "base/frame.hpp"
#include "io/words.hpp"
#include "sieve/segment.hpp"

namespace sievekit::detail::inline prime_files_layer::blocks {

inline constexpr std::string_view kMagic = "\x89PRIMES\n";
inline constexpr u64 kVersion = 1;
inline constexpr u64 kWideVersion = 2;  // only for a range that passes 2^64
inline constexpr u64 kHeaderBytes = 64;
inline constexpr u64 kEntryBytes = 32;

// 32 KiB of bitmap: small enough to read for one query, large enough to make the index a thousandth of the
// file.
inline constexpr u64 kBitmapBytes = 32 * kKiB;
inline constexpr u64 kWidth = 30 * kBitmapBytes;
static_assert(Segment::kGridBytes % kBitmapBytes == 0, "so that one worker encodes a whole block");

// From here on primes average more than 30 apart, so a byte a prime is smaller than a byte for 30 numbers.
inline constexpr u64 kGapsFrom = 10'000'000'000'000;

// A block of gaps could at worst hold every number of the wheel.
inline constexpr u64 kMaxPayloadBytes = 8 * kBitmapBytes + kWidth / 510 + 2;

struct Header {
  WideRange range;
  u64 primes;
  u64 file_bytes;
};

struct Entry {
  u64 end = 0;     // of the payload, from the start of the first one
  u64 primes = 0;  // in this block and all before it
  u64 checksum = 0;
};

inline Partition grid(Range range) { return {range, kWidth, 30}; }
inline u64 payloads_at(Range range) { return kHeaderBytes + kEntryBytes * grid(range).count(); }

u64 likely_max_bytes(Frame frame, Range range);

std::string encode_header(const Header& header);

// Throws ErrorKind::bad_data, naming the file, unless the header is whole and of a known version.
Header decode_header(std::string_view bytes, const std::string& name);

std::string encode_entry(const Entry& entry, WideRange file_range, u64 block);
std::optional<Entry> decode_entry(std::string_view bytes, WideRange file_range, u64 block);

void encode_payload(const Kernels& kernels, Frame frame, const Segment& block, Bytes& bytes);

// `bitmap` has kBitmapBytes. Nothing if the payload is not one that encode_payload could have made.
std::optional<Segment> decode_payload(std::string_view payload, Frame frame, Range block, u8* bitmap);

}  // namespace sievekit::detail::inline prime_files_layer::blocks
