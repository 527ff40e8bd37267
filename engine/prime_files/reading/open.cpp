// Finds out what a file holds, under any compression, and opens the reader for it.

#include "base/errors.hpp"
#include "base/text.hpp"
#include "io/compression/codecs.hpp"
#include "io/rows/npy.hpp"
#include "prime_files/blocks/block_format.hpp"
#include "prime_files/lists/guard.hpp"
#include "prime_files/reading/reader.hpp"

namespace sievekit::detail::inline prime_files_layer {
namespace {

constexpr size_t kFirstBytes = 64;

// The format that the caller or the name gives. Where the name may stand over plain text, the first characters
// show JSON.
Format named_format(const Input& input, const std::string& name) {
  if (!input.format.empty()) return format_named(input.format);
  if (may_hold_plain_text(name) && is_json(format_of_path(name).value_or(Format::text))) return Format::text;
  return format_of_path(name).value_or(Format::text);
}

Format detect_format(const Input& input, const std::string& name, std::string_view start) {
  if (input.format.empty() && start.starts_with(blocks::kMagic)) return Format::primes;
  if (input.format.empty() && start.starts_with(kNpyMagic)) return Format::npy;
  return named_format(input, name);
}

// Raw primes can begin with a codec's signature, but compressed bytes do not go on being primes.
bool begins_with_raw_primes(Format format, std::string_view start) {
  if (format != Format::raw32 && format != Format::raw64) return false;
  const size_t width = format == Format::raw32 ? sizeof(u32) : sizeof(u64);
  for (; start.size() >= width; start.remove_prefix(width)) {
    u64 number = 0;
    std::memcpy(&number, start.data(), width);
    if (!is_prime_number(number)) return false;
  }
  return start.empty();
}

}  // namespace

std::unique_ptr<PrimeReader> open_reader(const std::string& path, const Input& input, const Options& options,
                                         const Storage& storage) {
  const Format expected = named_format(input, path);
  if (path.ends_with(".partial"))
    throw OutputError(ErrorKind::bad_data, Cause::partial, formatted("{} is unfinished", path));
  Job job(options);  // opening a FIFO can wait, and the job is how that is interrupted
  const auto file = std::make_shared<File>(path, OpenMode::read);
  const FileStatus status = file->status();
  if (status.is_folder()) fail(ErrorKind::io, "{} is a folder, not a regular file", path);
  const bool is_stream = !status.is_regular() || descriptor_named(path);

  job.expect(status.size);
  ByteSource source = [&](std::span<char> buffer) {
    const size_t size = read_some(file->descriptor(), buffer, path);
    job.advance(size);
    return size;
  };
  std::string name = path;
  std::string start = peek(source, kFirstBytes);

  const Compression kind =
      begins_with_raw_primes(expected, start) ? Compression::none : compression_of_bytes(start);
  const bool lacks_compression = kind == Compression::none && compression_of_path(path) != Compression::none;
  if (lacks_compression && may_hold_plain_text(path)) name.clear();  // it says nothing of the format either
  if (start.empty() && lacks_compression && !name.empty())
    fail(ErrorKind::bad_data, "{} is empty, which no compressed file is; it has been cut short", path);
  if (kind == Compression::zip) {
    ZipEntry entry = unzip(is_stream ? copy_to_temporary(source) : File(path, OpenMode::read), path);
    name = std::move(entry.name);
    source = std::move(entry.contents);
  } else if (kind != Compression::none) {
    source = decompress(kind, std::move(source), path);
  }
  if (kind != Compression::none) {
    source = [&job, unpacked = std::move(source)](std::span<char> buffer) {
      job.poll();  // a little input can unpack for a long time
      return unpacked(buffer);
    };
    start = peek(source, kFirstBytes);
  }

  PrimeReader::Origin origin{path,          status,      detect_format(input, name, start),
                             input.pattern, status.size, start};
  std::optional<StoredBytes> in_place;
  if (!is_stream && kind == Compression::none) in_place.emplace(file, storage);
  const auto with_manifest = [is_stream](std::unique_ptr<PrimeReader> reader) {
    if (!is_stream) reader->find_manifest();
    return reader;
  };
  if (!is_binary(origin.format)) {
    auto reader = open_text_reader(std::move(origin), input, source, in_place, storage);
    if (!is_stream && has_changed(status, file->status())) reader->refuse("changed while it was being read");
    return with_manifest(std::move(reader));
  }
  if (!input.column.empty())
    reject("{} is in the {} format, which has no columns to choose from", path, name_of(origin.format));
  StoredBytes stored = in_place ? *in_place : StoredBytes(source, storage);
  origin.plain_bytes = stored.size();
  const auto open_binary = origin.format == Format::primes ? open_block_reader : open_array_reader;
  return with_manifest(open_binary(std::move(origin), std::move(stored)));
}

}  // namespace sievekit::detail::inline prime_files_layer
