// From the decision values of the class pairs to one probability per class.
#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "kernel/expansion.hpp"
#include "margent/svm.hpp"

namespace margent {

/// The probability of the pair's second class.
inline double probability_of(const Calibration& curve, double value) {
  return 1 / (1 + std::exp(-(curve.slope * value + curve.offset)));
}

/// Fills the block's rows of `probabilities`, which has one column per class.
void couple_probabilities(const SvmParts& parts, const OutputBlock& block,
                          std::span<double> probabilities);

}  // namespace margent
