#include "io/format.hpp"

#include <algorithm>
#include <array>

#include "base/named.hpp"
#include "base/text.hpp"
#include "io/compression/codecs.hpp"
#include "io/output/journal.hpp"
#include "io/output/sink.hpp"

namespace sievekit::detail::inline io_layer {
namespace {

struct NamedFormat {
  Format format;
  const char* name;
  const char* journal_name;
  std::string_view extension;
};

// In the order of the enumeration.
constexpr std::array<NamedFormat, 10> kFormats{{{Format::text, "text", "text", ".txt"},
                                                {Format::csv, "csv", "csv", ".csv"},
                                                {Format::tsv, "tsv", "tsv", ".tsv"},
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
    if (name.ends_with(extension) && extension == ".parquet")
      reject(
          "only Python's write_primes, write_table and write_sg_table write .parquet files; use one of those, "
          "or another name for {}",
          path);
    if (name.ends_with(extension) && extension == ".png")
      reject("only a game of two heaps can be drawn in a .png file; choose another name for {}", path);
    if (name.ends_with(extension))
      reject("sievekit does not write {} files; choose another name for {}", extension, path);
  }
  for (const std::string_view extension : kBinaryExtensions) {
    if (name.ends_with(extension))
      reject("{} promises binary data, but does not say which; give --format, such as u32, u64 or text", path);
  }
}

bool has_extension(std::string_view path, std::string_view extension) {
  return lower_case(path).ends_with(extension);
}

Compression first_edition_compression(std::string_view path) {
  return has_extension(path, ".gzip") ? Compression::none : compression_of_path(path);
}

// The first byte of a file, unpacked if it has this compression. It is 0 if the file is empty, and nothing if
// it is no regular file.
std::optional<char> first_byte_of(const std::string& path, Compression expected) {
  if (!status_of(path) || is_written_in_place(path)) return std::nullopt;
  const File file(path, OpenMode::read);
  ByteSource source = source_of(file.descriptor(), path);
  const Compression kind = compression_of_bytes(peek(source, kCompressionMagicBytes));
  if (kind != Compression::none && kind == expected && kind != Compression::zip)
    source = decompress(kind, std::move(source), path);
  return peek(source, 1).c_str()[0];
}

// What a finished file holds under a name that an earlier version took differently. It wrote JSON Lines as
// .json, and under other names text, which begins with a digit.
std::optional<Format> format_finished(const Output& output, std::optional<Format> asked) {
  const std::string& path = output.path;
  if (asked == Format::json && first_byte_of(path, compression_of_path(path)) == '{') return Format::jsonl;
  if (!output.format.empty() || !may_hold_plain_text(path)) return std::nullopt;
  const std::optional<char> first = first_byte_of(path, first_edition_compression(path));
  const bool is_text = first && (is_digit(*first) || *first == '\0');
  return is_text ? std::optional(Format::text) : std::nullopt;
}

// The form of an unfinished file, or of numbered files, from the heading of its journal.
std::optional<Form> form_begun(const Output& output) {
  const std::optional<std::string> job = unfinished_job(output.path);
  const bool has_work = output.split != 0 || status_of(resolve_links(output.path) + ".partial");
  if (!job || !has_work) return std::nullopt;
  const auto is_named = [words = *job + " "](const NamedFormat& entry) {
    return words.find(formatted(" as {} ", entry.journal_name)) != std::string::npos;
  };
  const auto* const entry = std::ranges::find_if(kFormats, is_named);
  if (entry == kFormats.end()) return std::nullopt;
  if (job->ends_with(journal_ending_of(Edition::second)))
    return Form{entry->format, compression_of_path(output.path)};
  return Form{entry->format, first_edition_compression(output.path), Edition::first};
}

Form form_for(const Output& output) {
  const std::optional<Format> asked =
      output.format.empty() ? format_of_path(output.path) : format_named(output.format);
  Form form{asked.value_or(Format::text), compression_of_path(output.path)};
  const bool resumes = output.resume && !output.path.empty();
  if (const std::optional<Form> begun = resumes ? form_begun(output) : std::nullopt) {
    const bool agrees = output.format.empty() || asked == begun->format ||
                        (asked == Format::json && begun->format == Format::jsonl);
    if (agrees) return *begun;
  }
  if (!asked) check_extension(output.path);
  if (resumes && !output.force) form.format = format_finished(output, asked).value_or(form.format);
  return form;
}

}  // namespace

const char* name_of(Format format) { return kFormats.at(static_cast<size_t>(format)).name; }

const char* journal_name_of(Format format) { return kFormats.at(static_cast<size_t>(format)).journal_name; }

std::string_view journal_ending_of(Edition edition) { return edition == Edition::first ? "" : " edition 2"; }

Format format_named(std::string_view name) {
  return name == "ndjson" ? Format::jsonl : find_named(kFormats, name, "format").format;
}

std::optional<Format> format_of_path(std::string_view path) {
  const std::string_view plain = without_compression(path);
  if (has_extension(plain, ".ndjson")) return Format::jsonl;
  for (const NamedFormat& entry : kFormats) {
    if (has_extension(plain, entry.extension)) return entry.format;
  }
  return std::nullopt;
}

bool may_hold_plain_text(std::string_view path) {
  const std::string_view plain = without_compression(path);
  return has_extension(path, ".gzip") || has_extension(plain, ".tsv") || has_extension(plain, ".ndjson");
}

Form in_first_edition(const Output& output, Format format) {
  const bool is_text = output.format.empty() && may_hold_plain_text(output.path);
  return {is_text ? Format::text : format, first_edition_compression(output.path), Edition::first};
}

Form choose_form(const Output& output, Formats others, std::string_view what) {
  const Form form = form_for(output);
  if (output.first_index) {
    const bool is_list_of_primes = std::ranges::count(others, Format::raw64) != 0;
    if (!is_list_of_primes)
      reject("the rows of {} have their own numbers; only a list of primes takes a first index", what);
    if (form.format != Format::bfile)
      reject("a first index numbers the rows of a b-file; choose the format bfile");
    if (*output.first_index >> 63 != 0) reject("a b-file's first index must be below 2^63");
  }
  const auto is_allowed = [&](Format format) {
    return format == Format::text || is_json(format) || std::ranges::count(others, format) != 0;
  };
  if (is_allowed(form.format)) return form;
  std::vector<std::string> known;
  for (const NamedFormat& entry : kFormats) {
    if (is_allowed(entry.format)) known.emplace_back(entry.name);
  }
  reject("{} cannot be written in the {} format; choose from {}", what, name_of(form.format), joined(known));
}

Form listing_form(const Output& output, const Pattern& pattern) {
  using enum Format;
  if (pattern.members() > 1) return choose_form(output, {csv, tsv, raw32, raw64, npy}, "matches of a pattern");
  if (pattern.modulus() > 1)
    return choose_form(output, {csv, tsv, bfile, raw32, raw64, npy}, "a residue class");
  return choose_form(output, {csv, tsv, bfile, raw32, raw64, npy, primes}, "primes");
}

WideRange whole_range(const Output& output, WideRange own) {
  if (!output.whole_range) return own;
  const WideRange whole{output.whole_range->start, output.whole_range->stop};
  if (!own.empty() && (own & whole) != own)
    reject("the whole range, {} to {}, must include that of its shard", whole.first, whole.last);
  return whole;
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
  if (pattern.is_consecutive()) words += " consecutive";
  return formatted("{} residue {} mod {}", words, pattern.residue(), pattern.modulus());
}

}  // namespace sievekit::detail::inline io_layer
