// Lists of entries that users choose by name: algorithms, functions, formats.
#pragma once

#include <string>
#include <vector>

#include "base/errors.hpp"
#include "sievekit/info.hpp"

namespace sievekit::detail {

// The one algorithm that is in no registry, because it gives totals and cannot do what the others all can.
inline constexpr std::string_view kCombinatorial = "combinatorial";

// Returns the entry that has this name, or rejects the name and lists the known ones. `others` are names that
// the caller has dealt with already.
template <class Entries>
const auto& find_named(const Entries& entries, std::string_view name, const char* what,
                       const char* others = "") {
  for (const auto& entry : entries) {
    if (name == entry.name) return entry;
  }
  std::string known;
  for (const auto& entry : entries) known.append(known.empty() ? "" : ", ").append(entry.name);
  reject("unknown {} {}; choose from {}{}", what, quote(name), known, others);
}

template <class Entries>
std::vector<Algorithm> describe(const Entries& entries) {
  std::vector<Algorithm> algorithms;
  algorithms.reserve(entries.size());
  for (const auto& entry : entries) algorithms.push_back({entry.name, entry.summary});
  return algorithms;
}

}  // namespace sievekit::detail
