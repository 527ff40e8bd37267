// The operands and flags of the questions that both sievekit and sievekit-mpi answer.
#pragma once

#include "console/carry_out.hpp"
#include "sievekit/tables.hpp"

namespace sievekit::cli {

// --dist, --dry-run, --tuplet, --pattern, --forms, --mod and --residue, then `more`.
std::vector<Flag> pattern_flags(std::initializer_list<Flag> more = {});
Pattern pattern_of(const Call& call, bool all_classes = false);  // the latter ignores --mod

// Its range, or the shard of that, and its pattern.
wide::Listing listing_of(const Call& call, bool all_classes = false);

// Whether --mod asks for every class.
bool wants_all_classes(const Call& call);

// The output of a list from `start`. Here --index-from can be "true".
Output list_output(const Call& call, const Pattern& pattern, u128 start);

// The output of rows about this range, or about its shard.
Output rows_output(const Call& call, WideRange whole);

// --dist, --dry-run, --min and --histogram, then `more`.
std::vector<Flag> gap_flags(std::initializer_list<Flag> more = {});
wide::GapListing gap_listing_of(const Call& call);

// The functions and the range, or its shard, of a table.
std::vector<Function> functions_of(const Call& call);
Range table_range_of(const Call& call);

// One for each of those functions.
void report_table_sums(const Call& call, Report& report, std::span<const WideSum> sums);

}  // namespace sievekit::cli
