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
#include "prime_files/write.hpp"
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
  call.searches_for(listing, rank_count());
  const Output output = cli::list_output(call, listing.pattern, range.first);
  if (output.path.empty()) reject("the ranks write files; name them with -o FILE");
  const Form form = listing_form(output, listing.pattern);
  const u64 count = call.number("--shards").value_or(default_shards(range));
  if (count == 0 || count > kMaxShards) reject("--shards must be from 1 to {}", kMaxShards);

  if (own_rank() == 0) check_may_number(output.path, form.compression, count);

  // A shard that was begun may have been finished just before a kill, so its file may be replaced. Any other
  // file that has taken a shard's name since the check is replaced only with --force.
  const Form first_form = in_first_edition(output, form.format);
  const auto writer = [&](History history) {
    return [&, history](Range chunk, const Options& options, WordsVisitor /*no_summary*/) {
      const Form own = history.has_former_name ? first_form : form;
      Output part = output;
      part.path = numbered_path(output.path, own.compression, chunk.first, count);
      part.format = name_of(own.format);
      part.force = output.force || history.was_begun;
      part.resume = output.resume && (history.was_begun || !output.force);
      const wide::Listing shard = wide::shard(listing, chunk.first, count);
      history.has_former_name ? write_list_as(own, shard, part, options)
                              : wide::write_primes(shard, part, options);
    };
  };
  const auto plan = [&](Range chunk, const Options& options) {
    return wide::plan_write_primes(wide::shard(listing, chunk.first, count), output, options).plan();
  };
  const auto check = [&](const Ledger& so_far) {
    const Compression compression = (so_far.has_former_name() ? first_form : form).compression;
    for (u64 index = 1; index <= count; ++index) {
      const std::string path = numbered_path(output.path, compression, index, count);
      if (so_far.is_finished(index) && !status_of(path))
        cli::tell(formatted("{} was finished, and is not here; it is not written again", path));
      if (so_far.was_begun(index)) continue;
      const bool is_checked = output.resume && !so_far.is_resumed();  // the job may have been finished
      if (!is_checked) check_may_create(output, path);
      check_may_create(output, path + ".partial");
    }
  };
  const auto name_in = [&](const Form& own) {
    const std::string format = own.format == Format::bfile
                                   ? formatted("bfile:{}", output.first_index.value_or(1))
                                   : journal_name_of(own.format);
    return formatted("list {} {}{} as {} in {} shards of {}{}", range.first, range.last,
                     describe_pattern(listing.pattern), format, count, checksum(output.path),
                     journal_ending_of(own.edition));
  };
  const Fold<void> fold{.chunks = {.name = name_in(form),
                                   .range = {1, count},
                                   .widths = {1, 1},
                                   .plan = plan,
                                   .summarise = writer({}),
                                   .former_name = name_in(first_form)},
                        .merge = [](const Ledger& /*ledger*/, const Options& /*options*/) {},
                        .check = [&](const std::string& journal) { check_apart(output, journal); }};
  share(call, {.fold = fold, .summariser_for = writer, .check_journal = check});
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
