#include "sievekit/gaps.hpp"

#include "cli/commands/commands.hpp"

namespace sievekit::cli {

namespace {

void gaps(Call& call) {
  const wide::GapListing listing = gap_listing_of(call);
  carry_out(call, wide::plan_write_gaps(listing, rows_output(call, call.wide_range()),
                                        call.options_with_checkpoint()));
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
