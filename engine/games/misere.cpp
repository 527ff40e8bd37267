#include "games/misere.hpp"

#include "base/errors.hpp"
#include "games/sum.hpp"
#include "games/values.hpp"

namespace sievekit::detail::inline games_layer {

ShiftedGame::ShiftedGame(const RuleData& misere)
    : normal(misere), shift(misere.named ? misere.moves_up_to(2).at(0) : misere.finite.at(0).first) {
  normal.play = Play::normal;
}

MisereOctal::MisereOctal(Job& job, const RuleData& rule, u64 last) : job_(job), rule_(rule), last_(last) {
  sg_algorithm_named(job.algorithm());  // which rejects a wrong name
  if (last > kLastHeap) fail(ErrorKind::memory, "misere play of an octal game ends at heap {}", kLastHeap);
  job.plan("a walk up the heaps", {"walk", 1}, {}, 1);
  job.expect(last);
}

void MisereOctal::for_each_cold_heap(FunctionRef<void(u64)> visit) const {
  u128 takes = 0;
  for (const u32 take : rule_.reducing) takes |= u128{1} << take;
  const u64 least_take = rule_.reducing.empty() ? kMax64 : rule_.reducing.front();
  u128 is_cold_below = 0;  // bit i is for the heap that is i less
  for_each_heap(job_, 1, last_ + 1, [&](u64 heap) {
    const bool has_move = heap > least_take || std::ranges::binary_search(rule_.emptying, heap);
    const bool is_cold = has_move && (is_cold_below & takes) == 0;
    if (is_cold) visit(heap);
    is_cold_below = (is_cold_below | (is_cold ? 1 : 0)) << 1;
  });
}

namespace {

class ShiftedHeap final : public Sum {
 public:
  ShiftedHeap(Job& job, const RuleData& rule, u64 heap)
      : game_(rule),
        has_no_move_(heap < game_.shift),
        heap_(saturating_sub(heap, game_.shift)),
        normal_(open_heap_sum(job, game_.normal, {&heap_, 1})) {}

  void evaluate() override { normal_->evaluate(); }
  [[nodiscard]] bool first_wins() const override { return has_no_move_ || normal_->first_wins(); }
  [[nodiscard]] u128 count_winning_moves() override { return normal_->count_winning_moves(); }

  void each_winning_move(Visitor visit) override {
    normal_->each_winning_move(
        [&](std::span<const u64> after) { return visit(std::array{after[0] + game_.shift}); });
  }

 private:
  ShiftedGame game_;
  bool has_no_move_;
  u64 heap_;
  std::unique_ptr<Sum> normal_;
};

class MisereOctalHeap final : public Sum {
 public:
  MisereOctalHeap(Job& job, const RuleData& rule, u64 heap)
      : rule_(rule), heap_(heap), walk_(job, rule, heap) {}

  void evaluate() override {
    walk_.for_each_cold_heap([&](u64 cold) {
      is_cold_ = cold == heap_;
      if (std::ranges::binary_search(rule_.reducing, heap_ - cold)) cold_options_.push_back(cold);
    });
  }

  [[nodiscard]] bool first_wins() const override { return !is_cold_; }

  void each_winning_move(Visitor visit) override {
    for (const u64 after : cold_options_) {
      if (!visit({&after, 1})) return;
    }
  }

 private:
  const RuleData& rule_;
  u64 heap_;
  MisereOctal walk_;
  bool is_cold_ = false;
  std::vector<u64> cold_options_;
};

}  // namespace

std::unique_ptr<Sum> open_misere_heap(Job& job, const RuleData& rule, u64 heap) {
  if (rule.is_subtraction()) return std::make_unique<ShiftedHeap>(job, rule, heap);
  return std::make_unique<MisereOctalHeap>(job, rule, heap);
}

}  // namespace sievekit::detail::inline games_layer
