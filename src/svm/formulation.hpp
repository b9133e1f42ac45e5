// Each kind of SVM as a dual problem, and the decision function that its solution gives.
#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "margent/svm.hpp"
#include "optimize/dual_solver.hpp"

namespace margent {

/// The samples of one machine.
struct Task {
  std::vector<Index> rows;
  std::vector<double> targets;  ///< ±1 for a classifier. Empty for one-class.
  std::vector<double> weights;  ///< A row of weight 0 only gets its value of f.
  std::vector<double> start;    ///< Coefficients from a related fit, or empty.
  /// Empty, or what those coefficients give at each row, without a bias.
  std::vector<double> start_sums = {};
};

/// A classifier's task, without its weights.
Task contest_between(Indices negatives, Indices positives);

/// The problem of C-SVC or of a regression, from whose targets `centre` is taken.
DualProblem problem_with_c(const Task& task, const SvmOptions& options, double centre);

/// Throws `DataError` if the solution of such a problem shows that it has none.
void check_bounded(const DualSolution& dual, const SvmOptions& options);

/// f(x) = Σ coefficients[i] k(rows[i], x) + bias.
struct Solution {
  std::vector<double> coefficients;
  double bias = 0;
  std::vector<double> fitted;  ///< f at each row.
  /// For a classifier: the C at which C-SVC has this solution.
  double c = 0;
  FitSummary summary;
};

/// Its vectors are training rows.
Machine machine_of(const Task& task, const Solution& solution);

/// Whether ν-SVC found that the optimum is f = 0.
inline bool lacks_margin(const FitSummary& summary) {
  return summary.reason == StopReason::precision_limit && summary.gap == HUGE_VAL;
}

/// What to tell the user then.
std::string margin_complaint(double nu);

/// Throws `DataError` if the task has no solution under these options.
Solution solve_task(const Task& task, const SvmOptions& options, const SolverLimits& limits,
                    DualSolver& solver);

}  // namespace margent
