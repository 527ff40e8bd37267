#include "sieve/linear/generations.hpp"

#include "base/errors.hpp"

namespace sievekit::detail {
namespace {

struct Memory {
  Buffer<u8> scratch;
  Buffer<u8> bits;
};

u64 block_width(const Job& job, Range range, unsigned lanes) {
  const u64 share = ceil_div(Segment::bytes_for(range), lanes);
  return 30 * round_up(std::min({share, u64{job.tuning().block_bytes}, kSegmentBytes}), 4);
}

// The range up to the table's end is served from the table, so that nothing is sieved twice.
class LinearSieve final : public Sieve {
 public:
  LinearSieve(const Request& request, const LinearMethod& method)
      : job_(request.job), method_(method), range_(request.range) {
    check_linear_limit(method.name, method.limit(), range_.last);
    table_end_ = std::min(range_.last, std::max(range_.last / method.least_prime, isqrt(range_.last) + 30));
    const Footprint footprint{PrimeTable::bytes(table_end_) + Products::bytes(method.least_prime, range_.last),
                              kSegmentBytes + allocated_size(method.scratch_per_byte * kSegmentBytes)};
    lanes_ =
        job_.fit(request.user + footprint, request.over({0, range_.last}).tasks(method.slowdown), method.name);
    memory_.grow(lanes_);
    job_.expect(Range{0, table_end_}.size() - range_.up_to(table_end_).size());
  }

  Batch next_batch() override {
    if (table_) return {};
    table_.emplace(table_end_);
    grow_table(job_, lanes_, method_, *table_, table_end_);
    products_.emplace(*table_, method_.least_prime, range_.last);
    return {stored().count() + fresh().count(), lanes_};
  }

  Segment segment(u64 index, unsigned lane) override {
    auto& [scratch, bits] = memory_.get(lane);
    if (index < stored().count()) return table_->copy(stored()[index], bits.room(kSegmentBytes));
    const Range range = fresh()[index - stored().count()];
    job_.advance(range.size());
    return method_.sieve(job_, *products_, range, scratch, bits);
  }

 private:
  [[nodiscard]] Pieces cut(Range part) const { return {part, block_width(job_, range_, lanes_), 30}; }
  [[nodiscard]] Pieces stored() const { return cut(range_.up_to(table_end_)); }
  [[nodiscard]] Pieces fresh() const { return cut(range_.above(table_end_)); }

  Job& job_;
  const LinearMethod& method_;
  Range range_;
  u64 table_end_ = 0;
  unsigned lanes_ = 1;
  std::optional<PrimeTable> table_;
  std::optional<Products> products_;
  PerLane<Memory> memory_;
};

}  // namespace

void check_linear_limit(const char* name, u64 limit, u64 last) {
  if (last <= limit) return;
  reject(std::string(name) + " reaches " + std::to_string(limit) + ", not " + std::to_string(last) +
         "; use the algorithm auto or eratosthenes-blocked");
}

void count_writes(const Job& job, std::span<const ProductRun> runs) {
  if (job.tuning().writes == nullptr) return;
  for (const ProductRun& run : runs) *job.tuning().writes += run.count;
}

void grow_table(Job& job, unsigned lanes, const LinearMethod& method, PrimeTable& table, u64 last) {
  PerLane<Memory> memory(lanes);
  const u64 least = method.least_prime;
  while (table.limit() < last) {
    // Below least^2 there is nothing to write, which is how the first generation needs no primes.
    const Range range = Range{table.limit() + 1, last}.up_to(std::max(table.limit() + 1, least) * least - 1);
    const unsigned busy = range.size() * method.slowdown < job.tuning().thread_grain ? 1 : lanes;
    const Products products(table, method.least_prime, range.last);
    table.extend(job, busy, range.last, block_width(job, range, busy), [&](Range piece, unsigned lane) {
      job.advance(piece.size());
      return method.sieve(job, products, piece, memory.get(lane).scratch, memory.get(lane).bits);
    });
  }
}

std::unique_ptr<Sieve> open_linear(const Request& request, const LinearMethod& method) {
  return std::make_unique<LinearSieve>(request, method);
}

}  // namespace sievekit::detail
