#include "primes/class_counter.hpp"

#include "sieve/eratosthenes/planes.hpp"

namespace sievekit::detail::inline primes_layer {

std::span<const u64> ClassCounter::matches_up_to(u64 mark, std::span<const u64> run) const {
  const size_t members = question_.pattern.members();
  if (run[run.size() - members] + span_ <= mark) return run;
  size_t size = members;
  while (run[size] + span_ <= mark) size += members;
  return run.first(size);
}

void ClassCounter::find_pieces(const SieveTask& task) {
  const Marks& marks = question_.cuts.value();  // NOLINT(bugprone-unchecked-optional-access)
  const Progression firsts = Progression::class_of(question_.pattern, task.frame);
  piece_marks_.clear();
  last_terms_.clear();
  const Range ends{task.numbers.first + span_, task.numbers.last + span_};  // of the task's matches
  marks.for_each_in(ends.below(ends.last), [&](u64 mark) {
    piece_marks_.push_back(mark);
    last_terms_.push_back(firsts.terms({0, mark - span_}).last);
  });
  piece_marks_.push_back(marks.from(ends.last));
}

}  // namespace sievekit::detail::inline primes_layer
