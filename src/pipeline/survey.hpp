// The statistics of each feature, from which a scaling is chosen.
#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "base/index.hpp"
#include "margent/matrix.hpp"

namespace margent {

/// Welford's running mean and sum of squared deviations, with the range.
struct Statistics {
  double count = 0;
  double mean = 0;
  double deviations = 0;
  double lowest = HUGE_VAL;
  double highest = -HUGE_VAL;

  void add(double value, double times) {
    const double step = value - mean;
    count += times;
    mean += step * (times / count);
    deviations += times * step * (value - mean);
    lowest = std::min(lowest, value);
    highest = std::max(highest, value);
  }

  [[nodiscard]] double magnitude() const { return std::max(-lowest, highest); }
  [[nodiscard]] double mean_square() const { return mean * mean + deviations / count; }
  /// 0 if the values differ only by rounding, which scaling must not blow up.
  [[nodiscard]] double range() const {
    return highest - lowest > 1e-14 * magnitude() ? highest - lowest : 0;
  }
};

/// Of the features that are not always zero.
struct Survey {
  std::vector<Index> features;
  std::vector<Statistics> statistics;
  std::vector<bool> mostly_zero;
  double density = 0;  ///< The share of their values that are not zero.
};

/// Throws `DataError` for an unusable value or weight.
Survey survey_features(const MatrixView& x, std::span<const double> weights);

}  // namespace margent
