#pragma once

#include <initializer_list>
#include <optional>
#include <string_view>

#include "kernels/types.hpp"
#include "sievekit/output.hpp"

namespace sievekit::detail {

// Rows are encoded alike for json and jsonl. For json, the sink then joins them into an array.
enum class Format { text, csv, json, jsonl, bfile, raw32, raw64, npy, primes };

constexpr bool is_json(Format format) { return format == Format::json || format == Format::jsonl; }
constexpr bool is_binary(Format format) { return format >= Format::raw32; }

const char* name_of(Format format);
Format format_named(std::string_view name);
std::optional<Format> format_of_path(std::string_view path);  // under any compression

// Its name in the heading of a journal, after " as ". This is part of the journal's format.
const char* journal_name_of(Format format);

// The output's format. Rejects one that is not among those `allowed` for `what`. A file that is resumed keeps
// the format in which it was begun.
Format choose_format(const Output& output, std::initializer_list<Format> allowed, std::string_view what);

// The same among the formats that can hold the matches of a pattern.
Format listing_format(const Output& output, const Pattern& pattern);

// Rejects a format whose words cannot hold numbers up to `largest`, if that passes 64 bits.
void refuse_if_too_large(Format format, u128 largest);

// A pattern in the heading of a journal, with a space before it.
std::string describe_pattern(const Pattern& pattern);

}  // namespace sievekit::detail
