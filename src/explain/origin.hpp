// Products between samples that lie far from zero are huge, and nearly cancel. If a model's
// coefficients add up to 0, any origin gives the same sum, so such features are measured from their
// mean.
#pragma once

#include <cmath>

#include "margent/scaling.hpp"

namespace margent {

struct Origin {
  Scaling move;  ///< Takes it off the rows.
  Matrix point;  ///< One sparse row.
};

/// Nothing, unless a feature's mean is over 20 standard deviations from zero.
inline std::optional<Origin> far_origin(const MatrixView& rows) {
  constexpr double far = 20;
  if (rows.rows() == 0) return std::nullopt;
  const Scaling all = fit_scaling(rows, ScalingType::standard);
  Scaling move{.columns = all.columns, .features = {}, .shifts = {}, .divisors = {}};
  for (std::size_t i = 0; i < all.features.size(); ++i) {
    if (std::abs(all.shifts[i]) <= far * all.divisors[i]) continue;
    move.features.push_back(all.features[i]);
    move.shifts.push_back(all.shifts[i]);
    move.divisors.push_back(1);
  }
  if (move.features.empty()) return std::nullopt;
  return Origin{move, Matrix::sparse(move.shifts, {move.features.begin(), move.features.end()},
                                     {0, std::ssize(move.shifts)}, move.columns)};
}

}  // namespace margent
