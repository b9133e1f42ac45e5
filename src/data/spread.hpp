// The mean and variance of many values, in a form that can be joined with those of others.
#pragma once

#include <span>
#include <vector>

#include "base/executor.hpp"
#include "margent/matrix.hpp"
#include "margent/metrics.hpp"

namespace margent {

struct Spread {
  double weight = 0;
  double mean = 0;
  double variance = 0;

  void join(const Spread& other) {
    if (other.weight == 0) return;
    const double share = other.weight / (weight + other.weight);
    const double step = other.mean - mean;
    variance = (1 - share) * variance + share * other.variance + share * (1 - share) * step * step;
    mean += share * step;
    weight += other.weight;
  }
};

/// Of the values themselves, with no correction for their being a sample. There must be some.
inline double standard_deviation(std::span<const double> values,
                                 std::span<const double> weights = {}) {
  return root_mean_squared_error(values, std::vector(values.size(), mean_of(values, weights)),
                                 weights);
}

/// As `checked_variance`.
Spread checked_spread(const MatrixView& x, std::span<const double> weights, Executor& executor);

}  // namespace margent
