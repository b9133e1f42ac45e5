// Solves dual problems to a gap that holds in double, doing as much as it can in float.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "margent/summary.hpp"
#include "optimize/decomposition.hpp"

namespace margent {

struct DualSolution {
  FitSummary summary;        ///< Its gap is in the units of the scores.
  std::vector<double> sums;  ///< Kβ
  GroupExtremes extremes;
  std::array<double, 2> levels{};  ///< For each group, the score that its free variables share.
  double noise = 0;                ///< The rounding error of a score in double.
};

/// One thread's solver. It keeps its memory from problem to problem.
class DualSolver {
 public:
  DualSolver(const KernelSource& source, Executor& executor)
      : source_(source), executor_(executor) {}

  /// Moves `problem.values` from a feasible start to the solution.
  DualSolution solve(DualProblem& problem, const SolverLimits& limits);

  /// Σ weights[r] k(rows[r], column) in double, for each of `columns`.
  std::vector<double> evaluate(Indices rows, std::span<const double> weights, Indices columns);

 private:
  template <class T>
  Workspace<T>& workspace();
  template <class T>
  void release();

  std::optional<Ending> solve_in_float(DualState& state, const SolverLimits& limits);
  Ending solve_in_double(DualState& state, const SolverLimits& limits);

  template <class T>
  std::vector<double> sums_at(const DualProblem& problem, Indices positions);
  template <class T>
  void recompute_all(DualState& state);
  bool recompute_extremes(DualState& state);

  const KernelSource& source_;
  Executor& executor_;
  std::tuple<std::optional<Workspace<float>>, std::optional<Workspace<double>>> workspaces_;
};

}  // namespace margent
