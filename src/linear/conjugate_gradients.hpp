// Solves Hx = b for a positive semi-definite H that is known only by its products.
#pragma once

#include "linear/design.hpp"

namespace margent {

struct ConjugateResult {
  Vector x;
  std::size_t steps = 0;
  /// The residual's length as a share of that of b, both as the preconditioner measures them.
  double residual = 0;
};

/// Starts from 0, and stops at a residual of `share` or after `limit` steps. `precondition(r)`
/// estimates H⁻¹r.
template <class Times, class Precondition>
ConjugateResult conjugate_gradients(Vector b, Times times, Precondition precondition, double share,
                                    std::size_t limit, const Design& design) {
  const Ops& ops = design.ops();
  const std::size_t size = b.size();
  ConjugateResult result{Vector(size)};
  Vector& residual = b;
  Vector direction = precondition(residual);
  const double initial = ops.dot(residual.data(), direction.data(), size);
  double current = initial;
  for (; current > share * share * initial && result.steps < limit; ++result.steps) {
    design.executor().checkpoint();
    const Vector response = times(direction);
    const double curvature = ops.dot(direction.data(), response.data(), size);
    if (!(curvature > 0)) {
      if (result.steps == 0) result.x = direction;
      break;
    }
    ops.add_scaled(current / curvature, direction.data(), result.x.data(), size);
    ops.add_scaled(-current / curvature, response.data(), residual.data(), size);
    Vector next = precondition(residual);
    const double later = ops.dot(residual.data(), next.data(), size);
    ops.add_scaled(later / current, direction.data(), next.data(), size);
    direction = std::move(next);
    current = later;
  }
  result.residual = initial > 0 ? std::sqrt(std::max(current, 0.0) / initial) : 0;
  return result;
}

}  // namespace margent
