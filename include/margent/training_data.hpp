// What every fit learns from.
#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "margent/matrix.hpp"

namespace margent {

/// One-against-one needs a machine for each pair of classes, so their number is limited.
inline constexpr std::size_t max_classes = 2000;

struct TrainingData {
  MatrixView x;
  /// A label or a target for each row. One-class needs none.
  std::span<const double> y = {};
  /// Empty, or one per row. Weight 5 acts as five copies of the row, and weight 0 as none.
  std::span<const double> weights = {};
  /// What error messages call the classes, in rising order of label. Empty means by their labels.
  std::span<const std::string> class_names = {};
  /// A linear regression can fit several targets at once. `y` then holds all of the first target,
  /// then all of the second, and so on.
  std::size_t targets = 1;
};

}  // namespace margent
