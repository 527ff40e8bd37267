#include "prime_files/blocks/block_format.hpp"

#include "base/errors.hpp"
#include "base/estimates.hpp"

namespace sievekit::detail::blocks {
namespace {

// A byte of 0 in a block of gaps moves on this far without naming a prime.
constexpr u64 kSkip = 510;

u64 word_of(std::string_view bytes) {
  u64 word = 0;
  std::memcpy(&word, bytes.data(), sizeof word);
  return word;
}

// Ties an entry to its file's range and to its place.
u64 entry_seed(Range file_range, u64 block) { return file_range.first + file_range.last + block; }

}  // namespace

u64 likely_max_bytes(Range range) {
  const Range bitmaps = range.up_to(kGapsFrom + kWidth);
  const u64 primes = likely_max_primes(range.above(kGapsFrom));
  return payloads_at(range) + (bitmaps.empty() ? 0 : Segment::bytes_for(bitmaps)) + primes + primes / 1000;
}

std::string encode_header(const Header& header) {
  return seal(std::array{word_of(kMagic), kVersion, header.range.first, header.range.last, header.primes,
                         grid(header.range).count(), header.file_bytes});
}

Header decode_header(std::string_view bytes, const std::string& name) {
  const auto refuse = [&](const std::string& cause) { fail(ErrorKind::bad_data, "{} {}", name, cause); };
  if (!bytes.starts_with(kMagic)) refuse("is not a finished .primes file: it does not begin as one");
  if (bytes.size() < kHeaderBytes) refuse("is cut short inside its header");
  const auto words = unseal<7>(bytes);
  if (const u64 version = word_of(bytes.substr(8)); version > kVersion) {
    refuse(formatted("{} of format version {}, and this sievekit reads version {}; use a newer one",
                     words ? "is" : "is damaged, or", version, kVersion));
  }
  if (!words) refuse("is damaged: its header fails its checksum");
  const auto [magic, version, first, last, primes, count, file_bytes] = *words;
  const Header header{{first, last}, primes, file_bytes};
  if (version != kVersion || count != grid(header.range).count() || file_bytes < payloads_at(header.range)) {
    refuse("is damaged: its header contradicts itself");
  }
  return header;
}

std::string encode_entry(const Entry& entry, Range file_range, u64 block) {
  return seal(std::array{entry.end, entry.primes, entry.checksum}, entry_seed(file_range, block));
}

std::optional<Entry> decode_entry(std::string_view bytes, Range file_range, u64 block) {
  const auto words = unseal<3>(bytes, entry_seed(file_range, block));
  if (!words) return std::nullopt;
  return Entry{(*words)[0], (*words)[1], (*words)[2]};
}

void encode_payload(const Kernels& kernels, const Segment& block, Bytes& bytes) {
  if (block.origin() < kGapsFrom) {
    return bytes.append({reinterpret_cast<const char*>(block.bits().data()), block.bits().size()});
  }
  char* out = bytes.room(kMaxPayloadBytes);
  u64 last = block.origin() - 1;
  block.visit(kernels, [&](std::span<const u64> primes) {
    char* to = out;
    u64 previous = last;
    for (const u64 prime : primes) {
      u64 gap = prime - previous;
      previous = prime;
      for (; gap > kSkip; gap -= kSkip) *to++ = 0;
      *to++ = static_cast<char>(gap / 2);
    }
    out = to;
    last = previous;
  });
  bytes.keep(out);
}

std::optional<Segment> decode_payload(std::string_view payload, Range block, u8* bitmap) {
  const u64 origin = round_down(block.first, 30);
  if (origin < kGapsFrom) {
    if (payload.size() != Segment::bytes_for(block)) return std::nullopt;
    std::memcpy(bitmap, payload.data(), payload.size());
    const Segment segment(block, bitmap);
    if (std::memcmp(bitmap, payload.data(), payload.size()) != 0)
      return std::nullopt;  // bits outside the range
    return segment;
  }
  const Segment segment = Segment::blank(block, bitmap);
  const Range offsets{block.first - origin, block.last - origin};
  u64 offset = kMax64;  // -1
  for (const char c : payload) {
    const auto half = static_cast<u8>(c);
    offset += half == 0 ? kSkip : u64{2} * half;
    if (half == 0) continue;
    if (!offsets.contains(offset) || kMask30[offset % 30] == 0) return std::nullopt;
    bitmap[offset / 30] |= kMask30[offset % 30];
  }
  if (payload.ends_with('\0')) return std::nullopt;
  return segment;
}

}  // namespace sievekit::detail::blocks
