#include "services/services.hpp"

#include "games/builder.hpp"
#include "prime_files/write.hpp"
#include "primes/methods.hpp"
#include "tables/run.hpp"

namespace sievekit::services {

using namespace detail;

Setup setup_of(const Options& options) {
  const detail::Job job(options);
  return {job.kernels().name, job.tuning()};
}

void check_sieve_algorithm(const Options& options) { detail::variant_named(options.algorithm); }

void check_table_range(std::uint64_t start, std::uint64_t stop) { detail::table_range(start, stop); }

void check_listing(const Listing& listing, const Output& output, const Options& options) {
  detail::check_listing(listing, output, options);
}

Factorisations factor_each(std::span<const u64> numbers, const Options& options) {
  Factorisations all{{0}, {}};
  if (numbers.empty()) return all;
  Job::require_room(saturating_mul(numbers.size(), 2 * kFactorListBytes), "these factors");
  Job job(options);
  const Partition parts({0, numbers.size() - 1}, 1024);
  execute_in_order<FactorLists>(
      job, job.plan("factoring each number", {"factor", parts.count(), numbers.size()}, {}, parts.count()),
      [&](const Task& task, FactorLists& lists) {
        lists.clear();
        for (const u64 n : numbers.subspan(parts[task.index].first, parts[task.index].size()))
          lists.add(factorize(n));
      },
      [&](const FactorLists& lists) {
        const FactorBlock block = lists.block(0);
        for (const u32 end : block.ends) all.first.push_back(all.second.size() + end);
        all.second.insert(all.second.end(), block.primes.begin(), block.primes.end());
        return true;
      });
  return all;
}

Rule rule_named(std::string_view text, const Options& options) {
  return detail::RuleData::parse(text, options);
}

detail::Format listing_format(const Output& output, const Pattern& pattern) {
  return detail::listing_format(output, pattern);
}

std::string describe_pattern(const Pattern& pattern) { return detail::describe_pattern(pattern); }

}  // namespace sievekit::services
