// A sum of heaps is lost exactly when the XOR of their values is 0.
#include "games/sum.hpp"
#include "games/values.hpp"

namespace sievekit {

using namespace detail;

namespace {

// The moves of one kind that give a heap a target value. Each leaves `part`, and after a split `rest - part`
// too.
struct MoveKind {
  Range parts;
  std::optional<u64> rest{};
};

class HeapSum final : public Sum {
 public:
  // Plans the table.
  HeapSum(Job& job, const RuleData& rule, std::span<const u64> heaps)
      : job_(job),
        rule_(rule),
        heaps_(heaps),
        largest_(heaps.empty() ? 0 : std::ranges::max(heaps)),
        values_(job, rule_, largest_) {}

  void evaluate() override {
    values_.finish();
    for (const u64 heap : heaps_) total_ ^= values_.at(heap);
    takes_ = rule_.finite;
    if (!rule_.named) return;
    for (const u64 move : rule_.moves_up_to(largest_)) takes_.push_back({move, move});
  }

  [[nodiscard]] u64 value(u64 heap) const { return values_.at(heap); }
  [[nodiscard]] bool first_wins() const override { return total_ != 0; }

  void each_winning_move(Visitor visit) override {
    for (size_t index = 0; index < heaps_.size() && first_wins(); ++index) {
      const u64 target = total_ ^ value(heaps_[index]);
      std::vector<MoveKind> kinds = kinds_of(heaps_[index]);
      std::erase_if(kinds, [&](MoveKind& kind) { return !find(kind, target); });
      const auto later = [&](const MoveKind& a, const MoveKind& b) {
        return a.parts.first != b.parts.first ? a.parts.first > b.parts.first
                                              : after(index, a) > after(index, b);
      };
      for (std::ranges::make_heap(kinds, later); !kinds.empty(); job_.poll()) {
        std::ranges::pop_heap(kinds, later);
        if (!visit(after(index, kinds.back()))) return;
        kinds.back().parts = kinds.back().parts.above(kinds.back().parts.first);
        if (find(kinds.back(), target)) {
          std::ranges::push_heap(kinds, later);
        } else {
          kinds.pop_back();
        }
      }
    }
  }

  [[nodiscard]] u128 count_winning_moves() override {
    u128 count = 0;
    for (const u64 heap : first_wins() ? heaps_ : heaps_.first(0)) {
      job_.poll();
      for (const MoveKind& kind : kinds_of(heap)) count += count_moves(kind, total_ ^ value(heap));
    }
    return count;
  }

 private:
  [[nodiscard]] std::vector<MoveKind> kinds_of(u64 heap) const {
    std::vector<MoveKind> kinds;
    for (const Range run : takes_) {
      if (run.first <= heap) kinds.push_back({{saturating_sub(heap, run.last), heap - run.first}});
    }
    if (std::ranges::binary_search(rule_.emptying, heap)) kinds.push_back({{0, 0}});
    for (const u32 take : rule_.reducing) {
      if (take < heap) kinds.push_back({{heap - take, heap - take}});
    }
    for (const u32 take : rule_.splitting) kinds.push_back({{1, rule_.smaller_parts(heap, take)}, heap - take});
    return kinds;
  }

  [[nodiscard]] u64 value_after(const MoveKind& kind, u64 part) const {
    return value(part) ^ (kind.rest ? value(*kind.rest - part) : 0);
  }

  // With a period, the values have all come round within the table's length.
  [[nodiscard]] Range before_repeats(const MoveKind& kind) const {
    return kind.parts & Range::starting(kind.parts.first, values_.table().size());
  }

  // Each part in the last period of those that are looked at stands for its repeats.
  [[nodiscard]] u128 count_moves(const MoveKind& kind, u64 target) const {
    if (const auto& form = values_.closed_form()) return form->count_in(kind.parts, target);
    const u64 period = values_.period() ? values_.period()->period : 0;
    const Range once = before_repeats(kind);
    u128 count = 0;
    for (u64 i = 0; i < once.size(); ++i) {
      const u64 part = once.first + i;
      if (value_after(kind, part) != target) continue;
      count += once.last - part < period ? 1 + (kind.parts.last - part) / period : 1;
    }
    return count;
  }

