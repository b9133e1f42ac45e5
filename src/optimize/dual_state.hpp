// A dual problem on its way to the optimum: Kβ, and how much rounding error that may carry.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "kernel/source.hpp"
#include "optimize/dual_problem.hpp"

namespace margent {

struct SolverLimits {
  double tol = 1e-3;
  /// Work in double, and go on past `tol` until rounding error stops progress.
  bool polish = false;
  bool shrinking = true;
  std::size_t cache_bytes = 0;
  std::uint64_t max_iterations = UINT64_MAX;
  double deadline = HUGE_VAL;  ///< On the executor's clock.
  /// This is one of many problems on the same samples, whose solutions only serve to compare them.
  /// Kernel values are kept between them, and the gap is not proven in double if float suffices.
  bool in_series = false;
};

struct DualState {
  DualProblem& problem;
  const KernelSource& source;
  std::vector<double> sums;  ///< (Kβ)[i]
  std::uint64_t iterations = 0;

  /// Σ (change × size)² over every change that `sums` has taken in; see `Rounding`.
  double travel = 0;
  /// The largest sensitivity and the largest |linear| of a variable that has moved.
  double sensitivity = 0;
  double magnitude = 0;

  void record_change(std::size_t variable, std::size_t i, double change) {
    const Rounding rounding = source.rounding(problem.samples[i]);
    travel += change * rounding.size * change * rounding.size;
    sensitivity = std::max(sensitivity, rounding.sensitivity);
    magnitude = std::max(magnitude, std::abs(problem.linear[variable]));
  }

  /// Scores that differ by less than this may differ only by rounding in type T.
  template <class T>
  [[nodiscard]] double noise() const {
    return epsilon<T> * (sensitivity * std::sqrt(travel) + 4 * magnitude);
  }

  [[nodiscard]] double score(std::size_t variable, std::size_t i) const {
    return problem.linear[variable] - sums[i];
  }
};

}  // namespace margent
