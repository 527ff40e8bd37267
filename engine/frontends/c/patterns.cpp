#include <cstring>

#include "c/bridge.hpp"
#include "sievekit/reduce.hpp"
#include "sievekit/wide.hpp"

using namespace sievekit;
using namespace sievekit::c;

sievekit_status sievekit_pattern_new(const u64* offsets, size_t count, sievekit_pattern** pattern) {
  return answer(pattern, "pattern", [&] {
    const std::span<const u64> given = span_of(offsets, count, "offsets");
    return new sievekit_pattern{Pattern({given.begin(), given.end()})};
  });
}

sievekit_status sievekit_pattern_new_tuplet(size_t members, sievekit_pattern** pattern) {
  return answer(pattern, "pattern", [&] { return new sievekit_pattern{Pattern::tuplet(members)}; });
}

sievekit_status sievekit_pattern_new_forms(const char* forms, sievekit_pattern** pattern) {
  return answer(pattern, "pattern", [&] {
    return new sievekit_pattern{Pattern::with_forms(parse_forms(text_of(forms, "forms")))};
  });
}

sievekit_status sievekit_pattern_set_class(sievekit_pattern* pattern, u64 residue, u64 modulus) {
  return guarded([&] {
    Pattern& own = required(pattern, "pattern").pattern;
    own = own.congruent(residue, modulus);
  });
}

sievekit_status sievekit_pattern_set_consecutive(sievekit_pattern* pattern) {
  return guarded([&] {
    Pattern& own = required(pattern, "pattern").pattern;
    own = own.consecutive();
  });
}

size_t sievekit_pattern_members(const sievekit_pattern* pattern) {
  return pattern == nullptr ? 1 : pattern->pattern.members();
}

void sievekit_pattern_free(sievekit_pattern* pattern) { delete pattern; }

sievekit_status sievekit_count_matches(const sievekit_pattern* pattern, u64 start, u64 stop, u64* count,
                                       const sievekit_options* options) {
  return answer(count, "count",
                [&] { return count_matches(pattern_of(pattern), start, stop, options_of(options)); });
}

sievekit_status sievekit_sum_matches(const sievekit_pattern* pattern, u64 start, u64 stop, sievekit_int128* sum,
                                     const sievekit_options* options) {
  return answer(sum, "sum", [&] {
    return split(static_cast<int128>(sum_matches(pattern_of(pattern), start, stop, options_of(options))));
  });
}

sievekit_status sievekit_for_each_match_block(const sievekit_pattern* pattern, u64 start, u64 stop,
                                              sievekit_block_visitor visit, void* context,
                                              const sievekit_options* options) {
  return guarded([&] {
    for_each_match_block(pattern_of(pattern), start, stop, block_visitor(visit, context), options_of(options));
  });
}

sievekit_status sievekit_reduce_blocks(const sievekit_pattern* pattern, u64 start, u64 stop,
                                       size_t summary_size, sievekit_block_map map,
                                       sievekit_summary_merge merge, void* total, void* context,
                                       const sievekit_options* options) {
  return guarded([&] {
    if (map == nullptr) reject_null("map");
    if (merge == nullptr) reject_null("merge");
    const auto map_block = [&](std::span<const u64> members) -> detail::MergeStep {
      std::vector<std::max_align_t> summary(summary_size / sizeof(std::max_align_t) + 1);
      std::memset(summary.data(), 0, summary_size);
      cancel_if(map(members.data(), members.size(), summary.data(), context));
      return [&, summary = std::move(summary)] { cancel_if(merge(total, summary.data(), context)); };
    };
    detail::map_and_merge(Listing{start, stop, pattern_of(pattern)}, map_block, options_of(options));
  });
}

sievekit_status sievekit_count_by_residue(const sievekit_pattern* pattern, u64 start, u64 stop, u64 modulus,
                                          sievekit_count_visitor visit, void* context,
                                          const sievekit_options* options) {
  return sievekit_wide_count_by_residue(pattern, {start, 0}, {stop, 0}, modulus, visit, context, options);
}

sievekit_status sievekit_wide_count_matches(const sievekit_pattern* pattern, sievekit_uint128 start,
                                            sievekit_uint128 stop, u64* count,
                                            const sievekit_options* options) {
  return answer(count, "count", [&] {
    return wide::count_matches(pattern_of(pattern), join(start), join(stop), options_of(options));
  });
}

sievekit_status sievekit_wide_sum_matches(const sievekit_pattern* pattern, sievekit_uint128 start,
                                          sievekit_uint128 stop, sievekit_wide_sum* sum,
                                          const sievekit_options* options) {
  return answer(sum, "sum", [&] {
    return split_wide(wide::sum_matches(pattern_of(pattern), join(start), join(stop), options_of(options)));
  });
}

sievekit_status sievekit_wide_for_each_match_block(const sievekit_pattern* pattern, sievekit_uint128 start,
                                                   sievekit_uint128 stop, sievekit_offset_visitor visit,
                                                   void* context, const sievekit_options* options) {
  return guarded([&] {
    wide::for_each_match_block(pattern_of(pattern), join(start), join(stop), offset_visitor(visit, context),
                               options_of(options));
  });
}

sievekit_status sievekit_wide_for_first_matches(const sievekit_pattern* pattern, u64 n, sievekit_uint128 start,
                                                sievekit_offset_visitor visit, void* context,
                                                const sievekit_options* options) {
  return guarded([&] {
    wide::for_each_match_block({.start = join(start), .pattern = pattern_of(pattern), .count = n},
                               offset_visitor(visit, context), options_of(options));
  });
}

sievekit_status sievekit_wide_forecast_matches(const sievekit_pattern* pattern, sievekit_uint128 start,
                                               sievekit_uint128 stop, sievekit_forecast* forecast,
                                               const sievekit_options* options) {
  return answer(forecast, "forecast", [&] {
    const Forecast found =
        wide::forecast_matches({join(start), join(stop), pattern_of(pattern)}, options_of(options));
    return sievekit_forecast{found.matches, found.seconds, found.forbidding_prime};
  });
}

sievekit_status sievekit_wide_count_by_residue(const sievekit_pattern* pattern, sievekit_uint128 start,
                                               sievekit_uint128 stop, u64 modulus, sievekit_count_visitor visit,
                                               void* context, const sievekit_options* options) {
  return guarded([&] {
    wide::count_by_residue(pattern_of(pattern), join(start), join(stop), modulus, calling(visit, context),
                           options_of(options));
  });
}
