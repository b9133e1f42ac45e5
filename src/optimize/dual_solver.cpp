#include "optimize/dual_solver.hpp"

#include <utility>

namespace margent {
namespace {

GroupExtremes extremes_of(const DualState& state) {
  const DualProblem& problem = state.problem;
  GroupExtremes extremes;
  problem.for_each_variable([&](std::size_t v, std::size_t i, std::size_t group) {
    extremes[group].include(state.score(v, i), problem.can_rise(v), problem.can_fall(v));
  });
  return extremes;
}

/// A variable that rounding has left beside its bound would count as free, and so decide a level.
void snap_to_bounds(DualProblem& problem) {
  double largest = 0;
  for (const double value : problem.values) largest = std::max(largest, std::abs(value));
  for (std::size_t v = 0; v < problem.values.size(); ++v) {
    const double crumb =
        8 * epsilon<double> * std::min(largest, problem.upper[v] - problem.lower[v]);
    for (const double bound : {problem.lower[v], problem.upper[v]}) {
      if (std::abs(problem.values[v] - bound) <= crumb) problem.values[v] = bound;
    }
  }
}

/// The mean score of each group's free variables or, without any, the middle of its extremes.
std::array<double, 2> levels_of(const DualState& state, const GroupExtremes& extremes) {
  std::array<double, 2> levels{extremes[0].middle(), extremes[1].middle()};
  std::array<double, 2> deviations{};
  std::array<double, 2> counts{};
  state.problem.for_each_variable([&](std::size_t v, std::size_t i, std::size_t group) {
    if (!state.problem.is_free(v)) return;
    deviations[group] += state.score(v, i) - levels[group];
    ++counts[group];
  });
  for (std::size_t group = 0; group < 2; ++group) {
    levels[group] += deviations[group] / std::max(1.0, counts[group]);
  }
  return levels;
}

double objective_of(const DualState& state) {
  const DualProblem& problem = state.problem;
  double objective = 0;
  problem.for_each_variable([&](std::size_t v, std::size_t i, std::size_t /*group*/) {
    objective += problem.values[v] * (state.sums[i] / 2 - problem.linear[v]);
  });
  return objective;
}

/// The gap, unless the typical rounding error, far below its bound, is larger still.
double proven_gap(const DualState& state, const GroupExtremes& extremes) {
  return std::max(gap_of(extremes), state.noise<double>() / 16);
}

bool meets(const DualState& state, double tol) {
  const GroupExtremes extremes = extremes_of(state);
  const std::array<double, 2> levels = levels_of(state, extremes);
  return proven_gap(state, extremes) <= tol * state.problem.unit_at(levels[0], levels[1]);
}

/// Each term of the objective carries the error of one score.
bool float_gives_objective(const DualState& state) {
  const std::vector<double>& values = state.problem.values;
  const double length =
      std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0));
  return state.noise<float>() * length <= 2e-3 * std::abs(objective_of(state));
}

StopReason reason_for(Ending ending) {
  if (ending == Ending::out_of_steps) return StopReason::iteration_limit;
  return ending == Ending::out_of_time ? StopReason::time_limit : StopReason::precision_limit;
}

}  // namespace

DualSolution DualSolver::solve(DualProblem& problem, const SolverLimits& limits) {
  const double start = executor_.seconds();
  DualState state{problem, source_, {}};
  std::optional<Ending> ending;
  if (!limits.polish && source_.allows_float()) ending = solve_in_float(state, limits);
  if (!ending) ending = solve_in_double(state, limits);
  // If β was once far larger than it is now, rounding has let its sum drift.
  for (int repairs = 0; repairs < 3 && make_feasible(problem); ++repairs) {
    ending = solve_in_double(state, limits);
  }
  snap_to_bounds(problem);

  const GroupExtremes extremes = extremes_of(state);
  const std::array<double, 2> levels = levels_of(state, extremes);
  // The solver may have aimed lower, but the promise is `tol` in the units of the decision value.
  const double promise = limits.tol * (problem.unit_is_margin ? (levels[1] - levels[0]) / 2 : 1);
  const FitSummary summary{
      proven_gap(state, extremes) <= promise ? StopReason::converged : reason_for(*ending),
      state.iterations, objective_of(state), gap_of(extremes), executor_.seconds() - start};
  return {summary, std::move(state.sums), extremes, levels, state.noise<double>()};
}

