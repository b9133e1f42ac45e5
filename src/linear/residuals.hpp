// How good a regression is, judged from its errors on the training rows.
#pragma once

#include "linear/losses.hpp"

namespace margent {

/// Weighted mean squares.
struct Residuals {
  Residuals(const Design& design, const LinearTask& task, const Vector& errors);

  double error = 0;
  double baseline = 0;  ///< The error of the best constant, or of 0 if there is no intercept.
};

/// What refitting the intercept and the best single feature would take off the mean squared error.
/// The design is not centred.
double easy_gain(const Design& design, const LinearTask& task, const Vector& errors);

}  // namespace margent
