#include "io/format.hpp"

#include <algorithm>
#include <array>

#include "base/named.hpp"
#include "base/text.hpp"
#include "io/compression/codecs.hpp"
#include "io/output/journal.hpp"

namespace sievekit::detail {
namespace {

struct NamedFormat {
  Format format;
  const char* name;
  const char* journal_name;
  std::string_view extension;
};

// In the order of the enumeration.
constexpr std::array<NamedFormat, 9> kFormats{{{Format::text, "text", "text", ".txt"},
                                               {Format::csv, "csv", "csv", ".csv"},
                                               {Format::json, "json", "json-array", ".json"},
                                               {Format::jsonl, "jsonl", "json", ".jsonl"},
                                               {Format::bfile, "bfile", "bfile", ".bfile"},
                                               {Format::raw32, "u32", "u32", ".u32"},
                                               {Format::raw64, "u64", "u64", ".u64"},
                                               {Format::npy, "npy", "npy", ".npy"},
                                               {Format::primes, "primes", "primes", ".primes"}}};

// Text under any of these names would pass for something that it is not.
constexpr std::array<std::string_view, 32> kForeignExtensions{
    ".parquet", ".pq",  ".feather", ".arrow", ".orc",    ".avro", ".h5",  ".hdf5", ".nc",  ".npz",  ".pkl",
    ".pickle",  ".mat", ".rds",     ".rdata", ".sqlite", ".db",   ".xls", ".xlsx", ".ods", ".docx", ".pdf",
    ".xml",     ".png", ".tar",     ".tgz",   ".7z",     ".rar",  ".lz4", ".lzma", ".br",  ".zstd"};
constexpr std::array<std::string_view, 22> kBinaryExtensions{
    ".bin",    ".dat",    ".raw",    ".binary", ".bits",  ".u8",   ".u16", ".u128",
    ".i8",     ".i16",    ".i32",    ".i64",    ".i128",  ".f32",  ".f64", ".uint8",
    ".uint16", ".uint32", ".uint64", ".int16",  ".int32", ".int64"};

void check_extension(const std::string& path) {
  const std::string name = lower_case(without_compression(path));
  for (const std::string_view extension : kForeignExtensions) {
    if (name.ends_with(extension))
      reject("sievekit does not write {} files; choose another name for {}", extension, path);
  }
  for (const std::string_view extension : kBinaryExtensions) {
    if (name.ends_with(extension))
      reject("{} promises binary data, but does not say which; give --format, such as u32, u64 or text", path);
  }
}

// An array of rows begins with a bracket, and JSON Lines with a brace.
bool holds_json_lines(const std::string& path) {
  const auto status = status_of(path);
  if (!status || !status->is_regular() || descriptor_named(path)) return false;
  const File file(path, OpenMode::read);
  ByteSource source = source_of(file.descriptor(), path);
  const Compression kind = compression_of_path(path);
  if (kind == Compression::gzip || kind == Compression::zstd)
    source = decompress(kind, std::move(source), path);
  return peek(source, 1) == "{";
}

std::optional<Format> format_begun(const std::string& path) {
  const std::string job = unfinished_job(path).value_or("") + " ";
  for (const NamedFormat& entry : kFormats) {
    if (job.find(formatted(" as {} ", entry.journal_name)) != std::string::npos) return entry.format;
  }
  return std::nullopt;
}

Format format_for(const Output& output) {
  const std::optional<Format> asked =
      output.format.empty() ? format_of_path(output.path) : format_named(output.format);
  if (output.resume && !output.path.empty()) {
    const std::optional<Format> begun = format_begun(output.path);
    if (begun && (output.format.empty() || (asked == Format::json && begun == Format::jsonl))) return *begun;
    if (!begun && !output.force && asked == Format::json && holds_json_lines(output.path)) return Format::jsonl;
  }
  if (!asked) check_extension(output.path);
  return asked.value_or(Format::text);
}

}  // namespace

const char* name_of(Format format) { return kFormats.at(static_cast<size_t>(format)).name; }

const char* journal_name_of(Format format) { return kFormats.at(static_cast<size_t>(format)).journal_name; }

Format format_named(std::string_view name) { return find_named(kFormats, name, "format").format; }

std::optional<Format> format_of_path(std::string_view path) {
  const std::string lower = lower_case(without_compression(path));
  for (const NamedFormat& entry : kFormats) {
    if (lower.ends_with(entry.extension)) return entry.format;
  }
  return std::nullopt;
}

Format choose_format(const Output& output, std::initializer_list<Format> allowed, std::string_view what) {
  const Format format = format_for(output);
  if (output.first_index) {
    const bool is_list_of_primes = std::ranges::count(allowed, Format::raw64) != 0;
    if (!is_list_of_primes)
      reject("the rows of {} have their own numbers; only a list of primes takes a first index", what);
    if (format != Format::bfile) reject("a first index numbers the rows of a b-file; choose the format bfile");
    if (*output.first_index >> 63 != 0) reject("a b-file's first index must be below 2^63");
  }
  if (std::ranges::count(allowed, format) != 0) return format;
  std::vector<std::string> known;
  for (const Format other : allowed) known.emplace_back(name_of(other));
  reject("{} cannot be written in the {} format; choose from {}", what, name_of(format), joined(known));
}

Format listing_format(const Output& output, const Pattern& pattern) {
  using enum Format;
  if (pattern.members() > 1)
    return choose_format(output, {text, csv, json, jsonl, raw32, raw64, npy}, "matches of a pattern");
  if (pattern.modulus() > 1)
    return choose_format(output, {text, csv, json, jsonl, bfile, raw32, raw64, npy}, "a residue class");
  return choose_format(output, {text, csv, json, jsonl, bfile, raw32, raw64, npy, primes}, "primes");
}

void refuse_if_too_large(Format format, u128 largest) {
  if (largest > kMax64 && is_binary(format) && format != Format::primes)
    reject("the {} format cannot hold numbers above 2^64-1, and this job reaches {}; choose text or csv",
           name_of(format), largest);
}

std::string describe_pattern(const Pattern& pattern) {
  std::string words;
  for (const std::vector<u64>& offsets : pattern.shapes()) {
    std::vector<std::string> members;
    for (const auto [multiplier, addend] : pattern.forms())
      members.push_back(formatted("{}n{:+}", multiplier, addend));
    for (size_t i = members.size(); i < offsets.size(); ++i) members.push_back(std::to_string(offsets[i]));
    words += " pattern " + joined(members, ",");
  }
  return formatted("{} residue {} mod {}", words, pattern.residue(), pattern.modulus());
}

}  // namespace sievekit::detail
