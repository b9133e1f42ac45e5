// A least-squares prediction as a weighted sum of the training targets: one row of the hat matrix.
#pragma once

#include "linear/least_squares.hpp"

namespace margent {

/// For the fit that minimises ½ Σ cost × error² + ½ l2 ‖w‖². With l2 = 0, the weights h are also
/// the least, by Σ h² / cost, that make the given point out of the rows.
class TargetWeights {
 public:
  /// `costs` has one for each row, and not all are 0. `x` must outlive this.
  TargetWeights(const MatrixView& x, const Vector& costs, Intercept intercept, double l2,
                Executor& executor);

  [[nodiscard]] const Design& design() const { return design_; }

  /// A weight for each row of x.
  [[nodiscard]] Vector at(const Row& sample) const;
  /// The same for a point in the design's own columns, the constant's included.
  [[nodiscard]] Vector at_point(Vector point) const;

 private:
  [[nodiscard]] Vector through_columns(Vector point) const;
  [[nodiscard]] Vector through_rows(Vector point) const;
  template <class Times>
  [[nodiscard]] Vector solve(Vector goal, Times times) const;

  Design design_;
  LinearTask task_;
  double l2_;
  std::optional<LeastSquares> factored_;
};

}  // namespace margent
