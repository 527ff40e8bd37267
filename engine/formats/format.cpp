#include "formats/format.hpp"

#include <algorithm>
#include <array>

#include "base/named.hpp"
#include "base/number.hpp"
#include "base/text.hpp"
#include "formats/compression.hpp"

namespace sievekit::detail {
namespace {

struct NamedFormat {
  const char* name;
  std::string_view extension;
  Format format;
};

// In the order of the enumeration.
constexpr std::array kFormats{
    NamedFormat{"text", ".txt", Format::text},   NamedFormat{"csv", ".csv", Format::csv},
    NamedFormat{"json", ".jsonl", Format::json}, NamedFormat{"bfile", ".bfile", Format::bfile},
    NamedFormat{"u32", ".u32", Format::raw32},   NamedFormat{"u64", ".u64", Format::raw64},
    NamedFormat{"npy", ".npy", Format::npy},     NamedFormat{"primes", ".primes", Format::primes}};

// Text under such a name would pass for something that it is not.
constexpr std::array<std::string_view, 32> kForeignExtensions{
    ".parquet", ".pq",  ".feather", ".arrow", ".orc",    ".avro", ".h5",  ".hdf5", ".nc",  ".npz",  ".pkl",
    ".pickle",  ".mat", ".rds",     ".rdata", ".sqlite", ".db",   ".xls", ".xlsx", ".ods", ".docx", ".pdf",
    ".xml",     ".png", ".tar",     ".tgz",   ".7z",     ".rar",  ".lz4", ".lzma", ".br",  ".zstd"};

}  // namespace

const char* name_of(Format format) { return kFormats.at(static_cast<size_t>(format)).name; }

Format format_named(std::string_view name) {
  if (name == kJsonArray) return Format::json;
  return first_index_in(name) ? Format::bfile : find_named(kFormats, name, "format", ", json-array").format;
}

std::optional<u64> first_index_in(std::string_view name) {
  constexpr std::string_view kPrefix = "bfile:";
  if (!name.starts_with(kPrefix)) return std::nullopt;
  const u64 index = parse_number(name.substr(kPrefix.size()));
  if (index >> 63 != 0) reject("a b-file's first index must be below 2^63");
  return index;
}

std::optional<Format> format_of_path(std::string_view path) {
  const std::string lower = lower_case(without_compression(path));
  if (lower.ends_with(".json")) return Format::json;
  for (const NamedFormat& entry : kFormats) {
    if (lower.ends_with(entry.extension)) return entry.format;
  }
  return std::nullopt;
}

Format choose_format(const Output& output, std::initializer_list<Format> allowed, std::string_view what) {
  const std::string name = lower_case(without_compression(output.path));
  for (const std::string_view foreign : kForeignExtensions) {
    if (output.format.empty() && name.ends_with(foreign))
      reject("sievekit does not write {} files; choose another name for {}", foreign, output.path);
  }
  const Format format =
      output.format.empty() ? format_of_path(output.path).value_or(Format::text) : format_named(output.format);
  if (first_index_in(output.format) && std::ranges::count(allowed, Format::raw64) == 0)
    reject("the rows of {} have their own numbers; only a list of primes takes a first index", what);
  if (std::ranges::count(allowed, format) != 0) return format;
  std::string known;
  for (const Format other : allowed)
    known.append(known.empty() ? "" : ", ").append(other == Format::json ? "json, json-array" : name_of(other));
  reject("{} cannot be written in the {} format; choose from {}", what, name_of(format), known);
}

}  // namespace sievekit::detail
