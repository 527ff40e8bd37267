#include "prime_files/merge.hpp"

#include "base/errors.hpp"
#include "prime_files/copy.hpp"

namespace sievekit::detail::inline prime_files_layer {
namespace {

// Otherwise its range is only its first row to its last.
bool states_its_range(const MergedPart& part) {
  return part.reader->origin().stored_range || part.reader->manifest();
}

WideRange firsts_of_part(const MergedPart& part) {
  return firsts_in(part.range, part.reader->origin().pattern);
}

std::string name_of_part(const MergedPart& part) {
  const std::string& path = part.reader->origin().path;
  const std::optional<Manifest>& manifest = part.reader->manifest();
  return manifest ? formatted("{} ({})", path, manifest->place_in_words()) : path;
}

// What is lost if no file has the matches that begin in `firsts`; empty if nothing is. Between stated ranges,
// any number counts.
std::string loss_in(WideRange firsts, bool is_stated, const Pattern& pattern) {
  if (firsts.empty()) return {};
  if (is_stated) return range_text(firsts);
  const std::optional<u128> missed = first_match_in(firsts, pattern);
  return missed ? formatted("the {} {}", pattern.members() == 1 ? "prime" : "match that begins at", *missed)
                : "";
}

void check_seam(const MergedPart& lower, const MergedPart& upper) {
  const std::string pair = formatted("{} and {}", name_of_part(lower), name_of_part(upper));
  const u128 last_first = firsts_of_part(lower).last;
  if (upper.range.first <= last_first) {
    const WideRange shared{upper.range.first, std::min(upper.range.last, lower.range.last)};
    fail(ErrorKind::bad_data, "{} overlap from {}", pair, range_text(shared));
  }
  const bool is_stated = states_its_range(lower) && states_its_range(upper);
  const std::string loss =
      loss_in({last_first + 1, upper.range.first - 1}, is_stated, lower.reader->origin().pattern);
  if (loss.empty()) return;
  if (is_stated) fail(ErrorKind::bad_data, "{} leave a gap from {}", pair, loss);
  fail(ErrorKind::bad_data, "{} leave a gap: {} lies between them", pair, loss);
}

// `firsts` is what lies beyond the part, at one end of the set.
void check_outer_end(const MergedPart& part, WideRange firsts, const char* which, WideRange wanted) {
  const std::string loss = loss_in(firsts, states_its_range(part), part.reader->origin().pattern);
  if (loss.empty()) return;
  fail(ErrorKind::bad_data,
       "a part is missing: the files should cover {}, but the {} is {}, and none has {}; add the rest, or give "
       "the range that is meant with --range",
       range_text(wanted), which, name_of_part(part), loss);
}

}  // namespace

WideRange whole_range_of(std::span<const MergedPart> parts) {
  WideRange whole = WideRange::none();
  const auto include = [&](WideRange range) {
    if (range.empty()) return;
    whole =
        whole.empty() ? range : WideRange{std::min(whole.first, range.first), std::max(whole.last, range.last)};
  };
  for (const MergedPart& part : parts) {
    part.reader->refuse_if_manifest_has_fault();
    include(part.range);
    if (const auto& manifest = part.reader->manifest()) include(manifest->whole);
  }
  return whole;
}

void merge_parts(std::span<const MergedPart> parts, WideRange wanted, const Output& output,
                 const Options& options) {
  if (parts.empty()) reject("there are no files to merge");
  const PrimeReader::Origin& model = parts.front().reader->origin();
  const WideRange firsts = firsts_in(wanted, model.pattern);
  std::vector<MergedPart> ordered;
  for (const MergedPart& part : parts) {
    const PrimeReader::Origin& own = part.reader->origin();
    if (describe_pattern(own.pattern) != describe_pattern(model.pattern))
      reject("{} and {} hold matches of different patterns", model.path, own.path);
    if (!(firsts_of_part(part) & firsts).empty()) ordered.push_back(part);
  }
  std::ranges::stable_sort(ordered, {}, [](const MergedPart& part) { return part.range.first; });

  if (ordered.empty()) {
    check_outer_end(parts.front(), firsts, "first", wanted);
  } else {
    for (size_t i = 1; i < ordered.size(); ++i) check_seam(ordered[i - 1], ordered[i]);
    check_outer_end(ordered.front(), firsts.below(ordered.front().range.first), "first", wanted);
    check_outer_end(ordered.back(), firsts.above(firsts_of_part(ordered.back()).last), "last", wanted);
  }

  std::vector<const PrimeReader*> readers;
  for (const MergedPart& part : ordered) {
    if (part.reader->chunks() != 0) readers.push_back(part.reader);
  }
  if (readers.empty()) readers.push_back(parts.front().reader);
  copy_rows(readers, wanted, output, options);
}

}  // namespace sievekit::detail::inline prime_files_layer
