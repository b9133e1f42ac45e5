// The convex penalties, as the solvers see them: l1 ‖w‖₁ + ½ l2 ‖w‖², perhaps with w ≥ 0.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>

#include "margent/linear_options.hpp"

namespace margent {

struct Regulariser {
  double l1 = 0;
  double l2 = 0;
  bool positive = false;

  /// The penalty for alpha = 1.
  static Regulariser of(Penalty penalty, double l1_ratio, bool positive = false) {
    const double l1 = penalty == Penalty::elastic_net ? l1_ratio : penalty == Penalty::l1 ? 1 : 0;
    return {l1, penalty == Penalty::none ? 0 : 1 - l1, positive};
  }

  [[nodiscard]] bool has_corners() const { return l1 > 0 || positive; }
  [[nodiscard]] Regulariser times(double alpha) const { return {l1 * alpha, l2 * alpha, positive}; }

  [[nodiscard]] double value(std::span<const double> weights) const {
    double sum = 0;
    for (const double w : weights) sum += l1 * std::abs(w) + l2 / 2 * w * w;
    return sum;
  }

  /// What is left of a pull on a weight of zero after the corner has taken its share.
  [[nodiscard]] double beyond_corner(double pull) const {
    return pull - std::min(std::max(pull, positive ? -HUGE_VAL : -l1), l1);
  }

  /// The w that minimises ½ curvature w² - pull × w + the penalty.
  [[nodiscard]] double best_weight(double pull, double curvature) const {
    const double excess = beyond_corner(pull);
    return excess == 0 ? 0 : excess / (curvature + l2);
  }

  /// The penalty's share of the duality gap, given the loss's gradient and the whole objective.
  /// Infinite if the penalty is too weak to give one.
  [[nodiscard]] double gap(std::span<const double> weights, std::span<const double> gradient,
                           double objective) const {
    double by_l2 = 0;
    double by_l1 = 0;
    double largest = 0;
    for (std::size_t j = 0; j < weights.size(); ++j) {
      const double w = weights[j];
      const double excess = beyond_corner(-gradient[j]);
      const double miss = l2 * w - excess;
      by_l1 += l1 * std::abs(w) + (gradient[j] + excess) * w;
      by_l2 += miss * miss;
      largest = std::max(largest, std::abs(miss));
    }
    // The optimum has ‖w‖₁ ≤ objective / l1, and so do these weights.
    return by_l1 + std::min(l2 > 0 ? by_l2 / (2 * l2) : HUGE_VAL,
                            l1 > 0 ? 2 * largest * objective / l1 : HUGE_VAL);
  }
};

}  // namespace margent
