#include "optimize/block_solver.hpp"

#include "kernel/rounding.hpp"
#include "optimize/active_set.hpp"

namespace margent {
template <class T>
BlockSolver<T>::BlockSolver(Executor& executor)
    : executor_(executor), ops_(ops_for(executor.execution())) {}

// The number of pair steps that cost about as much as the active-set method would. That depends on
// the rank of the free variables' kernel, which is known only once the method has run. Where it is
// low, pairs leave far more variables free than the solution needs, so they should give way soon.
template <class T>
std::uint64_t BlockSolver<T>::patience_for(const Block<T>& block) const {
  std::size_t free = 0;
  for (std::size_t i = 0; i < block.size(); ++i) free += block.can_rise(i) && block.can_fall(i);
  if (rank_ && 2 * free > 3 * *rank_) return block.size() / 2 + 1;
  const std::uint64_t steps = block.size() * (10 + free / 8) * (1 + free / 512);
  // Leaving float also costs a pass over all the data, so float waits longer.
  return std::is_same_v<T, float> ? 4 * steps : steps;
}

template <class T>
BlockOutcome BlockSolver<T>::solve(Block<T>& block, double tol, std::uint64_t limit) {
  // Pairs are chosen on the leading bits of the scores, so each stage only cuts the gap this much
  // before the scores are centred again.
  constexpr double stage_factor = 0.02;
  const std::uint64_t steps_per_stage = 1 + 10'000'000 / (block.size() + 256);

  BlockOutcome outcome;
  while (outcome.steps < limit) {
    const GroupExtremes extremes = block.extremes();
    const double gap = gap_of(extremes);
    if (!(gap > tol)) break;
    const std::uint64_t patience = patience_for(block);
    if (outcome.steps >= patience) {
      if constexpr (std::is_same_v<T, double>) {
        const ActiveSetOutcome finish =
            solve_by_active_set(block, tol, limit - outcome.steps, executor_);
        outcome.steps += finish.steps;
        rank_ = finish.rank;
      } else {
        outcome.needs_double = true;
      }
      break;
    }
    const std::uint64_t allowed =
        std::min({limit - outcome.steps, patience - outcome.steps, steps_per_stage});
    const std::uint64_t steps =
        step_pairs(block, extremes, std::max(tol, stage_factor * gap), allowed);
    if (steps == 0) break;
    outcome.steps += steps;
    executor_.checkpoint();
  }
  return outcome;
}

template <class T>
std::uint64_t BlockSolver<T>::step_pairs(Block<T>& block, const GroupExtremes& extremes, double tol,
                                         std::uint64_t limit) {
  const std::size_t size = block.size();
  const std::size_t length = spread_stride<T>(size);
  T* scores = arrays_.reserve(6 * length);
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
    rise[group * length + i] = block.can_rise(i) ? 0 : -unreachable<T>;
    fall[group * length + i] = block.can_fall(i) ? 0 : unreachable<T>;
  }
  const auto least_curvature =
      static_cast<T>(epsilon<T> * (largest_diagonal > 0 ? largest_diagonal : 1));
  const PairProblem<T> problem{size,
                               block.gram,
                               diagonal,
                               scores,
                               {rise, rise + length},
                               {fall, fall + length},
                               groups,
                               block.values.data(),
                               block.lower.data(),
                               block.upper.data(),
                               least_curvature};

  const std::uint64_t steps = ops_.of<T>().optimize_pairs(problem, static_cast<T>(tol), limit);
  for (std::size_t i = 0; i < size; ++i) block.scores[i] = scores[i] + centres[block.group[i]];
  return steps;
}

template class BlockSolver<float>;
template class BlockSolver<double>;

}  // namespace margent
