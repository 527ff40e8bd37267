#include "console/questions.hpp"

#include "base/errors.hpp"
#include "base/number.hpp"
#include "base/text.hpp"

namespace sievekit::cli {

std::vector<Flag> pattern_flags(std::initializer_list<Flag> more) {
  std::vector<Flag> flags{
      kDistFlag,
      kDryRunFlag,
      {"--tuplet", "K", "Prime K-tuplets, for K from 2 (twins) to 32"},
      {"--pattern", "OFFSETS", "Primes at these offsets, such as 0,2,6 (up to 32)"},
      {"--consecutive", nullptr, "Only the matches with no other prime between their members"},
      {"--forms", "FORMS", "Primes n for which each form is prime too, such as 2n+1,4n+3"},
      {"--mod", "Q", "Only primes, or first members, that are A modulo Q"},
      {"--residue", "A", "Goes with --mod; without it, count gives every class"}};
  flags.insert(flags.end(), more);
  return flags;
}

Pattern pattern_of(const Call& call, bool all_classes) {
  call.at_most_one({"--tuplet", "--pattern", "--forms"});
  Pattern pattern;
  if (const auto members = call.number("--tuplet")) pattern = Pattern::tuplet(*members);
  if (const auto offsets = call.parsed("--pattern", detail::parse_number_list)) pattern = Pattern(*offsets);
  if (const auto forms = call.parsed("--forms", parse_forms)) pattern = Pattern::with_forms(*forms);
  if (call.has("--consecutive")) {
    if (pattern.members() == 1) detail::reject("--consecutive goes with --tuplet or --pattern");
    pattern = pattern.consecutive();
  }
  if (all_classes) return pattern;
  if (call.has("--mod") != call.has("--residue"))
    detail::reject("--mod and --residue go together, as in --mod 4 --residue 1");
  return pattern.congruent(call.number("--residue").value_or(0), call.number("--mod").value_or(1));
}

bool wants_all_classes(const Call& call) { return call.has("--mod") && !call.has("--residue"); }

wide::Listing listing_of(const Call& call, bool all_classes) {
  const WideRange range = call.wide_range();
  return call.shard_of({range.first, range.last, pattern_of(call, all_classes)});
}

Output list_output(const Call& call, const Pattern& pattern, u128 start) {
  return call.output([&]() -> u64 {
    if (start > detail::kMax64) detail::reject("--index-from true reaches 2^64-1, as pi does");
    if (start == 0 || call.is_dry_run() || pattern.members() > 1) return 1;
    Options options = call.options();
    options.algorithm = "auto";
    return count_matches(pattern, 0, static_cast<u64>(start) - 1, options) + 1;
  });
}

Output rows_output(const Call& call, WideRange whole) {
  Output output = call.output();
  output.whole_range = {whole.first, whole.last};
  return output;
}

std::vector<Flag> gap_flags(std::initializer_list<Flag> more) {
  std::vector<Flag> flags{kDistFlag,
                          kDryRunFlag,
                          {"--min", "G", "All gaps of G or more, not only the records"},
                          {"--histogram", nullptr, "GAP COUNT for each size that occurs"}};
  flags.insert(flags.end(), more);
  return flags;
}

wide::GapListing gap_listing_of(const Call& call) {
  call.at_most_one({"--min", "--histogram", "--first"});
  call.at_most_one({"--merit", "--histogram"});
  const WideRange range = call.wide_range();
  wide::GapListing listing{.start = range.first, .stop = range.last, .with_merit = call.has("--merit")};
  if (call.has("--histogram")) listing.kind = GapListing::Kind::histogram;
  if (call.has("--first")) listing.kind = GapListing::Kind::first_of_each_size;
  if (const auto least = call.number("--min")) {
    listing.kind = GapListing::Kind::at_least;
    listing.least = *least;
  }
  const auto shard = call.shard();
  if (!shard) return listing;
  if (!call.has("--min") && !call.has("--histogram"))
    detail::reject(
        "--shard needs --min or --histogram: a part cannot tell which of its gaps are records or first");
  return wide::shard_gaps(listing, shard->first, shard->second);
}

std::vector<Function> functions_of(const Call& call) {
  std::vector<Function> functions;
  for (const std::string_view name : detail::split(call.operands(1, 3)[0], ','))
    functions.push_back(function_named(name));
  return functions;
}

Range table_range_of(const Call& call) {
  const Range whole = call.range(1, 1);
  if (whole.first == 0) return whole;  // which every part refuses
  const wide::Listing part = call.shard_of({whole.first, whole.last});
  return {static_cast<u64>(part.start), static_cast<u64>(part.stop)};
}

void report_table_sums(const Call& call, Report& report, std::span<const WideSum> sums) {
  if (sums.size() == 1) return report_number(report, "sum", sums[0]);
  std::vector<std::string> texts;
  Json json;
  for (const std::string_view name : detail::split(call.operands(1, 3)[0], ',')) {
    const WideSum& sum = sums[texts.size()];
    texts.push_back(to_string(sum));
    json[std::string(name)] = json_number(sum);
  }
  report.line(detail::joined(texts, " "), [&] { return json; });
}

}  // namespace sievekit::cli
