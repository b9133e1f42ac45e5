// The functions that a layer applies to its values.
#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "margent/linear_options.hpp"

namespace margent {

inline double sigmoid(double z) { return 1 / (1 + std::exp(-z)); }

/// Replaces one sample's values.
inline void activate(LayerActivation activation, std::span<double> z) {
  const double top = *std::ranges::max_element(z);
  for (double& value : z) {
    if (activation == LayerActivation::softmax) value = std::exp(value - top);
    if (activation == LayerActivation::sigmoid) value = sigmoid(value);
    if (activation == LayerActivation::tanh) value = std::tanh(value);
    if (activation == LayerActivation::relu) value = std::max(value, 0.0);
  }
  if (activation != LayerActivation::softmax) return;
  const double total = std::accumulate(z.begin(), z.end(), 0.0);
  for (double& value : z) value /= total;
}

/// The most that it stretches a change in z.
constexpr double steepness(LayerActivation activation) {
  return activation == LayerActivation::softmax   ? 0.5
         : activation == LayerActivation::sigmoid ? 0.25
                                                  : 1;
}

}  // namespace margent
