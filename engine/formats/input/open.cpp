// Finds out what a file holds, under any compression, and opens the reader for it.
#include <fcntl.h>

#include "base/errors.hpp"
#include "base/platform.hpp"
#include "base/text.hpp"
#include "formats/blocks/block_format.hpp"
#include "formats/input/reader.hpp"
#include "formats/rows/npy.hpp"

namespace sievekit::detail {
namespace {

// Reads the first bytes of a source, and leaves the source to give them again.
std::string peek(ByteSource& source) {
  std::string start(64, '\0');
  size_t size = 0;
  for (size_t got = 1; got != 0 && size < start.size(); size += got)
    got = source(std::span(start).subspan(size));
  start.resize(size);
  const bool has_ended = size < 64;  // a terminal would wait for a second end
  source = [kept = start, rest = std::move(source), has_ended](std::span<char> buffer) mutable {
    if (kept.empty()) return has_ended ? 0 : rest(buffer);
    const size_t given = kept.copy(buffer.data(), buffer.size());
    kept.erase(0, given);
    return given;
  };
  return start;
}

// UTF-16 has zeros too, but never three in a row.
bool looks_like_integers(std::string_view start) {
  return start.size() >= 4 && (start.find(std::string_view("\0\0\0", 3)) != std::string_view::npos ||
                               std::ranges::any_of(start, [](char c) { return c > 0 && c < '\t'; }));
}

Format detect_format(std::string_view start, const std::string& name, const std::string& path) {
  if (start.starts_with(blocks::kMagic)) return Format::primes;
  if (start.starts_with(kNpyMagic)) return Format::npy;
  if (const auto named = format_of_path(name); named && is_binary(*named)) return *named;
  const std::string lower = lower_case(without_compression(name));
  const bool is_utf16 = start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF");
  const bool has_raw_name = lower.ends_with(".bin") || lower.ends_with(".dat") || lower.ends_with(".raw");
  if (!is_utf16 && (has_raw_name || !format_of_path(name)) && looks_like_integers(start)) {
    fail(
        ErrorKind::bad_data,
        "{} is not text; if it holds raw little-endian integers, give their size with --from u32 or --from u64",
        path);
  }
  return format_of_path(name).value_or(Format::text);
}

File copy_to_temporary(const ByteSource& source) {
  File file = File::temporary();
  std::string buffer(256 * kKiB, '\0');
  for (u64 offset = 0; const size_t size = source(buffer); offset += size)
    file.write_at(offset, {buffer.data(), size});
  return file;
}

}  // namespace

std::unique_ptr<PrimeReader> open_reader(const std::string& path, const Input& input, const Options& options) {
  const Format expected =
      input.format.empty() ? format_of_path(path).value_or(Format::text) : format_named(input.format);
  if (path.ends_with(".partial"))
    throw OutputError(ErrorKind::bad_data, Cause::partial, formatted("{} is unfinished", path));
  const auto file = std::make_shared<File>(path, O_RDONLY | O_NOCTTY);
  const struct stat status = file->status();
  if (S_ISDIR(status.st_mode)) fail(ErrorKind::io, "{} is a folder, not a regular file", path);
  const bool is_stream = !S_ISREG(status.st_mode) || descriptor_named(path);

  Job job(options, static_cast<u64>(status.st_size));
  ByteSource source = [&](std::span<char> buffer) {
    const size_t size = read_some(file->descriptor(), buffer, path);
    job.advance(size);
    return size;
  };
  std::string name = path;
  std::string start = peek(source);

  // Raw integers can begin with any bytes.
  const bool is_raw = (expected == Format::raw32 || expected == Format::raw64) &&
                      compression_of_path(path) == Compression::none;
  const Compression kind = is_raw ? Compression::none : compression_of_bytes(start);
  if (kind != Compression::none) {
    source = [&job, unpacked = decompress(kind, std::move(source), path, name)](std::span<char> buffer) {
      job.poll();
      return unpacked(buffer);
    };
    start = peek(source);
  }

  PrimeReader::Origin origin{path, status, input.format.empty() ? detect_format(start, name, path) : expected,
                             input.pattern, static_cast<u64>(status.st_size)};
  origin.first_bytes = start;
  const bool is_in_place = !is_stream && kind == Compression::none;
  if (!is_binary(origin.format)) {
    auto reader = open_text_reader(std::move(origin), input, std::move(source), is_in_place ? file : nullptr);
    const struct stat now = file->status();
    if (!is_stream &&
        (now.st_size != status.st_size || platform::modified_at(now) != platform::modified_at(status)))
      reader->refuse("changed while it was being read");
    return reader;
  }
  if (!input.column.empty())
    reject("{} is in the {} format, which has no columns to choose from", path, name_of(origin.format));
  File stored = is_in_place ? std::move(*file) : copy_to_temporary(source);
  origin.plain_bytes = stored.size();
  return origin.format == Format::primes ? open_block_reader(std::move(origin), std::move(stored))
                                         : open_array_reader(std::move(origin), std::move(stored));
}

}  // namespace sievekit::detail
