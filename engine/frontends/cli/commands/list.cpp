#include "base/errors.hpp"
#include "base/number.hpp"
#include "base/text.hpp"
#include "cli/commands/commands.hpp"

namespace sievekit::cli {
namespace {

std::pair<u64, u64> parse_shard(std::string_view text) {
  const auto parts = detail::split(text, '/');
  if (parts.size() != 2) detail::reject("{} is not of the form I/N, as in 3/16", detail::quote(text));
  return {detail::parse_number(parts[0]), detail::parse_number(parts[1])};
}

void list(Call& call) {
  call.at_most_one({"--first", "--dist"});
  Listing listing{.pattern = pattern_of(call), .count = call.number("--first")};
  if (listing.count) {
    for (const u64 start : call.numbers(0, 1)) listing.start = start;
  } else {
    const Range range = call.range();
    listing.start = range.first;
    listing.stop = range.last;
  }
  const auto part = call.parsed("--shard", parse_shard);
  const Output output = list_output(call, listing.pattern, listing.start);
  if (part) listing = shard(listing, part->first, part->second);
  carry_out(call, plan_write_primes(listing, output, call.options()));
}

}  // namespace

Output list_output(const Call& call, const Pattern& pattern, u64 start) {
  return call.output([&]() -> u64 {
    if (start == 0 || call.is_dry_run() || pattern.members() > 1) return 1;
    Options options = call.options();
    options.algorithm = "auto";
    return count_matches(pattern, 0, start - 1, options) + 1;
  });
}

void add_list(Commands& commands) {
  commands.push_back({"list", "[START] STOP | --first N [START]",
                      "List primes or matches, as text, csv, json, jsonl, bfile, u32, u64, npy or primes",
                      "  sievekit list 100\n"
                      "  sievekit list --first 10 1e18\n"
                      "  sievekit list 1000 --pattern 0,2,6\n"
                      "  sievekit list 1e9 -o to-1e9.primes --resume",
                      list,
                      pattern_flags({{"--first", "N", "The first N from START on"},
                                     kResumeFlag,
                                     kIndexFlag,
                                     {"--shard", "I/N", "Only part I (from 1) of N equal parts of the range"},
                                     {"--split", "SIZE", "Write numbered files of at most this size"}})});
}

}  // namespace sievekit::cli
