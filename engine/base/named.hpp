// Lists of entries that users choose by name: algorithms, functions, formats.
#pragma once

#include <string>
#include <vector>

#include "base/errors.hpp"
#include "sievekit/info.hpp"

namespace sievekit::detail::inline base_layer {

// Returns the entry that has this name, or rejects the name and lists the known ones. `others` are names that
// the caller has dealt with already.
template <class Entries>
const auto& find_named(const Entries& entries, std::string_view name, const char* what,
                       const char* others = "") {
  for (const auto& entry : entries) {
    if (name == entry.name) return entry;
  }
  std::vector<std::string> known;
  known.reserve(std::size(entries));
  for (const auto& entry : entries) known.emplace_back(entry.name);
  reject("unknown {} {}; choose from {}{}", what, quote(name), joined(known), others);
}

// The public descriptions of the entries that pass a test.
template <class Entries, class Test>
std::vector<Algorithm> describe(const Entries& entries, const Test& test) {
  std::vector<Algorithm> algorithms;
  for (const auto& entry : entries) {
    if (test(entry)) algorithms.push_back({entry.name, entry.summary, entry.threaded});
  }
  return algorithms;
}

}  // namespace sievekit::detail::inline base_layer
