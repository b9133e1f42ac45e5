// The labels that several many-class SVMs of one kernel give the same rows.
#pragma once

#include <vector>

#include "base/executor.hpp"
#include "base/index.hpp"
#include "margent/svm.hpp"

namespace margent {

/// `models` has each one's machines, whose vectors are rows of `x`. Every kernel value is computed
/// once for them all. Returns each model's label for each of `rows`.
std::vector<std::vector<double>> vote_together(const MatrixView& x, Indices rows,
                                               const Kernel& kernel,
                                               const std::vector<double>& classes,
                                               std::span<const std::span<const Machine>> models,
                                               Executor& executor);

}  // namespace margent
