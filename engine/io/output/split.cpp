#include "io/output/split.hpp"

#include "base/errors.hpp"
#include "base/text.hpp"
#include "io/compression/kinds.hpp"
#include "io/output/journal.hpp"
#include "io/output/safe_file.hpp"
#include "machine/paths.hpp"

namespace sievekit::detail::inline io_layer {
namespace {

constexpr u64 kMinSize = 4 * kKiB;

std::vector<Range> cut(Range range, u64 size, FunctionRef<u64(Range)> likely_max_bytes) {
  if (size < kMinSize) reject("files cannot be split smaller than {}", size_text(kMinSize));
  if (likely_max_bytes(range) / size >= kMaxNumberedFiles) {
    reject("that would make over {} files; split into larger ones", kMaxNumberedFiles);
  }
  std::vector<Range> parts;
  for (Range rest = range; parts.empty() || !rest.empty(); rest = rest.above(parts.back().last)) {
    u64 fits = 1;
    u64 too_wide = rest.size();
    if (likely_max_bytes(rest) <= size) fits = too_wide;
    while (too_wide - fits > fits / 1024 + 1) {
      const u64 width = fits + (too_wide - fits) / 2;
      (likely_max_bytes(Range::starting(rest.first, width)) <= size ? fits : too_wide) = width;
    }
    parts.push_back(fits == rest.size() ? rest : Range::starting(rest.first, fits));
  }
  return parts;
}

}  // namespace

std::string numbered_path(const std::string& path, Compression compression, u64 number, u64 count) {
  const std::string digits = std::to_string(number);
  const size_t width = std::max<size_t>(std::to_string(count).size(), 4);
  const std::string_view plain = compression == Compression::none ? path : without_compression(path);
  const std::string extension = path_text(native_path(plain).extension()) + path.substr(plain.size());
  return formatted("{}-{}{}{}", path.substr(0, path.size() - extension.size()),
                   std::string(width - digits.size(), '0'), digits, extension);
}

void check_may_number(const std::string& path, Compression compression, u64 count) {
  if (is_written_in_place(path)) reject("only regular files can be split, and {} is not one", path);
  // --force would not replace it, and it would pass for a part of this job.
  if (const std::string next = numbered_path(path, compression, count + 1, count); status_of(next))
    fail(ErrorKind::io, "{} is left from a job with more files; remove those, or choose another name", next);
}

void write_numbered_files(const Output& output, const Layout& whole, Range range,
                          FunctionRef<u64(Range)> likely_max_bytes, WritePart write) {
  const std::vector<Range> parts = cut(range, output.split, likely_max_bytes);
  const Compression compression = whole.form.compression;
  check_may_number(output.path, compression, parts.size());
  const auto path_of = [&](u64 index) {
    return numbered_path(output.path, compression, index + 1, parts.size());
  };
  const std::string whole_job =
      formatted("{} split {}{}", whole.job, output.split, journal_ending_of(whole.form.edition));
  if (output.resume &&
      unfinished_job(output.path) == formatted("{} split {}", whole.outdated_job, output.split)) {
    Output afresh = output;
    afresh.resume = false;
    afresh.force = true;
    return write_numbered_files(afresh, whole, range, likely_max_bytes, write);
  }

  const auto output_of = [&](u64 index) {
    Output part = output;
    part.path = path_of(index);
    part.split = 0;
    return part;
  };

  // Lost files of a finished set are written again only if the first that is left is this job's.
  if (output.resume && !output.force && !unfinished_job(output.path)) {
    u64 lost = 0;
    while (lost < parts.size() && !status_of(path_of(lost))) ++lost;
    if (lost != 0 && lost < parts.size()) write(parts[lost], output_of(lost), lost + 1, parts.size());
  }

  // The journal has a record for each file that has been begun. All but the last of them are finished.
  Journal journal(output.path + ".journal", output.path);
  bool unfinished = false;  // a journal that has outlived all its files is of no account
  for (u64 index = 0; index < parts.size() && !unfinished; ++index)
    unfinished = (status_of(path_of(index)) || status_of(path_of(index) + ".partial")) && journal.job();
  u64 begun = 0;
  try {
    if (unfinished && journal.take_up(whole_job, output.resume, output.force, output.path, journal.path()))
      journal.replay([&](const Journal::Record& /*record*/) { return begun < parts.size() && ++begun != 0; });
    for (u64 index = begun; index < parts.size() && !output.resume; ++index)
      check_may_create(output, path_of(index));
    if (begun < parts.size() && !(output.resume && status_of(path_of(parts.size() - 1))))
      check_free_space(output.path, likely_max_bytes({parts[begun].first, range.last}));
  } catch (const Error&) {
    if (!unfinished) journal.remove();
    throw;
  }
  if (begun == 0) journal.start(whole_job);

  for (u64 index = 0; index < parts.size(); ++index) {
    Output part = output_of(index);
    if (index + 1 < begun && status_of(part.path)) continue;
    if (index + 1 == begun && status_of(part.path))
      part.force = true;  // it may be ours, or what --force was to replace
    const auto write_part = [&] { write(parts[index], part, index + 1, parts.size()); };
    const bool is_checked = output.resume && !part.force && status_of(part.path);
    try {
      if (is_checked) write_part();  // a file counts as begun only once it is known to be ours
    } catch (const Error&) {
      if (index == 0) journal.remove();
      throw;
    }
    if (index >= begun) journal.append(Journal::Record{index});
    if (!is_checked) write_part();
  }
  journal.remove();
}

}  // namespace sievekit::detail::inline io_layer
