#include "optimize/decomposition.hpp"

namespace margent {
namespace {

// A block is solved until its gap has fallen by this factor. More would be wasted, since the
// variables outside it have yet to respond.
constexpr double block_reduction = 0.1;
// Few will respond in a tiny problem or in the last digits, and a round's overhead is then its
// cost.
constexpr double settled_reduction = 1e-4;

// Kernel values above this many cycles each are most of a round's work.
constexpr double dear_cycles = 5;

}  // namespace

template <class T>
Decomposition<T>::Decomposition(DualState& state, const SolverLimits& limits,
                                Workspace<T>& workspace, Executor& executor)
    : state_(state),
      problem_(state.problem),
      limits_(limits),
      workspace_(workspace),
      executor_(executor),
      frontier_(state, ops_for(executor.execution())),
      working_set_(problem_, frontier_),
      parking_(state, frontier_),
      block_solver_(executor) {
  focus_on(first_indices(problem_.size()));
}

template <class T>
Ending Decomposition<T>::run(double tol) {
  std::optional<Ending> ending;
  while (!ending) ending = advance(tol);
  while (!parking_.empty()) focus_on(parking_.bring_back(workspace_.kernel));
  frontier_.unload();
  return *ending;
}

/// Brings samples back, or parks some, or runs a round.
template <class T>
std::optional<Ending> Decomposition<T>::advance(double tol) {
  const GroupExtremes extremes = frontier_.extremes();
  const double gap = gap_of(extremes);
  const double target = std::max(tol * problem_.unit_at(extremes[0].middle(), extremes[1].middle()),
                                 state_.noise<double>());
  if (!parking_.empty() &&
      (gap <= target || parking_.return_is_due(gap, working_set_.members().size()))) {
    focus_on(parking_.bring_back(workspace_.kernel));
    return std::nullopt;
  }
  if (gap <= target) return Ending::reached;
  if (const std::optional<Ending> ending = limit_reached(gap, target)) return ending;
  if (limits_.shrinking && !workspace_.kernel.remembers_all()) {
    if (std::optional<std::vector<Index>> rest = parking_.park(extremes)) {
      focus_on(std::move(*rest));
      return std::nullopt;
    }
  }

  select(extremes);
  const bool settled = frontier_.size() <= strip_rows || (limits_.polish && gap < limits_.tol);
  const double reduction = settled ? settled_reduction : block_reduction;
  const BlockOutcome outcome =
      solve(std::max(0.9 * target, reduction * gap), limits_.max_iterations - state_.iterations);
  apply();
  executor_.record_round(outcome.steps, gap);
  if (outcome.needs_double || outcome.steps == 0 || is_stalled(gap)) return Ending::rounding;
  return std::nullopt;
}

template <class T>
std::optional<Ending> Decomposition<T>::limit_reached(double gap, double target) const {
  if (state_.iterations >= limits_.max_iterations) return Ending::out_of_steps;
  // A problem that starts after the deadline still gets a round, so that it has some answer.
  if (state_.iterations > 0 && executor_.seconds() > limits_.deadline) return Ending::out_of_time;
  // β has grown so large that no solution could be told from none.
  if (problem_.may_be_unbounded && state_.noise<double>() > std::max(1e-2, 16 * limits_.tol)) {
    return Ending::rounding;
  }
  // Refinement cannot mend float errors that are as large as the margin itself.
  const double bearable = std::min(1000 * limits_.tol, std::max(gap, 1000 * target));
  if (std::is_same_v<T, float> && !(state_.noise<float>() < bearable)) return Ending::rounding;
  return std::nullopt;
}

template <class T>
void Decomposition<T>::focus_on(std::vector<Index> samples) {
  workspace_.kernel.focus(gather(problem_.samples, samples), limits_.cache_bytes,
                          limits_.in_series);
  frontier_.load(std::move(samples));
  working_set_.restart(workspace_.kernel.in_gram());
}

template <class T>
void Decomposition<T>::select(const GroupExtremes& extremes) {
  const KernelMatrix<T>& kernel = workspace_.kernel;
  // A series starts near its solutions, so most of a large intake would be fetched and never move.
  const bool is_dear = limits_.in_series || state_.source.value_cycles() > dear_cycles;
  const RowCost cached = is_dear ? RowCost::dear : RowCost::cheap;
  working_set_.select(extremes, kernel.largest_gram(),
                      kernel.is_caching() ? cached : RowCost::recomputed);
}

template <class T>
BlockOutcome Decomposition<T>::solve(double tol, std::uint64_t step_limit) {
  const std::vector<Member>& members = working_set_.members();
  Block<T>& block = workspace_.block;
  block.resize(members.size());
  std::vector<Index> positions(members.size());
  for (std::size_t k = 0; k < members.size(); ++k) {
    const std::size_t v = frontier_.variable(members[k]);
    positions[k] = members[k].position;
    block.scores[k] = frontier_.score(members[k]);
    block.values[k] = problem_.values[v];
    block.lower[k] = problem_.lower[v];
    block.upper[k] = problem_.upper[v];
    block.group[k] = static_cast<std::uint8_t>(problem_.group_of_side(members[k].side));
  }
  block.gram = workspace_.kernel.gram(positions);

  const BlockOutcome outcome = block_solver_.solve(block, tol, step_limit);
  state_.iterations += outcome.steps;
  // A step takes half a cycle per variable, and the update about a row per variable.
  const auto size = static_cast<double>(members.size());
  parking_.count_round(static_cast<double>(outcome.steps) * (150 + size / 2) +
                       size * static_cast<double>(frontier_.size()) * state_.source.value_cycles());
  return outcome;
}

template <class T>
void Decomposition<T>::apply() {
  const std::vector<Member>& members = working_set_.members();
  const Block<T>& block = workspace_.block;
  std::vector<Index> positions;
  std::vector<double> changes;
  positions.reserve(members.size());
  changes.reserve(members.size());
  for (std::size_t k = 0; k < members.size(); ++k) {
    const Member member = members[k];
    const std::size_t v = frontier_.variable(member);
    const double change = block.values[k] - problem_.values[v];
    if (change == 0) continue;
    descent_ += change * (frontier_.score(member) + block.scores[k]) / 2;
    problem_.values[v] = block.values[k];
    frontier_.refresh(member);
    state_.record_change(v, frontier_.samples()[member.position], change);
    positions.push_back(member.position);
    changes.push_back(change);
  }
  workspace_.kernel.update(positions, changes, frontier_.sums());
}

/// Whether many rounds have passed with neither the objective nor the gap falling.
template <class T>
bool Decomposition<T>::is_stalled(double gap) {
  constexpr int most_idle_rounds = 100;
  if (gap < noted_gap_ / 2 || descent_ > noted_descent_ * (1 + 1e-14)) {
    noted_gap_ = std::min(noted_gap_, gap);
    noted_descent_ = descent_;
    idle_rounds_ = 0;
  }
  return ++idle_rounds_ > most_idle_rounds;
}

template class Decomposition<float>;
template class Decomposition<double>;

}  // namespace margent
