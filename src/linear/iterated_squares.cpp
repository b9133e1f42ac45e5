// Least squares with no penalty, where there is no room for a factor.
#include "linear/conjugate_gradients.hpp"
#include "linear/least_squares.hpp"

namespace margent {

// From zero and with no preconditioner, the weights never leave the span of the rows, and so are
// the shortest. Progress is judged over scaled columns, where a huge one cannot hide the others. If
// the plain rounds fall short by that measure, a scaled one finishes the fit.
Fitted iterate_least_squares(const Design& design, const LinearTask& task, double share,
                             std::uint64_t max_iterations) {
  constexpr int plain_rounds = 4;
  const double mean = mean_target(design, task.targets, task.costs);
  Vector errors(task.rows.size());
  const auto sweep = [&](const Vector& weights, bool from_targets) {
    Vector sums = design.sweep(task.rows, weights.data(), 1,
                               [&](std::size_t first, std::size_t count, double* values) {
                                 for (std::size_t i = first; i < first + count; ++i, ++values) {
                                   if (from_targets) {
                                     errors[i] = *values = task.targets[i] - mean - *values;
                                   }
                                   *values *= task.costs[i];
                                 }
                               });
    if (design.intercept().free) sums.back() = 0;
    return sums;
  };
  const auto scaled = [&](Vector pulls) {
    for (std::size_t j = 0; j < pulls.size(); ++j) {
      pulls[j] = design.squares()[j] > 0 ? pulls[j] / design.squares()[j] : 0;
    }
    return pulls;
  };

  Vector weights(design.size());
  FitSummary summary;
  double first = 0;
  for (int round = 0;; ++round) {
    const Vector pulls = sweep(weights, true);
    const double left = design.ops().dot(pulls.data(), scaled(pulls).data(), pulls.size());
    if (round == 0) first = left;
    summary.gap = left > 0 ? left / first : 0;
    if (summary.gap <= 100 * share * share) break;
    if (round > plain_rounds) {
      summary.reason = StopReason::iteration_limit;
      break;
    }
    const ConjugateResult result = conjugate_gradients(
        pulls, [&](const Vector& direction) { return sweep(direction, false); },
        [&](const Vector& residual) { return round < plain_rounds ? residual : scaled(residual); },
        share / std::sqrt(summary.gap), max_iterations / 2, design);
    design.ops().add_scaled(1, result.x.data(), weights.data(), weights.size());
    summary.iterations += result.steps;
    if (result.steps == max_iterations / 2) round = std::max(round, plain_rounds - 1);
  }
  summary.iterations = std::max<std::uint64_t>(summary.iterations, 1);
  for (std::size_t i = 0; i < errors.size(); ++i) {
    summary.objective += task.costs[i] / 2 * errors[i] * errors[i];
  }
  weights.back() += mean;
  return {design.plane_of(weights), summary};
}

}  // namespace margent
