// A way to answer a kind of question, and the choice among several.
#pragma once

#include <limits>

#include "parallel/planned.hpp"

namespace sievekit::detail::inline parallel_layer {

// The price of a method that cannot answer, or that is plainly not worth it.
inline constexpr double kNoOffer = std::numeric_limits<double>::infinity();

template <class Question, class Result>
struct Method {
  // What the answers at so many points of the question's range would cost. Its rivals use the same unit.
  double (*price)(Job& job, const Question& question, u64 points);

  // Refuses a question that it cannot answer, and says why.
  Work<Result> (*plan)(Job& job, const Question& question);
};

// The first method gets the question unless another makes a lower offer. It is priced only if there is one.
template <class Methods, class Question>
const auto& cheapest(const Methods& methods, Job& job, const Question& question, u64 points = 1) {
  const auto* best = methods.front();
  for (const auto* const rival : std::span(methods).subspan(1)) {
    const double offer = rival->price(job, question, points);
    if (offer != kNoOffer && offer < best->price(job, question, points)) best = rival;
  }
  return *best;
}

}  // namespace sievekit::detail::inline parallel_layer
