// libFuzzer targets for the project's parsers, in one program. A target may throw Error; any other exception, a
// broken invariant or a sanitizer's report is a finding.
#pragma once

#include <cstdlib>
#include <string>
#include <string_view>

#include "base/range.hpp"

namespace sievekit::fuzz {

using namespace detail;

void numbers(std::string_view input);
void rules(std::string_view input);
void judge(std::string_view input);
void plain_lists(std::string_view input);
void table_lists(std::string_view input);
void json_lists(std::string_view input);
void named_lists(std::string_view input);

void npy(std::string_view input);
void blocks(std::string_view input);
void journals(std::string_view input);
void saved_runs(std::string_view input);

// A path in the process's own folder, and a file there with these bytes.
std::string path_of(const std::string& name);
std::string file_of(const std::string& name, std::string_view bytes);

// Removes a little-endian number of this many bytes from the input's front.
u64 take(std::string_view& input, size_t bytes);

inline void require(bool holds) {
  if (!holds) std::abort();
}

}  // namespace sievekit::fuzz
