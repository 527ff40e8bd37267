#include "formats/format.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "base/named.hpp"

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

}  // namespace

const char* name_of(Format format) { return kFormats.at(static_cast<size_t>(format)).name; }

Format format_named(std::string_view name) { return find_named(kFormats, name, "format").format; }

std::optional<Format> format_of_path(std::string_view path) {
  std::string lower(path);
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  if (lower.ends_with(".json")) return Format::json;
  for (const NamedFormat& entry : kFormats) {
    if (lower.ends_with(entry.extension)) return entry.format;
  }
  return std::nullopt;
}

Format choose_format(const Output& output, std::initializer_list<Format> allowed, std::string_view what) {
  const Format format =
      output.format.empty() ? format_of_path(output.path).value_or(Format::text) : format_named(output.format);
  if (std::ranges::count(allowed, format) != 0) return format;
  std::string known;
  for (const Format other : allowed) known.append(known.empty() ? "" : ", ").append(name_of(other));
  reject("{} cannot be written in the {} format; choose from {}", what, name_of(format), known);
}

}  // namespace sievekit::detail
