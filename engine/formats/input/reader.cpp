#include "formats/input/reader.hpp"

#include <fcntl.h>

#include "base/errors.hpp"
#include "formats/blocks/block_format.hpp"
#include "formats/rows/npy.hpp"

namespace sievekit::detail {
namespace {

Format detect_format(const File& file) {
  const std::string start = file.read_at(0, 8);
  if (start.starts_with(blocks::kMagic)) return Format::primes;
  if (start.starts_with(kNpyMagic)) return Format::npy;
  if (const auto named = format_of_path(file.path()); named && is_binary(*named)) return *named;
  for (const std::string_view packed : {"\x1F\x8B", "PK\x03\x04",
                                        "\xFD"
                                        "7zXZ",
                                        "\x28\xB5\x2F\xFD"}) {
    if (start.starts_with(packed)) fail(ErrorKind::bad_data, "{} is compressed; unpack it first", file.path());
  }
  return format_of_path(file.path()).value_or(Format::text);
}

}  // namespace

void PrimeReader::refuse(const std::string& cause) const {
  fail(ErrorKind::bad_data, "{} {}", file_.path(), cause);
}

void PrimeReader::require_size(u64 bytes) const {
  const u64 size = file_.size();
  if (size == bytes) return;
  refuse(formatted("{}{} bytes, not {}",
                   size < bytes ? "is cut short: it has " : "has bytes after its end: it has ", size, bytes));
}

PrimeReader::Summary PrimeReader::summary(ReadProgress progress) const {
  Summary found;
  const NumberCursor next = read({0, kMax64}, progress);
  for (auto run = next(); !run.empty(); run = next()) {
    found = {found.count + run.size(), found.count == 0 ? run.front() : found.first, run.back()};
  }
  return found;
}

u64 PrimeReader::count(Range range, ReadProgress progress) const {
  u64 total = 0;
  const NumberCursor next = read(range, progress);
  for (auto run = next(); !run.empty(); run = next()) total += run.size();
  return total;
}

u64 PrimeReader::at(u64 index, ReadProgress progress) const {
  const NumberCursor next = read({0, kMax64}, progress);
  for (auto run = next(); !run.empty(); index -= run.size(), run = next()) {
    if (index < run.size()) return run[index];
  }
  refuse("has become shorter since it was opened");
}

std::string order_fault(u64 previous, u64 number) {
  if (number < 2) return formatted("{} is extra: it is not prime", number);
  if (number == previous) return formatted("{} is extra: it is repeated", number);
  if (number > previous) return {};
  return formatted("{} comes after {}, so one of them is misplaced", number, previous);
}

std::unique_ptr<PrimeReader> open_reader(const std::string& path, const std::string& format) {
  if (const auto status = status_of(path); status && !S_ISREG(status->st_mode)) {
    fail(ErrorKind::io, "{} is not a regular file; save the list to one first", path);
  }
  if (path.ends_with(".partial"))
    throw OutputError(ErrorKind::bad_data, Cause::partial, formatted("{} is unfinished", path));
  File file(path, O_RDONLY);
  const Format chosen = format.empty() ? detect_format(file) : format_named(format);
  if (chosen == Format::primes) return open_block_reader(std::move(file));
  return is_binary(chosen) ? open_array_reader(std::move(file), chosen)
                           : open_text_reader(std::move(file), chosen);
}

}  // namespace sievekit::detail
