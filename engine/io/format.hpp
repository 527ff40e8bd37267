// The formats, and how an output's name, its options and any file that it resumes choose among them.
#pragma once

#include <initializer_list>
#include <optional>
#include <string_view>

#include "base/range.hpp"
#include "io/compression/kinds.hpp"
#include "sievekit/output.hpp"

namespace sievekit::detail::inline io_layer {

enum class Format { text, csv, tsv, json, jsonl, bfile, raw32, raw64, npy, primes };

constexpr bool is_json(Format format) { return format == Format::json || format == Format::jsonl; }
constexpr bool is_delimited(Format format) { return format == Format::csv || format == Format::tsv; }
constexpr bool is_binary(Format format) { return format >= Format::raw32; }

// Files that were begun before version 2.1 are finished in the first edition. There, a column's type alone
// decides whether JSON quotes it and whether a .npy is signed, a compressed frame ends at any byte, and a split
// counts the bytes before compression.
enum class Edition { first, second };

// All that decides how rows become bytes.
struct Form {
  Format format = Format::text;
  Compression compression = Compression::none;
  Edition edition = Edition::second;
};

const char* name_of(Format format);
Format format_named(std::string_view name);
std::optional<Format> format_of_path(std::string_view path);  // under any compression

// Whether the path ends in .tsv, .ndjson or .gzip. The first edition wrote plain text under those.
bool may_hold_plain_text(std::string_view path);

// What the first edition wrote for an output that has this format today.
Form in_first_edition(const Output& output, Format format);

// A format's name in the heading of a journal, after " as ", and what ends the heading in an edition. These are
// part of the journal's format.
const char* journal_name_of(Format format);
std::string_view journal_ending_of(Edition edition);

// Every output can be text, json or jsonl. These are the other formats that it can have.
using Formats = std::initializer_list<Format>;

// The output's form. Rejects a format that cannot hold `what`. A file that is resumed keeps the form in which
// it was begun.
Form choose_form(const Output& output, Formats others, std::string_view what);

// The same among the formats that can hold the matches of a pattern.
Form listing_form(const Output& output, const Pattern& pattern);

// The range whose values the output's columns must suit: that of all the shards, if `own` is one of them.
WideRange whole_range(const Output& output, WideRange own);

// Rejects a format whose words cannot hold numbers up to `largest`, if that passes 64 bits.
void refuse_if_too_large(Format format, u128 largest);

// A pattern in the heading of a journal, with a space before it.
std::string describe_pattern(const Pattern& pattern);

}  // namespace sievekit::detail::inline io_layer
