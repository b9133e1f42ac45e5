// Decides whether planes can separate the classes, with evidence that anyone can check.
#pragma once

#include <cstdint>
#include <vector>

#include "margent/execution.hpp"
#include "margent/training_data.hpp"

namespace margent {

/// The verdict on two classes.
struct Separation {
  double first = 0;  ///< Their labels.
  double second = 0;
  bool separable = false;

  /// If they are: weights·x + bias is negative for all of the first, and positive for the second.
  /// Like `point`, it is one sparse row.
  Matrix weights;
  double bias = 0;
  double margin = 0;  ///< The least size of that value.

  /// If not: a point in both convex hulls. It is Σ shares[i] x[rows[i]] over the rows of either
  /// class, whose shares are positive and add up to 1. In each feature, the two sums agree to 1e-9
  /// of that feature's spread.
  Matrix point;
  std::vector<std::uint32_t> rows;
  std::vector<double> shares;
};

/// The verdict on each pair of classes in turn, up to the first that is not separable. Rows of
/// weight 0 are left out. Throws `DataError` if neither kind of evidence holds in double.
std::vector<Separation> separate(const TrainingData& data, const Execution& execution = {});

}  // namespace margent
