// Fits the curve from a machine's decision value to a probability (Platt, 1999).
#pragma once

#include "svm/formulation.hpp"

namespace margent {

/// Uses the decision values that the samples get while they are held out of the fit.
/// `reason` is raised to the worst stop reason among those fits.
Calibration calibrate(const Task& task, const Solution& solution, std::uint64_t seed,
                      const SolverLimits& limits, DualSolver& solver, StopReason& reason);

}  // namespace margent
