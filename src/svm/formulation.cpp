#include "svm/formulation.hpp"

#include "base/median.hpp"
#include "base/message.hpp"

namespace margent {
namespace {

double sum_of(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

/// Σ|β|
double length_of(const std::vector<double>& betas) {
  return std::accumulate(betas.begin(), betas.end(), 0.0,
                         [](double sum, double beta) { return sum + std::abs(beta); });
}

/// With `sides` variables per sample, all fixed at zero.
DualProblem blank_problem(const Task& task, std::size_t sides, bool separate_sums) {
  const std::vector<double> zeros(sides * task.rows.size());
  return {task.rows, sides, separate_sums, zeros, zeros, zeros, zeros};
}

/// Lets the variable range from 0 to `limit`, which may be negative.
void open_variable(DualProblem& problem, std::size_t v, double limit, double linear) {
  (limit > 0 ? problem.upper : problem.lower)[v] = limit;
  problem.linear[v] = linear;
}

/// Starts from the task's coefficients, rescaled to Σ|β| = `length` if that is given.
void set_start(DualProblem& problem, const Task& task, const std::array<double, 2>& totals,
               std::optional<double> length = {}) {
  const double present = length_of(task.start);
  if (present > 0) {
    problem.for_each_variable([&](std::size_t v, std::size_t i, std::size_t /*group*/) {
      const double value = task.start[i] * (length ? *length / present : 1);
      const double bound = value > 0 ? problem.upper[v] : problem.lower[v];
      problem.values[v] = std::abs(value) >= std::abs(bound) * (1 - 1e-9) ? bound : value;
    });
  }
  problem.totals = totals;
  if (!make_feasible(problem)) problem.start_sums = task.start_sums;
}

DualProblem c_svc_problem(const Task& task, double c) {
  DualProblem problem = blank_problem(task, 1, false);
  for (std::size_t i = 0; i < problem.size(); ++i) {
    open_variable(problem, i, task.targets[i] * c * task.weights[i], task.targets[i]);
  }
  set_start(problem, task, {0, 0});
  return problem;
}

/// The positive samples use side 0 and the negative ones side 1.
DualProblem nu_svc_problem(const Task& task, double nu) {
  DualProblem problem = blank_problem(task, 2, true);
  problem.unit_is_margin = true;
  for (std::size_t i = 0; i < problem.size(); ++i) {
    open_variable(problem, task.targets[i] > 0 ? i : problem.size() + i,
                  task.targets[i] * task.weights[i], 0);
  }
  const double length = nu * sum_of(task.weights);
  set_start(problem, task, {length / 2, -length / 2}, length);
  return problem;
}

/// Side 0 pulls the function up and side 1 down. `centre` is taken off the targets, which only
/// moves the bias, so that a large offset costs no precision.
DualProblem regression_problem(const Task& task, const SvmOptions& options, double centre) {
  const bool by_nu = options.type == SvmType::nu_svr;
  const double tube = by_nu ? 0 : options.epsilon;
  DualProblem problem = blank_problem(task, 2, by_nu);
  for (std::size_t i = 0; i < problem.size(); ++i) {
    open_variable(problem, i, options.c * task.weights[i], task.targets[i] - centre - tube);
    open_variable(problem, problem.size() + i, -options.c * task.weights[i],
                  task.targets[i] - centre + tube);
  }
  const double pull = by_nu ? options.c * options.nu * sum_of(task.weights) / 2 : 0;
  set_start(problem, task, {pull, -pull});
  return problem;
}

DualProblem one_class_problem(const Task& task, double nu) {
  DualProblem problem = blank_problem(task, 1, false);
  problem.upper = task.weights;
  const double total = nu * sum_of(task.weights);
  problem.unit = std::min(1.0, total);
  problem.unit_is_spread = true;
  set_start(problem, task, {total, 0}, total);
  return problem;
}

/// The decision function, divided by `scale`.
Solution solution_of(const DualProblem& problem, DualSolution dual, double bias, double c,
                     double scale = 1) {
  Solution solution{std::vector<double>(problem.size()), bias / scale, std::move(dual.sums), c,
                    dual.summary};
  for (std::size_t i = 0; i < problem.size(); ++i) {
    solution.coefficients[i] = problem.beta(i) / scale;
    solution.fitted[i] = (solution.fitted[i] + bias) / scale;
  }
  solution.summary.gap /= scale;
  solution.summary.objective /= scale * scale;
  return solution;
}

Solution solve_nu_svc(const Task& task, const SvmOptions& options, const SolverLimits& limits,
                      DualSolver& solver) {
  DualProblem problem = nu_svc_problem(task, options.nu);
  DualSolution dual = solver.solve(problem, limits);
  double margin = (dual.levels[1] - dual.levels[0]) / 2;
  if (!(margin > dual.noise)) {
    // The classes' reduced hulls overlap, or the fit was cut short before a margin appeared.
    dual.summary.reason = std::max(dual.summary.reason, StopReason::precision_limit);
    margin = 1;
    dual.summary.gap = HUGE_VAL;
  }
  return solution_of(problem, dual, (dual.levels[0] + dual.levels[1]) / 2, 1 / margin, margin);
}

Solution solve_one_class(const Task& task, const SvmOptions& options, const SolverLimits& limits,
                         DualSolver& solver) {
  DualProblem problem = one_class_problem(task, options.nu);
  const DualSolution dual = solver.solve(problem, limits);
  // The boundary goes just outside every sample below its bound, so only the others, which are at
  // most a share ν, can be outliers.
  return solution_of(problem, dual,
                     std::max(dual.levels[0], dual.extremes[0].highest) + 2 * dual.noise, 0);
}

/// C-SVC and both regressions, whose solutions need no more than a bias.
Solution solve_with_c(const Task& task, const SvmOptions& options, const SolverLimits& limits,
                      DualSolver& solver) {
  std::vector<double> targets = task.targets;
  const double centre = is_regressor(options.type) ? upper_median(targets) : 0;
  DualProblem problem = problem_with_c(task, options, centre);
  const DualSolution dual = solver.solve(problem, limits);
  check_bounded(dual, options);
  const double level =
      problem.separate_sums ? (dual.levels[0] + dual.levels[1]) / 2 : dual.levels[0];
  return solution_of(problem, dual, centre + level, options.c);
}

/// If β does not need all of Σ|β| ≤ CνW, the two sides hide the rest in amounts that cancel, at
/// the cost of β's digits. The tube then has no width, so ε-SVR gives the same solution cleanly.
Solution solve_nu_svr(const Task& task, const SvmOptions& options, SolverLimits limits,
                      DualSolver& solver) {
  const double allowance = options.c * options.nu * sum_of(task.weights);
  Solution first = solve_with_c(task, options, limits, solver);
  if (first.summary.reason > StopReason::precision_limit ||
      length_of(first.coefficients) > allowance * (1 - 1e-9)) {
    return first;
  }

  SvmOptions no_tube = options;
  no_tube.type = SvmType::epsilon_svr;
  no_tube.epsilon = 0;
  limits.max_iterations -= first.summary.iterations;
  Solution second = solve_with_c({task.rows, task.targets, task.weights, first.coefficients},
                                 no_tube, limits, solver);
  second.summary.iterations += first.summary.iterations;
  second.summary.seconds += first.summary.seconds;
  return length_of(second.coefficients) <= allowance ? second : first;
}

}  // namespace

Task contest_between(Indices negatives, Indices positives) {
  Task task{{std::from_range, negatives}, std::vector(negatives.size(), -1.0), {}, {}};
  task.rows.append_range(positives);
  task.targets.resize(task.rows.size(), 1);
  return task;
}

DualProblem problem_with_c(const Task& task, const SvmOptions& options, double centre) {
  DualProblem problem = is_regressor(options.type) ? regression_problem(task, options, centre)
                                                   : c_svc_problem(task, options.c);
  problem.may_be_unbounded = std::isinf(options.c);
  return problem;
}

// With C infinite and no solution, β grows until rounding error swamps the margin.
void check_bounded(const DualSolution& dual, const SvmOptions& options) {
  if (std::isfinite(options.c) || dual.summary.reason != StopReason::precision_limit ||
      dual.noise < 1e-6) {
    return;
  }
  throw DataError(
      is_classifier(options.type)
          ? "the classes are not separable with this kernel, so a hard margin has no solution; use "
            "a finite C"
          : "no function of this kernel comes within epsilon of every target; use a finite C");
}

Machine machine_of(const Task& task, const Solution& solution) {
  Machine machine{{}, {}, solution.bias, std::nullopt, solution.summary};
  const std::size_t count = task.rows.size() - std::ranges::count(solution.coefficients, 0);
  machine.vectors.reserve(count);
  machine.coefficients.reserve(count);
  for (std::size_t i = 0; i < task.rows.size(); ++i) {
    if (solution.coefficients[i] == 0) continue;
    machine.vectors.push_back(task.rows[i]);
    machine.coefficients.push_back(solution.coefficients[i]);
  }
  return machine;
}

std::string margin_complaint(double nu) {
  return message("nu = ", nu,
                 " is too small for classes that overlap this much, or the feature scale hides "
                 "their margin: none is left. Raise nu, or centre and scale the features");
}

Solution solve_task(const Task& task, const SvmOptions& options, const SolverLimits& limits,
                    DualSolver& solver) {
  switch (options.type) {
    case SvmType::nu_svc:
      return solve_nu_svc(task, options, limits, solver);
    case SvmType::nu_svr:
      return solve_nu_svr(task, options, limits, solver);
    case SvmType::one_class:
      return solve_one_class(task, options, limits, solver);
    default:
      return solve_with_c(task, options, limits, solver);
  }
}

}  // namespace margent
