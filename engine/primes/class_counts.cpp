#include "primes/class_counts.hpp"

#include <atomic>

#include "primes/bit_tally.hpp"
#include "primes/class_counter.hpp"
#include "primes/methods.hpp"

namespace sievekit::detail::inline primes_layer {

namespace {

// A few classes have counts, and a tally of bits, in each worker. Many have only one of each, which all share.
class SievedClassCounts {
 public:
  SievedClassCounts(Job& job, const ClassCountsQuestion& question)
      : job_(job),
        question_{question.pattern, {job.frame(), question.range, question.modulus}},
        tally_bytes_(is_every_prime(question.pattern) ? BitTally::bytes(question.modulus, question.range) : 0),
        sieve_(job, query()) {}

  ClassCounts run() {
    const Classes& classes = question_.classes;
    ClassCounts whole(classes);
    PerWorker<ClassCounts> parts(sieve_.workers());
    // Calls find(add), where `add` takes the index of a class and a count on this worker.
    const auto with_adder = [&](unsigned worker, const auto& find) {
      if (is_shared()) {
        return find([counts = whole.by_index().data()](u64 index, u64 count) {
          std::atomic_ref(counts[index]).fetch_add(count, std::memory_order_relaxed);
        });
      }
      find([counts = parts.get(worker, classes).by_index().data()](u64 index, u64 count) {
        counts[index] += count;
      });
    };
    const auto with_tally_visitor = [&](unsigned worker, const auto& find) {
      with_adder(worker, [&](const auto& add) {
        find([&](u64 member, u64 count) { add(classes.index_of_remainder(member), count); });
      });
    };

    PerWorker<ClassCounter> counters(sieve_.workers());
    PerWorker<BitTally> tallies(sieve_.workers());
    const auto tally_of = [&](unsigned worker) -> BitTally& {
      return tallies.get(is_shared() ? 0 : worker, job_.kernels(), classes.modulus());
    };
    if (tally_bytes_ != 0 && is_shared()) tally_of(0);
    sieve_.for_each([&](const SieveTask& task) {
      if (tally_bytes_ != 0 && task.planes == nullptr)
        return with_tally_visitor(task.worker,
                                  [&](const auto& visit) { tally_of(task.worker).add(task.segment(), visit); });
      with_adder(task.worker, [&](const auto& add) {
        counters.get(task.worker, question_).count(task, [&](const ClassShare& share) {
          add(share.index, share.count);
        });
      });
    });

    std::vector<BitTally*> used;
    tallies.each([&](BitTally& tally) { used.push_back(&tally); });
    const u64 stripes = used.empty() ? 0 : used[0]->stripes();
    execute_part(job_, sieve_.workers(), {"read tallies", used.size() * stripes}, [&](const Task& task) {
      with_tally_visitor(task.worker, [&](const auto& visit) {
        used[task.index / stripes]->flush(task.index % stripes, visit);
      });
    });
    parts.each([&](const ClassCounts& part) { whole.merge(part); });
    return whole;
  }

 private:
  [[nodiscard]] bool is_shared() const { return question_.classes.count() > kMaxPrivateClasses; }

  [[nodiscard]] Query query() const {
    const u64 counts = ClassCounts::bytes(question_.classes);
    Query query = question_.query();
    std::get<ClassRequest>(query.request).tallies_bits = tally_bytes_ != 0;
    query.memory = is_shared() ? Footprint{.shared = saturating_add(counts, tally_bytes_)}
                               : Footprint{.shared = counts, .per_worker = counts + tally_bytes_};
    return query;
  }

  Job& job_;
  ClassQuestion question_;
  u64 tally_bytes_;  // 0 if there is no tally
  SieveRun sieve_;
};

}  // namespace

void ClassCounts::merge(const ClassCounts& other) {
  for (size_t index = 0; index < counts_.size(); ++index) counts_[index] += other.counts_[index];
}

void ClassCounts::merge(std::span<const u64> words) {
  for (size_t i = 0; i + 1 < words.size(); i += 2) {
    const u64 index = classes_.index_of_residue(words[i]);
    if (index >= counts_.size()) fail(ErrorKind::bad_data, "the journal holds a damaged count");
    counts_[index] += words[i + 1];
  }
}

void ClassCounts::for_each(FunctionRef<void(u64 residue, u64 count)> visit) const {
  const u64 least_residue_at = std::min<u64>(classes_.index_of_residue(0), counts_.size());
  const auto visit_from = [&](u64 begin, u64 end) {
    for (u64 index = begin; index < end; ++index) {
      if (counts_[index] != 0) visit(classes_.residue_at(index), counts_[index]);
    }
  };
  visit_from(least_residue_at, counts_.size());
  visit_from(0, least_residue_at);
}

Work<ClassCounts> plan_class_counts(Job& job, const ClassCountsQuestion& question) {
  const Classes classes(job.frame(), question.range, question.modulus);
  if (!takes_formula_for_classes(job, {Total::count, question.range, &question.pattern}, question.modulus, 1))
    return plan_class_counts_by_sieve(job, question);
  return [classes, find = plan_totals_by_formula(job, Total::count, question.range, question.modulus)] {
    ClassCounts counts(classes);
    const std::vector<u128> totals = find();
    for (u64 residue = 0; residue < totals.size(); ++residue) {
      if (totals[residue] != 0)
        counts.by_index()[classes.index_of_residue(residue)] = static_cast<u64>(totals[residue]);
    }
    return counts;
  };
}

Work<ClassCounts> plan_class_counts_by_sieve(Job& job, const ClassCountsQuestion& question) {
  return work_of<SievedClassCounts>(job, question);
}

}  // namespace sievekit::detail::inline primes_layer
