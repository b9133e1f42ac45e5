// The public optimisers, for callers inside the library.
#pragma once

#include "base/executor.hpp"
#include "margent/minimize.hpp"

namespace margent {

/// Returns the value at x, and fills in the gradient.
using Evaluate = std::function<double(std::span<const double> x, std::vector<double>& gradient)>;

/// `extras` is asked only for the Hessian and for batches.
Minimum minimize_with(const Evaluate& evaluate, const Objective& extras,
                      std::span<const double> start, const MinimizeOptions& options,
                      Executor& executor);

}  // namespace margent
