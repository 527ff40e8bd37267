#include "prime_files/blocks/block_format.hpp"

#include "base/errors.hpp"
#include "base/estimates.hpp"
#include "base/word_at.hpp"

namespace sievekit::detail::inline prime_files_layer::blocks {
namespace {

// A byte of 0 in a block of gaps moves on this far without naming a prime.
constexpr u64 kSkip = 510;

u64 word_of(std::string_view bytes) { return word_at(bytes.data()); }

// Ties an entry to its file's range and to its place.
u64 entry_seed(WideRange file_range, u64 block) {
  return static_cast<u64>(file_range.first + file_range.last) + block;
}

}  // namespace

u64 likely_max_bytes(Frame frame, Range range) {
  const Range bitmaps = range & frame.offsets({0, kGapsFrom + kWidth});
  const u64 primes = likely_max_primes(frame.numbers(range).above(kGapsFrom));
  return payloads_at(range) + (bitmaps.empty() ? 0 : Segment::bytes_for(bitmaps)) + primes + primes / 1000;
}

std::string encode_header(const Header& header) {
  const auto [first, last] = header.range;
  const bool is_wide = last > kMax64;
  const u64 fifth = is_wide ? static_cast<u64>(first >> 64) : grid(Frame().offsets(header.range)).count();
  return seal(std::array{word_of(kMagic), is_wide ? kWideVersion : kVersion, static_cast<u64>(first),
                         static_cast<u64>(last), header.primes, fifth, header.file_bytes});
}

Header decode_header(std::string_view bytes, const std::string& name) {
  const auto refuse = [&](const std::string& cause) { fail(ErrorKind::bad_data, "{} {}", name, cause); };
  if (!bytes.starts_with(kMagic)) refuse("is not a finished .primes file: it does not begin as one");
  if (bytes.size() < kHeaderBytes) refuse("is cut short inside its header");
  const auto words = unseal<7>(bytes);
  if (const u64 version = word_of(bytes.substr(8)); version > kWideVersion) {
    refuse(formatted("{} of format version {}, and this sievekit reads up to version {}; use a newer one",
                     words ? "is" : "is damaged, or", version, kWideVersion));
  }
  if (!words) refuse("is damaged: its header fails its checksum");
  const auto [magic, version, first, last, primes, fifth, file_bytes] = *words;
  Header header{{first, last}, primes, file_bytes};
  if (version == kWideVersion) {
    header.range.first |= u128{fifth} << 64;
    header.range.last = header.range.first + (last - first);
  }
  const bool has_frame =
      version != kWideVersion || (!header.range.empty() && header.range.size() <= Frame::kMaxWidth);
  if (!has_frame || !bytes.starts_with(encode_header(header)) ||
      file_bytes < payloads_at(Frame::of(header.range).offsets(header.range)))
    refuse("is damaged: its header contradicts itself");
  return header;
}

std::string encode_entry(const Entry& entry, WideRange file_range, u64 block) {
  return seal(std::array{entry.end, entry.primes, entry.checksum}, entry_seed(file_range, block));
}

std::optional<Entry> decode_entry(std::string_view bytes, WideRange file_range, u64 block) {
  const auto words = unseal<3>(bytes, entry_seed(file_range, block));
  if (!words) return std::nullopt;
  return Entry{(*words)[0], (*words)[1], (*words)[2]};
}

void encode_payload(const Kernels& kernels, Frame frame, const Segment& block, Bytes& bytes) {
  if (frame.number(block.origin()) < kGapsFrom) {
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

std::optional<Segment> decode_payload(std::string_view payload, Frame frame, Range block, u8* bitmap) {
  const u64 origin = round_down(block.first, 30);
  if (frame.number(origin) < kGapsFrom) {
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

}  // namespace sievekit::detail::inline prime_files_layer::blocks
