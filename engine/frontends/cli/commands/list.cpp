#include "cli/commands/commands.hpp"

namespace sievekit::cli {
namespace {

void list(Call& call) {
  call.at_most_one({"--first", "--dist"});
  wide::Listing listing{.pattern = pattern_of(call), .count = call.number("--first")};
  if (listing.count) {
    for (const u128 start : call.wide_numbers(0, 1)) listing.start = start;
  } else {
    const WideRange range = call.wide_range();
    listing.start = range.first;
    listing.stop = range.last;
  }
  const wide::Listing part = call.shard_of(listing);
  call.searches_for(part);
  const Output output = list_output(call, listing.pattern, listing.start);
  carry_out(call, wide::plan_write_primes(part, output, call.options()));
}

}  // namespace

void add_list(Commands& commands) {
  commands.push_back({"list", "[START] STOP | --first N [START]",
                      "List primes or matches, as text, csv, tsv, json, jsonl, bfile, u32, u64, npy or primes",
                      "  sievekit list 100\n"
                      "  sievekit list --first 10 1e18\n"
                      "  sievekit list 1000 --pattern 0,2,6\n"
                      "  sievekit list 1e9 -o to-1e9.primes --resume",
                      list,
                      pattern_flags({{"--first", "N", "The first N from START on"},
                                     kResumeFlag,
                                     kIndexFlag,
                                     kShardFlag,
                                     {"--split", "SIZE", "Write numbered files of at most this size"}})});
}

}  // namespace sievekit::cli
