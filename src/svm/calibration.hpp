// Fits the curve from a machine's decision value to a probability (Platt, 1999).
#pragma once

#include "svm/formulation.hpp"

namespace margent {

/// Uses the decision values that the samples get while they are held out of the fit. `weights` are
/// the samples' own: class weights move the boundary, not how common a class is. `reason` becomes
/// `time_limit` if that cut one of the fits short.
Calibration calibrate(const Task& task, const Solution& solution, std::vector<double> weights,
                      std::uint64_t seed, const SolverLimits& limits, DualSolver& solver,
                      StopReason& reason);

}  // namespace margent
