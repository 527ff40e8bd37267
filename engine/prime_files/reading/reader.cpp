#include "prime_files/reading/reader.hpp"

#include "base/errors.hpp"
#include "base/text.hpp"
#include "io/output/safe_file.hpp"
#include "io/words.hpp"
#include "sieve/eratosthenes/planes.hpp"

namespace sievekit::detail::inline prime_files_layer {
namespace {

// The first index below `end` for which `holds` is false. It is true of all before that one.
u64 first_not(u64 end, FunctionRef<bool(u64)> holds) {
  u64 low = 0;
  while (low < end) {
    const u64 middle = low + (end - low) / 2;
    if (holds(middle)) {
      low = middle + 1;
    } else {
      end = middle;
    }
  }
  return low;
}

constexpr std::string_view kIfChanged = "; if the file was changed on purpose, remove the manifest";

// What describe_pattern has written, without the class of all numbers.
std::string selection_in_words(std::string_view described) {
  constexpr std::string_view kNoClass = "residue 0 mod 1";
  if (described.ends_with(kNoClass)) described.remove_suffix(kNoClass.size());
  return described.empty() ? "all primes" : quote(trim(described));
}

// The number from `start` on that has this low word.
u128 whole_number(u64 low_word, u128 start) { return start + (low_word - static_cast<u64>(start)); }

}  // namespace

void PrimeReader::refuse(const std::string& cause) const {
  fail(ErrorKind::bad_data, "{} {}", origin_.path, cause);
}

std::string PrimeReader::misfit_of(const Manifest& manifest) const {
  if (const std::string given(trim(describe_pattern(origin_.pattern))); manifest.pattern != given) {
    return formatted(
        "it was written for {}, and is being read for {}; give the selection that it was written for",
        selection_in_words(manifest.pattern), selection_in_words(given));
  }
  if (manifest.count != rows())
    return formatted("the file should have {} rows, and has {}{}", manifest.count, rows(), kIfChanged);
  const bool stores_other_range =
      origin_.stored_range && !manifest.range.empty() && origin_.stored_range != manifest.range;
  if (stores_other_range || count(firsts_in(manifest.range, origin_.pattern)) != rows())
    return formatted("the file should cover {} to {}{}", manifest.range.first, manifest.range.last, kIfChanged);
  return {};
}

void PrimeReader::find_manifest() {
  try {
    manifest_ = read_manifest(origin_.path);
    if (manifest_) manifest_fault_ = misfit_of(*manifest_);
  } catch (const Error& error) {
    manifest_fault_ = formatted("{}{}", error.what(), kIfChanged);
  }
  if (!manifest_fault_.empty()) manifest_.reset();
}

void PrimeReader::refuse_if_manifest_has_fault() const {
  if (manifest_fault_.empty()) return;
  refuse(formatted("does not fit its manifest {}: {}", manifest_path(origin_.path), manifest_fault_));
}

void PrimeReader::require_size(u64 size, u64 expected) const {
  if (size == expected) return;
  refuse(formatted("{}: it has {} bytes, not {}", size < expected ? "is cut short" : "has bytes after its end",
                   size, expected));
}

u64 PrimeReader::checksum_of(Job& job, const StoredBytes& file, u64 bytes) const {
  u64 sum = origin_.plain_bytes;
  for (u64 offset = 0; offset < bytes; offset += kMiB, job.poll())
    sum = checksum(file.read_at(offset, std::min(kMiB, bytes - offset)), sum);
  return sum;
}

Range PrimeReader::chunks_in(WideRange range) const {
  const auto begun_by = [&](u128 n) {
    return first_not(chunks(), [&](u64 chunk) { return start_of(chunk) <= n; });
  };
  const u64 end = range.empty() ? 0 : begun_by(range.last);
  return end == 0 ? Range::none() : Range{saturating_sub(begun_by(range.first), 1), end - 1};
}

std::span<u64> PrimeReader::load(u64 chunk, WideRange range, LoadedChunk& loaded) const {
  load(chunk, loaded);
  const std::span<u64> members = loaded.members.span();
  const auto first_of = [&, start = start_of(chunk)](u64 row) {
    return whole_number(members[row * columns()], start);
  };
  const u64 rows = members.size() / columns();
  const u64 begin = first_not(rows, [&](u64 row) { return first_of(row) < range.first; });
  const u64 end = first_not(rows, [&](u64 row) { return first_of(row) <= range.last; });
  return members.subspan(begin * columns(), saturating_sub(end, begin) * columns());
}

u64 PrimeReader::rows_below(u128 n) const {
  const Range below = n == 0 ? Range::none() : chunks_in({0, n - 1});
  if (below.empty()) return 0;
  LoadedChunk loaded;
  return rows_before(below.last) + load(below.last, {0, n - 1}, loaded).size() / columns();
}

u64 PrimeReader::count(WideRange range) const {
  if (range.empty()) return 0;
  return saturating_sub(range.last == kMax128 ? rows() : rows_below(range.last + 1), rows_below(range.first));
}

std::vector<u128> PrimeReader::row(u64 index) const {
  const u64 chunk = first_not(chunks(), [&](u64 one) { return rows_before(one) <= index; }) - 1;
  LoadedChunk loaded;
  load(chunk, loaded);
  const u64 within = index - rows_before(chunk);
  if (within >= loaded.members.size() / columns()) refuse("is damaged: its index does not ascend");
  const auto members = loaded.members.span().subspan(within * columns(), columns());
  const u128 first = whole_number(members[0], start_of(chunk));
  std::vector<u128> whole;
  for (const LinearForm& form : origin_.pattern.forms()) whole.push_back(value_of(form, first));
  for (const u64 member : members.subspan(whole.size())) whole.push_back(whole_number(member, first));
  return whole;
}

std::string row_fault(u128 previous, std::span<const u128> row, const Pattern& pattern) {
  const u128 first = row[0];
  if (first < 2) return formatted("{} is extra: it is not prime", first);
  if (first == previous) return formatted("{} is extra: it is repeated", first);
  if (first < previous) return formatted("{} comes after {}, so one of them is misplaced", first, previous);
  const auto has_shape = [&](const std::vector<u64>& offsets) {
    const Progression shape{.offsets = offsets, .forms = pattern.forms(), .frame = {first}};
    size_t matching = 1;
    while (matching < row.size() && row[matching] == shape.member(matching, 0)) ++matching;
    return matching == row.size() && first <= shape.last_first(kMax128);
  };
  if (std::ranges::none_of(pattern.shapes(), has_shape))
    return formatted("the {} numbers from {} to {} do not have the pattern", row.size(), first, row.back());
  if (pattern.modulus() > 1 && first % pattern.modulus() != pattern.residue())
    return formatted("{} is not {} modulo {}", first, pattern.residue(), pattern.modulus());
  return {};
}

}  // namespace sievekit::detail::inline prime_files_layer
