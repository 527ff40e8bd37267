#include "sievekit/gaps.hpp"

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

GapListing gap_listing_of(const Call& call) {
  call.at_most_one({"--min", "--histogram", "--first"});
  call.at_most_one({"--merit", "--histogram"});
  const Range range = call.range();
  GapListing listing{.start = range.first, .stop = range.last, .with_merit = call.has("--merit")};
  if (call.has("--histogram")) listing.kind = GapListing::Kind::histogram;
  if (call.has("--first")) listing.kind = GapListing::Kind::first_of_each_size;
  if (const auto least = call.number("--min")) {
    listing.kind = GapListing::Kind::at_least;
    listing.least = *least;
  }
  return listing;
}

namespace {

void gaps(Call& call) { carry_out(call, plan_write_gaps(gap_listing_of(call), call.output(), call.options())); }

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
                  kResumeFlag})});
}

}  // namespace sievekit::cli