  // Moves the kind's first part up to the next that gives the target.
  bool find(MoveKind& kind, u64 target) const {
    if (const auto& form = values_.closed_form()) {
      const std::optional<u64> part = form->first_in(kind.parts, target);
      if (part) kind.parts.first = *part;
      return part.has_value();
    }
    for (u64 left = before_repeats(kind).size(); left > 0; --left, ++kind.parts.first) {
      if (value_after(kind, kind.parts.first) == target) return true;
    }
    return false;
  }

  [[nodiscard]] std::vector<u64> after(size_t index, const MoveKind& kind) const {
    std::vector<u64> heaps(heaps_.begin(), heaps_.end());
    heaps[index] = kind.parts.first;
    if (kind.rest) heaps.insert(heaps.begin() + static_cast<i64>(index) + 1, *kind.rest - kind.parts.first);
    return heaps;
  }

  Job& job_;
  const RuleData& rule_;
  std::span<const u64> heaps_;
  u64 largest_;
  SgValues values_;
  std::vector<Range> takes_;
  u64 total_ = 0;
};

std::shared_ptr<Sum> open_sum(Job& job, const RuleData& rule, std::span<const u64> heaps) {
  if (rule.is_board()) return open_board_sum(job, rule, heaps);
  refuse_misere_sum(rule.play, heaps.size());
  return rule.is_misere() ? open_misere_heap(job, rule, heaps[0]) : open_heap_sum(job, rule, heaps);
}

template <class Result>
Planned<Result> plan_question(const Rule& rule, std::span<const u64> heaps, const Options& options,
                              std::function<Result(Sum&)> ask) {
  return planned<Result>(options,
                         [rule, own = std::vector(heaps.begin(), heaps.end()), ask = std::move(ask)](Job& job) {
                           return [&ask, sum = open_sum(job, RuleData::of(rule), own)] {
                             sum->evaluate();
                             return ask(*sum);
                           };
                         });
}

}  // namespace

std::unique_ptr<Sum> detail::open_heap_sum(Job& job, const RuleData& rule, std::span<const u64> heaps) {
  return std::make_unique<HeapSum>(job, rule, heaps);
}

Planned<Outcome> plan_solve_sum(const Rule& rule, std::span<const u64> heaps, const Options& options) {
  return plan_question<Outcome>(rule, heaps, options, [](Sum& sum) {
    Outcome outcome{sum.first_wins(), {}};
    sum.each_winning_move([&](std::span<const u64> after) {
      outcome.after.assign(after.begin(), after.end());
      return false;
    });
    return outcome;
  });
}

Planned<void> plan_for_each_sum_move(const Rule& rule, std::span<const u64> heaps, const MoveVisitor& visit,
                                     const Options& options) {
  return plan_question<void>(rule, heaps, options, [visit](Sum& sum) {
    sum.each_winning_move([&](std::span<const u64> after) {
      in_host_mode(visit)(after);
      return true;
    });
  });
}

Planned<u128> plan_count_sum_moves(const Rule& rule, std::span<const u64> heaps, const Options& options) {
  return plan_question<u128>(rule, heaps, options, [](Sum& sum) { return sum.count_winning_moves(); });
}

Outcome solve_sum(const Rule& rule, std::span<const u64> heaps, const Options& options) {
  return plan_solve_sum(rule, heaps, options).run();
}

void for_each_sum_move(const Rule& rule, std::span<const u64> heaps, const MoveVisitor& visit,
                       const Options& options) {
  plan_for_each_sum_move(rule, heaps, std::cref(visit), options).run();
}

u128 count_sum_moves(const Rule& rule, std::span<const u64> heaps, const Options& options) {
  return plan_count_sum_moves(rule, heaps, options).run();
}

}  // namespace sievekit