// Iterative refinement: float finds the change, and double measures what is left. Each later change
// is small, and so is its error. Returns nothing if the problem needs double throughout.
std::optional<Ending> DualSolver::solve_in_float(DualState& state, const SolverLimits& limits) {
  constexpr int most_refinements = 4;
  constexpr double aim = 0.9;  // Leaves room for the error, so that one pass is usually enough.
  const auto is_huge = [&](double linear) {
    return std::abs(linear) * epsilon<float> > 100 * limits.tol;
  };
  if (limits.tol < 1e-7 || std::ranges::any_of(state.problem.linear, is_huge)) {
    return std::nullopt;
  }

  release<double>();
  recompute_all<float>(state);
  for (int pass = 0; pass < most_refinements; ++pass) {
    const Ending ending =
        Decomposition<float>(state, limits, workspace<float>(), executor_).run(aim * limits.tol);
    if (ending == Ending::rounding) break;
    // Errors seldom reach a twentieth of their bound, and few rows lie that near a boundary.
    if (limits.in_series && state.noise<float>() < 200 * limits.tol) return ending;
    if (!recompute_extremes(state)) break;
    if (ending == Ending::reached && !meets(state, limits.tol)) continue;
    if (!float_gives_objective(state)) recompute_all<double>(state);
    return ending;
  }
  return std::nullopt;
}

Ending DualSolver::solve_in_double(DualState& state, const SolverLimits& limits) {
  release<float>();
  recompute_all<double>(state);
  while (true) {
    const Ending ending = Decomposition<double>(state, limits, workspace<double>(), executor_)
                              .run(limits.polish ? 0 : 0.99 * limits.tol);
    const double carried_noise = state.noise<double>();
    if (!limits.polish && carried_noise < 1e-4 * limits.tol * state.problem.unit &&
        meets(state, limits.tol)) {
      return ending;
    }
    // The sums carry the error of every detour. Shed that, and go on if it was what held us back.
    recompute_all<double>(state);
    if (ending != Ending::reached || meets(state, limits.tol) ||
        !(state.noise<double>() < carried_noise / 2)) {
      return ending;
    }
  }
}

template <class T>
Workspace<T>& DualSolver::workspace() {
  auto& workspace = std::get<std::optional<Workspace<T>>>(workspaces_);
  if (!workspace) workspace.emplace(source_, executor_);
  return *workspace;
}

// The two precisions share one memory budget.
template <class T>
void DualSolver::release() {
  auto& workspace = std::get<std::optional<Workspace<T>>>(workspaces_);
  if (workspace && workspace->block.size() > 0) workspace.reset();
}

std::vector<double> DualSolver::evaluate(Indices rows, std::span<const double> weights,
                                         Indices columns) {
  return workspace<double>().kernel.evaluate(rows, weights, columns);
}

template <class T>
std::vector<double> DualSolver::sums_at(const DualProblem& problem, Indices positions) {
  std::vector<Index> rows;
  std::vector<double> betas;
  for (std::size_t i = 0; i < problem.size(); ++i) {
    if (problem.beta(i) == 0) continue;
    rows.push_back(problem.samples[i]);
    betas.push_back(problem.beta(i));
  }
  return workspace<T>().kernel.evaluate(rows, betas, gather(problem.samples, positions));
}

template <class T>
void DualSolver::recompute_all(DualState& state) {
  DualProblem& problem = state.problem;
  state.sums = std::exchange(problem.start_sums, {});
  if (std::is_same_v<T, double> || state.sums.empty()) {
    state.sums = sums_at<T>(problem, first_indices(problem.size()));
  }
  if (std::exchange(problem.unit_is_spread, false)) {
    const auto [lowest, highest] = std::minmax_element(state.sums.begin(), state.sums.end());
    problem.unit = std::min(problem.unit, *highest - *lowest);
  }
  state.travel = state.sensitivity = state.magnitude = 0;
  problem.for_each_variable([&](std::size_t v, std::size_t i, std::size_t /*group*/) {
    if (problem.values[v] != 0) state.record_change(v, i, problem.values[v]);
  });
}

// Recomputes in double every score that, given its error bound, could be an extreme. The gap is
// then exact. Returns false if an error turns out to be near its bound, which is then not trusted.
bool DualSolver::recompute_extremes(DualState& state) {
  const DualProblem& problem = state.problem;
  const double error_scale = epsilon<float> * std::sqrt(state.travel);
  const auto error = [&](std::size_t i) {
    return error_scale * source_.rounding(problem.samples[i]).sensitivity;
  };

  GroupExtremes surely;
  problem.for_each_variable([&](std::size_t v, std::size_t i, std::size_t group) {
    surely[group].include(state.score(v, i) - error(i), problem.can_rise(v), false);
    surely[group].include(state.score(v, i) + error(i), false, problem.can_fall(v));
  });
  std::vector<Index> suspects;
  problem.for_each_variable([&](std::size_t v, std::size_t i, std::size_t group) {
    if ((state.score(v, i) + error(i) >= surely[group].highest && problem.can_rise(v)) ||
        (state.score(v, i) - error(i) <= surely[group].lowest && problem.can_fall(v))) {
      suspects.push_back(static_cast<Index>(i));
    }
  });

  const std::vector<double> exact = sums_at<double>(problem, suspects);
  bool trusted = true;
  for (std::size_t k = 0; k < suspects.size(); ++k) {
    trusted &= std::abs(exact[k] - state.sums[suspects[k]]) <= 0.75 * error(suspects[k]);
    state.sums[suspects[k]] = exact[k];
  }
  return trusted;
}

}  // namespace margent
