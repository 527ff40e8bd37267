// A caller's reduction over primes or matches.
#include "primes/fixed_blocks.hpp"
#include "primes/sieve_run.hpp"

namespace sievekit::detail::inline primes_layer {

namespace {

using MapMembers = std::function<MergeStep(std::span<const u64>)>;

struct Members {
  std::vector<u64> numbers;

  void append(const Members& next) { numbers.insert(numbers.end(), next.numbers.begin(), next.numbers.end()); }
};

// A block of primes has some thousands. Each further member makes matches about eight times as rare, or more.
u64 widest_block(const Pattern& pattern) {
  constexpr u64 kBitsForPrimes = 17;
  const u64 bits = kBitsForPrimes + 3 * (pattern.members() - 1) + std::bit_width(pattern.modulus()) - 1;
  return u64{1} << std::min<u64>(bits, 62);
}

class MatchReduction {
 public:
  MatchReduction(const Query& query, const MapMembers& map)
      : map_(map),
        members_(query.pattern->members()),
        firsts_(query.firsts()),
        class_(Progression::class_of(*query.pattern, {})),
        blocks_(firsts_, block_width(firsts_, kMinWidth, widest_block(*query.pattern))) {}

  [[nodiscard]] u64 width() const { return blocks_.width(); }

  // A task's matches are those of its blocks in turn. Only its first and its last can be shared.
  void map_task(const SieveTask& task, Members& open, ReaderClock& clock, MergeSteps& steps) {
    const u64 last_block = block_of(task.numbers.last);
    u64 block = block_of(task.numbers.first);
    const auto close_block = [&] { close(block, task.numbers, open, clock, steps); };
    task.read([&](std::span<const u64> run) {
      while (!run.empty()) {
        if (const u64 own = block_of(run[0]); own != block) {
          close_block();
          block = own;
        }
        const size_t size = members_up_to(blocks_[block].last, run);
        open.numbers.insert(open.numbers.end(), run.begin(), run.begin() + static_cast<i64>(size));
        run = run.subspan(size);
      }
    });
    close_block();
    if (block == last_block) return;
    block = last_block;
    close_block();
  }

  void finish() {
    while (const std::optional<Members> block = shared_.take_incomplete()) {
      if (block->numbers.empty()) continue;
      const MergeStep step = map(*block);
      in_host_mode(step)();
    }
  }

 private:
  static constexpr u64 kMinWidth = 256;

  [[nodiscard]] u64 block_of(u64 first) const { return (first - firsts_.first) / blocks_.width(); }

  [[nodiscard]] size_t members_up_to(u64 last_first, std::span<const u64> run) const {
    if (run[run.size() - members_] <= last_first) return run.size();
    size_t size = members_;
    while (run[size] <= last_first) size += members_;
    return size;
  }

  [[nodiscard]] MergeStep map(const Members& block) const {
    const HostFloatMode mode;
    return map_(block.numbers);
  }

  // Tasks leave out the numbers between the terms of a residue class, so it is the terms that are counted.
  void close(u64 block, Range own, Members& open, ReaderClock& clock, MergeSteps& steps) {
    const u64 terms = class_.terms(blocks_[block]).size();
    const u64 own_terms = class_.terms(blocks_[block] & own).size();
    if (own_terms != 0 && own_terms != terms)
      open = shared_.add(block, terms, own.first, own_terms, std::move(open)).value_or(Members());
    if (!open.numbers.empty()) clock.time([&] { steps.push_back(map(open)); });
    open.numbers.clear();
  }

  const MapMembers& map_;
  size_t members_;
  Range firsts_;
  Progression class_;
  Partition blocks_;
  SharedBlocks<Members> shared_;
};

}  // namespace

void map_and_merge(const Listing& listing, const MapMembers& map, const Options& options) {
  if (listing.count) reject("the first so many cannot be reduced in blocks; give a stop instead");
  if (listing.start <= listing.stop) largest_member(listing.pattern, listing.stop, kMax64);
  Job job(options);
  Query query{.range = {listing.start, listing.stop}, .pattern = &listing.pattern};
  MatchReduction reduction(query, map);
  query.min_reading_width = reduction.width();
  const u64 first_block_last = saturating_add(listing.start, reduction.width() - 1);
  run_for_reader(job, query, first_block_last, [&](SieveRun& sieve, ReaderClock& clock) {
    PerWorker<Members> open(sieve.workers());
    const auto map_task = [&](const SieveTask& task, MergeSteps& steps) {
      reduction.map_task(task, open.get(task.worker), clock, steps);
    };
    sieve.in_order<MergeSteps>(map_task, [](MergeSteps& steps) { return merge_all(steps); });
  });
  reduction.finish();
}

}  // namespace sievekit::detail::inline primes_layer
