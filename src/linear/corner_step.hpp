// Newton's direction under a penalty with a corner: to the minimum of the penalty plus the loss's
// quadratic model, over the weights that are not zero and those that most want not to be.
#pragma once

#include "linear/curvature.hpp"
#include "linear/regulariser.hpp"

namespace margent {

/// Minimise gradient·d + ½ dᵀHd + the penalty of (weights + d), over some coordinates.
struct CornerProblem {
  Regulariser regulariser;
  std::vector<Index> coordinates;
  std::size_t penalised = 0;  ///< The first so many of them.
  Vector weights;
  Vector gradient;
  Vector floors;  ///< What is added to the diagonal of H.
  /// The search may stop once a pass gains only this share of all that has been gained.
  double share = 0;
};

/// Each returns the new weights. `hessian` has both triangles.
Vector descend_on_matrix(const CornerProblem& problem, const Square& hessian, const Design& design);
Vector descend_on_columns(const CornerProblem& problem, const Curvature& curvature,
                          const Design& design, const Losses& losses);

class CornerStep {
 public:
  CornerStep(const Design& design, const Losses& losses);

  /// `gradient` is the loss's alone.
  Vector direction(const Vector& weights, const Vector& gradient, const Regulariser& regulariser,
                   double share);

 private:
  [[nodiscard]] std::vector<Index> choose(const Vector& weights, const Vector& gradient,
                                          const Regulariser& regulariser) const;
  [[nodiscard]] bool matrix_pays(const Curvature& curvature, std::size_t size, double passes) const;

  const Design& design_;
  const Losses& losses_;
  std::vector<Index> live_;
  /// Under the squared loss H never changes, so one over all coordinates is kept.
  std::optional<Square> hessian_;
  std::size_t steps_ = 0;
};

}  // namespace margent
