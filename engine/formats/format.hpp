#pragma once

#include <initializer_list>
#include <optional>
#include <string_view>

#include "kernels/types.hpp"
#include "sievekit/output.hpp"

namespace sievekit::detail {

enum class Format { text, csv, json, bfile, raw32, raw64, npy, primes };

// Format::json is JSON Lines. Under this name, the sink joins those lines into an array.
inline constexpr std::string_view kJsonArray = "json-array";

const char* name_of(Format format);
Format format_named(std::string_view name);
std::optional<Format> format_of_path(std::string_view path);  // under any compression

// The N of the name "bfile:N".
std::optional<u64> first_index_in(std::string_view name);

// The output's format. Rejects one that is not among those `allowed` for `what`.
Format choose_format(const Output& output, std::initializer_list<Format> allowed, std::string_view what);

constexpr bool is_binary(Format format) { return format >= Format::raw32; }

}  // namespace sievekit::detail
