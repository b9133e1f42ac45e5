// H for a loss in quadratic pieces, where it changes only by the rows that enter or leave a piece.
#pragma once

#include "linear/curvature.hpp"

namespace margent {

class RunningHessian {
 public:
  RunningHessian(const Design& design, const Losses& losses) : design_(design), losses_(losses) {}

  /// The rows that `update` would read, as a share of those that bend.
  [[nodiscard]] double share_to_update(const Curvature& curvature) const;

  /// As `Curvature::matrix`, with the same coordinates every time.
  Square update(const Curvature& curvature, Indices coordinates, Precision precision);

 private:
  [[nodiscard]] std::vector<Index> changed_positions() const;

  const Design& design_;
  const Losses& losses_;
  std::optional<Square> sum_;
  Precision precision_ = Precision::full;
  Vector held_;             ///< The curvatures in the sum.
  std::size_t summed_ = 0;  ///< The rows that have been added to it or taken from it.
};

}  // namespace margent
