// Solves a working set: by pairs while that is quick, and then by the active-set method.
#pragma once

#include <cstdint>
#include <optional>

#include "base/executor.hpp"
#include "compute/ops.hpp"
#include "optimize/active_set.hpp"
#include "optimize/block.hpp"

namespace margent {

struct BlockOutcome {
  std::uint64_t steps = 0;
  /// What it all cost, in pair steps.
  std::uint64_t effort = 0;
  /// Pairs were too slow, and the active-set method needs double.
  bool needs_double = false;
};

/// Serves the blocks of one problem, and learns from each how to treat the next.
template <class T>
class BlockSolver {
 public:
  explicit BlockSolver(Executor& executor);

  /// Takes all the memory for blocks of up to `capacity`, and cannot be cancelled.
  BlockSolver(std::size_t capacity, const ArrayOps& ops, OptimizePairs<T> optimize_pairs,
              T overshoot);

  /// Updates the block's values and scores until its gap is within `tol`, or `limit` steps are
  /// taken, or `effort` is spent, or rounding stops all progress.
  BlockOutcome solve(Block<T>& block, double tol, std::uint64_t limit,
                     std::uint64_t effort = UINT64_MAX);

  /// All that it has learned, for saving and restoring.
  std::optional<std::size_t>& rank() { return rank_; }

 private:
  [[nodiscard]] std::uint64_t patience_for(std::size_t size, std::size_t free) const;
  BlockOutcome step_active_set(Block<T>& block, std::size_t free, double tol, std::uint64_t limit,
                               std::uint64_t effort);
  std::uint64_t step_pairs(Block<T>& block, const GroupExtremes& extremes, double tol,
                           std::uint64_t limit);

  Executor* executor_ = nullptr;
  const ArrayOps& ops_;
  OptimizePairs<T> optimize_pairs_;
  T overshoot_ = 1;
  std::optional<ActiveSet> active_set_;
  Buffer<T> arrays_;
  std::optional<std::size_t> rank_;
};

}  // namespace margent
