#include "sieve/sieve.hpp"

namespace sievekit::detail {

void for_each_segment(Job& job, Sieve& sieve, FunctionRef<void(const Segment&, unsigned)> visit) {
  for (Batch batch = sieve.next_batch(); batch.size != 0; batch = sieve.next_batch()) {
    job.for_each(batch.size, batch.lanes,
                 [&](u64 index, unsigned lane) { visit(sieve.segment(index, lane), lane); });
  }
}

u64 count_segments(Job& job, Sieve& sieve) {
  u64 count = 0;
  for (Batch batch = sieve.next_batch(); batch.size != 0; batch = sieve.next_batch()) {
    count += parallel_sum<u64>(job, batch.size, batch.lanes, [&](u64 index, unsigned lane) {
      return sieve.segment(index, lane).count(job.kernels());
    });
  }
  return count;
}

}  // namespace sievekit::detail
