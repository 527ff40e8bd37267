#include "sievekit/gaps.hpp"

#include "cli/chunks/checkpoint.hpp"
#include "cli/commands/commands.hpp"

namespace sievekit::cli {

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
  if (!call.has("--shard")) return listing;
  if (!call.has("--min") && !call.has("--histogram"))
    detail::reject(
        "--shard needs --min or --histogram: a part cannot tell which of its gaps are records or first");
  const wide::Listing part = call.shard_of({range.first, range.last});
  return gaps_that_begin_in({part.start, part.stop}, listing);
}

namespace {

void gaps(Call& call) {
  if (call.has("--checkpoint")) return run_with_checkpoint(call, gaps_in_chunks(call));
  carry_out(call, wide::plan_write_gaps(gap_listing_of(call), call.output(), call.options()));
}

}  // namespace

void add_gaps(Commands& commands) {
  commands.push_back(
      {"gaps", "[START] STOP", "List record gaps between primes, as GAP PRIME",
       "  sievekit gaps 1e9\n"
       "  sievekit gaps 1e9 --min 250\n"
       "  sievekit gaps 1e6 --histogram",
       gaps,
       gap_flags({{"--first", nullptr, "The first gap of each size"},
                  {"--merit", nullptr, "Add a column: the gap divided by the logarithm of its prime"},
                  kResumeFlag,
                  kShardFlag,
                  kCheckpointFlag})});
}

}  // namespace sievekit::cli
