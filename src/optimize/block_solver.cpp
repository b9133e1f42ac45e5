#include "optimize/block_solver.hpp"

#include "kernel/rounding.hpp"

namespace margent {
namespace {

constexpr std::size_t pair_arrays = 6;

// Among many variables, steps that go too far take a tenth to a third fewer than exact ones. Double
// is for the last digits, and a few variables are soon settled by exact steps.
constexpr float crowd_overshoot = 1.5;
constexpr std::size_t least_crowd = 128;

/// What the active-set method costs, in pair steps: to factor the free variables, and for a step.
std::uint64_t factoring_effort(std::size_t size, std::size_t free) {
  return free * free * (free + 160) / (16 * (size + 64));
}
std::uint64_t newton_effort(std::size_t free) { return 8 + free; }

template <class T>
std::size_t free_variables(const Block<T>& block) {
  std::size_t free = 0;
  for (std::size_t i = 0; i < block.size(); ++i) {
    free += int{block.can_rise(i)} & int{block.can_fall(i)};
  }
  return free;
}

}  // namespace

template <class T>
BlockSolver<T>::BlockSolver(Executor& executor)
    : executor_(&executor),
      ops_(ops_for(executor.execution())),
      optimize_pairs_(ops_for(executor.execution()).of<T>().optimize_pairs) {}

template <class T>
BlockSolver<T>::BlockSolver(std::size_t capacity, const ArrayOps& ops,
                            OptimizePairs<T> optimize_pairs, T overshoot)
    : ops_(ops),
      optimize_pairs_(optimize_pairs),
      overshoot_(overshoot),
      active_set_({capacity, ops, nullptr}) {
  arrays_.reserve(pair_arrays * spread_stride<T>(capacity));
}

// The number of pair steps that cost about as much as the active-set method would. That depends on
// the rank of the free variables' kernel, which is known only once the method has run. Where it is
// low, pairs leave far more variables free than the solution needs, so they should give way soon.
template <class T>
std::uint64_t BlockSolver<T>::patience_for(std::size_t size, std::size_t free) const {
  if (rank_ && 2 * free > 3 * *rank_) return size / 2 + 1;
  const std::uint64_t steps = size * (10 + free / 8) * (1 + free / 512);
  // Leaving float also costs a pass over all the data, so float waits longer.
  return std::is_same_v<T, float> ? 4 * steps : steps;
}

template <class T>
BlockOutcome BlockSolver<T>::solve(Block<T>& block, double tol, std::uint64_t limit,
                                   std::uint64_t effort) {
  // Pairs are chosen on the leading bits of the scores, so each stage only cuts the gap this much
  // before the scores are centred again.
  constexpr double stage_factor = std::is_same_v<T, float> ? 0.02 : 1e-6;
  const std::uint64_t steps_per_stage = 1 + 10'000'000 / (block.size() + 256);
  const std::uint64_t most = std::min(limit, effort);

  std::uint64_t steps = 0;
  while (steps < most) {
    const GroupExtremes extremes = block.extremes();
    const double gap = gap_of(extremes);
    if (!(gap > tol)) break;
    const std::size_t free = free_variables(block);
    // Pairs get half of a limited effort, and all of it if the rest would buy no Newton steps.
    const std::uint64_t least = factoring_effort(block.size(), free) + 4 * newton_effort(free);
    const std::uint64_t patience =
        effort - steps < least ? most : std::min(patience_for(block.size(), free), effort / 2);
    if (steps >= patience) {
      const BlockOutcome rest = step_active_set(block, free, tol, limit - steps, effort - steps);
      return {steps + rest.steps, steps + rest.effort, rest.needs_double};
    }
    const std::uint64_t taken =
        step_pairs(block, extremes, std::max(tol, stage_factor * gap),
                   std::min({most - steps, patience - steps, steps_per_stage}));
    if (taken == 0) break;
    steps += taken;
    if (executor_ != nullptr) executor_->checkpoint();
  }
  return {steps, steps};
}

template <class T>
BlockOutcome BlockSolver<T>::step_active_set(Block<T>& block, std::size_t free, double tol,
                                             std::uint64_t limit, std::uint64_t effort) {
  if constexpr (std::is_same_v<T, double>) {
    if (!active_set_ || active_set_->capacity() < block.size()) {
      active_set_.emplace(block.size(), ops_, executor_);
    }
    const std::uint64_t factoring = factoring_effort(block.size(), free);
    const ActiveSetOutcome outcome =
        active_set_->solve(block, tol, std::min(limit, (effort - factoring) / newton_effort(free)));
    rank_ = outcome.rank;
    return {outcome.steps, factoring + outcome.steps * newton_effort(free)};
  } else {
    return {.needs_double = true};
  }
}

template <class T>
std::uint64_t BlockSolver<T>::step_pairs(Block<T>& block, const GroupExtremes& extremes, double tol,
                                         std::uint64_t limit) {
  const std::size_t size = block.size();
  const std::size_t length = spread_stride<T>(size);
  T* scores = arrays_.reserve(pair_arrays * length);
  T* diagonal = scores + length;
  T* rise = scores + 2 * length;
  T* fall = scores + 4 * length;
  std::fill_n(scores, 2 * length, T{0});
  std::fill_n(rise, 2 * length, -unreachable<T>);
  std::fill_n(fall, 2 * length, unreachable<T>);

  const std::array<double, 2> centres{extremes[0].middle(), extremes[1].middle()};
  int groups = 1;
  T largest_diagonal = 0;
  for (std::size_t i = 0; i < size; ++i) {
    const std::size_t group = block.group[i];
    groups = std::max(groups, static_cast<int>(group) + 1);
    scores[i] = static_cast<T>(block.scores[i] - centres[group]);
    diagonal[i] = block.row(i)[i];
    largest_diagonal = std::max(largest_diagonal, std::abs(diagonal[i]));
    rise[group * length + i] = -unreachable<T> * static_cast<T>(!block.can_rise(i));
    fall[group * length + i] = unreachable<T> * static_cast<T>(!block.can_fall(i));
  }
  const auto least_curvature =
      static_cast<T>(epsilon<T> * (largest_diagonal > 0 ? largest_diagonal : 1));
  const PairProblem<T> problem{
      size,
      block.gram,
      diagonal,
      scores,
      {rise, rise + length},
      {fall, fall + length},
      groups,
      block.values.data(),
      block.lower.data(),
      block.upper.data(),
      least_curvature,
      std::is_same_v<T, float> && size >= least_crowd ? crowd_overshoot : overshoot_};

  const std::uint64_t steps = optimize_pairs_(problem, static_cast<T>(tol), limit);
  for (std::size_t i = 0; i < size; ++i) block.scores[i] = scores[i] + centres[block.group[i]];
  return steps;
}

template class BlockSolver<float>;
template class BlockSolver<double>;

}  // namespace margent
