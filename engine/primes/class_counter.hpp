// Counts the matches of a sieve's tasks by the residue class of their first members, and perhaps adds those up.
//
// Where it can, the blocked sieve keeps each of its planes within one class, and counts those. Otherwise each
// match is divided by the modulus.
#pragma once

#include "base/array.hpp"
#include "base/marks.hpp"
#include "primes/classes.hpp"
#include "primes/run_sums.hpp"
#include "primes/sieve_run.hpp"

namespace sievekit::detail::inline primes_layer {

struct ClassQuestion {
  const Pattern& pattern;
  Classes classes;

  // If there are any, matches are counted apart for each mark: the first at or after their last member.
  std::optional<Marks> cuts{};
  bool with_sums = false;

  // The caller adds the memory of its own totals.
  [[nodiscard]] Query query() const {
    Query query{.range = classes.range(), .pattern = &pattern};
    if (with_sums || (cuts && classes.modulus() > kMaxPrivateClasses)) return query;
    query.request = ClassRequest{.modulus = classes.modulus(), .cut_width = cuts ? cuts->step() : 0};
    return query;
  }
};

// Some matches of one class.
struct ClassShare {
  u64 mark;   // from which they count, if there are cuts
  u64 index;  // of the class
  u64 count;
  u128 offsets;  // the sum of their first members, if that was asked for
};

// One worker's. Its visitors take a ClassShare that has matches, and marks come in order within a task.
class ClassCounter {
 public:
  explicit ClassCounter(const ClassQuestion& question)
      : question_(question), classes_(question.classes), span_(question.pattern.span()) {}

  template <class Visit>
  void count(const SieveTask& task, const Visit& visit) {
    if (task.planes != nullptr)
      return question_.cuts ? count_cut_planes(task, visit) : count_planes(task, visit);
    count_matches(task, visit);
  }

 private:
  // For the offsets that leave this remainder.
  template <class Visit>
  void pass_on(u64 mark, u64 remainder, u64 count, const Visit& visit) const {
    if (count != 0) visit(ClassShare{mark, classes_.index_of_remainder(remainder), count, 0});
  }

  template <class Visit>
  void count_planes(const SieveTask& task, const Visit& visit) {
    task.planes->count_classes(task, {}, [&](size_t /*piece*/, u64 member, u64 count) {
      pass_on(0, member % classes_.modulus(), count, visit);
    });
  }

  template <class Visit>
  void count_cut_planes(const SieveTask& task, const Visit& visit) {
    const u64 modulus = classes_.modulus();
    find_pieces(task);
    counts_.assign(piece_marks_.size() * modulus, 0);
    task.planes->count_classes(task, last_terms_, [&](size_t piece, u64 member, u64 count) {
      counts_[piece * modulus + member % modulus] += count;
    });
    for (size_t piece = 0; piece < piece_marks_.size(); ++piece) {
      for (u64 remainder = 0; remainder < modulus; ++remainder)
        pass_on(piece_marks_[piece], remainder, counts_[piece * modulus + remainder], visit);
    }
  }

  template <class Visit>
  void count_matches(const SieveTask& task, const Visit& visit) const {
    const size_t members = question_.pattern.members();
    task.read([&](std::span<const u64> run) {
      while (!run.empty()) {
        const u64 mark = question_.cuts ? question_.cuts->from(run[0] + span_) : kMax64;
        const std::span<const u64> part = matches_up_to(mark, run);
        run = run.subspan(part.size());
        if (classes_.modulus() == 1) {
          const u128 offsets = question_.with_sums ? sum_of_first_members(part, members) : 0;
          visit(ClassShare{mark, 0, part.size() / members, offsets});
        } else {
          classes_.for_each_match(part, members, [&](u64 index, u64 n) {
            visit(ClassShare{mark, index, 1, n});
          });
        }
      }
    });
  }

  // The matches at the front of a run that end at the mark or before it. The first does.
  [[nodiscard]] std::span<const u64> matches_up_to(u64 mark, std::span<const u64> run) const;

  // Cuts a task at the marks.
  void find_pieces(const SieveTask& task);

  const ClassQuestion& question_;
  const Classes& classes_;
  u64 span_;
  Array<u64> piece_marks_;
  Array<u64> last_terms_;  // of each piece but the last
  Array<u64> counts_;      // by piece and remainder
};

}  // namespace sievekit::detail::inline primes_layer
