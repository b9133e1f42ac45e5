// Newton's direction under a penalty with no corner.
#pragma once

#include "linear/running_hessian.hpp"

namespace margent {

/// Conjugate gradients, preconditioned by the columns' scales or by the factor of an earlier H. A
/// new factor is made once the steps since the last have cost as much as it would, so neither way
/// takes much over twice the time of the better.
class SmoothStep {
 public:
  SmoothStep(const Design& design, const Losses& losses);

  /// Solves (H + l2) d = -gradient, to a residual of about `share`.
  Vector direction(const Vector& gradient, double l2, double share);

  /// Whether the last direction came straight from a new factor.
  [[nodiscard]] bool was_exact() const { return exact_; }
  /// Has the next direction start from a new factor in double, if there is room for one.
  void renew() {
    spent_ = 1e300;
    careful_ = true;
  }

 private:
  /// Roughly, the processor cycles for a new factor. Infinite if there is no room for one.
  [[nodiscard]] double factor_cycles(const Curvature& curvature) const;
  void refactor(const Curvature& curvature, double l2);
  [[nodiscard]] Vector scales_for(const Curvature& curvature, double l2) const;
  [[nodiscard]] Vector precondition(Vector residual, const Vector& scales) const;
  void level_classes(Vector& weights) const;

  const Design& design_;
  const Losses& losses_;
  /// All coordinates, or if they are too many, each class's.
  std::vector<std::vector<Index>> groups_;
  std::vector<std::optional<Square>> factors_;
  std::optional<RunningHessian> running_;
  double spent_ = 0;
  bool exact_ = false;
  bool careful_;  ///< Whether float is too coarse.
};

}  // namespace margent
