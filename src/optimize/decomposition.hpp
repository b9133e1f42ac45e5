// Solves a dual problem in rounds, in one precision. A round selects a working set, solves it, and
// applies the change to the scores.
#pragma once

#include <optional>
#include <vector>

#include "kernel/kernel_matrix.hpp"
#include "optimize/block_solver.hpp"
#include "optimize/parking.hpp"
#include "optimize/working_set.hpp"

namespace margent {

/// Memory that one thread keeps from problem to problem.
template <class T>
struct Workspace {
  Workspace(const KernelSource& source, Executor& executor) : kernel(source, executor) {}

  KernelMatrix<T> kernel;
  Block<T> block;
};

enum class Ending {
  reached,   ///< The gap, as this precision sees it, is within the target.
  rounding,  ///< This precision can do no better.
  out_of_steps,
  out_of_time
};

template <class T>
class Decomposition {
 public:
  /// The state's sums must be up to date.
  Decomposition(DualState& state, const SolverLimits& limits, Workspace<T>& workspace,
                Executor& executor);

  /// Runs rounds until the gap is within `tol` units. The state's sums are then up to date again.
  Ending run(double tol);

  // The steps of a round, for a caller that paces them itself.
  void select(const GroupExtremes& extremes);
  BlockOutcome solve(double tol, std::uint64_t step_limit);
  void apply();

 private:
  std::optional<Ending> advance(double tol);
  void focus_on(std::vector<Index> samples);
  [[nodiscard]] std::optional<Ending> limit_reached(double gap, double target) const;
  bool is_stalled(double gap);

  DualState& state_;
  DualProblem& problem_;
  const SolverLimits& limits_;
  Workspace<T>& workspace_;
  Executor& executor_;
  Frontier frontier_;
  WorkingSet working_set_;
  Parking parking_;
  BlockSolver<T> block_solver_;

  double descent_ = 0;        ///< The fall in the objective so far.
  double noted_descent_ = 0;  ///< The same, and the least gap, when progress was last seen.
  double noted_gap_ = HUGE_VAL;
  int idle_rounds_ = 0;
};

}  // namespace margent
