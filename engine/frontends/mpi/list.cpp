// Here the range that is shared out is that of the shards' numbers, and each rank writes its shards itself.
#include "base/errors.hpp"
#include "chunks/late_output.hpp"
#include "console/console.hpp"
#include "io/file.hpp"
#include "io/output/safe_file.hpp"
#include "io/output/split.hpp"
#include "io/words.hpp"
#include "mpi/commands.hpp"
#include "mpi/world.hpp"
#include "primes/parts.hpp"

namespace sievekit::mpi {

using namespace detail;

namespace {

constexpr u64 kMaxShards = 100'000;

// It must not depend on the ranks, of which a resumed job may have more or fewer.
u64 default_shards(WideRange range) {
  return std::clamp<u64>(range.size() / std::max<u64>(1'000'000'000, chunk_widths(range).first), 1, 4096);
}

void shared_list(cli::Call& call) {
  const WideRange range = call.wide_range();
  const wide::Listing listing{range.first, range.last, cli::pattern_of(call)};
  const Output output = cli::list_output(call, listing.pattern, range.first);
  if (output.path.empty()) reject("the ranks write files; name them with -o FILE");
  const Form form = listing_form(output, listing.pattern);
  const u64 count = call.number("--shards").value_or(default_shards(range));
  if (count == 0 || count > kMaxShards) reject("--shards must be from 1 to {}", kMaxShards);

  if (own_rank() == 0) check_may_number(output.path, form.compression, count);

  // A shard that was begun may have been finished just before a kill, so its file may be replaced. Any other
  // file that has taken a shard's name since the check is replaced only with --force.
  const auto writer = [&](bool replaces) {
    return [&, replaces](Range chunk, const Options& options, WordsVisitor /*no_summary*/) {
      Output part = output;
      part.path = numbered_path(output.path, form.compression, chunk.first, count);
      part.format = name_of(form.format);
      part.force = output.force || replaces;
      part.resume = output.resume && (replaces || !output.force);
      wide::write_primes(wide::shard(listing, chunk.first, count), part, options);
    };
  };
  const auto plan = [&](Range chunk, const Options& options) {
    return wide::plan_write_primes(wide::shard(listing, chunk.first, count), output, options).plan();
  };
  const auto check = [&](const Ledger& so_far) {
    for (u64 index = 1; index <= count; ++index) {
      const std::string path = numbered_path(output.path, form.compression, index, count);
      if (so_far.is_finished(index) && !status_of(path))
        cli::tell(formatted("{} was finished, and is not here; it is not written again", path));
      if (so_far.was_begun(index)) continue;
      const bool is_checked = output.resume && !so_far.is_resumed();  // the job may have been finished
      if (!is_checked) check_may_create(output, path);
      check_may_create(output, path + ".partial");
    }
  };
  const std::string name = formatted(
      "list {} {}{} as {} in {} shards of {}", range.first, range.last, describe_pattern(listing.pattern),
      form.format == Format::bfile ? formatted("bfile:{}", output.first_index.value_or(1))
                                   : journal_name_of(form.format),
      count, checksum(output.path));
  const Fold<void> fold{.chunks = {name, {1, count}, {1, 1}, plan, writer(false)},
                        .merge = [](const Ledger& /*ledger*/, const Options& /*options*/) {},
                        .check = [&](const std::string& journal) { check_apart(output, journal); }};
  share(call, {.fold = fold, .summarise_again = writer(true), .check_journal = check});
}

}  // namespace

void add_list(cli::Commands& commands) {
  commands.push_back(
      {"list", "[START] STOP -o FILE", "Write primes or matches as numbered shards, for 'sievekit file merge'",
       "  mpirun -n 4 sievekit-mpi list 1e11 -o part.primes --resume\n"
       "  sievekit file merge all.primes part-*.primes",
       shared_list,
       cli::pattern_flags({{"--shards", "N", "How many files (default: one for each 1e9, up to 4096)"},
                           cli::kIndexFlag,
                           kJournalFlag,
                           kResumeFlag})});
}

}  // namespace sievekit::mpi
