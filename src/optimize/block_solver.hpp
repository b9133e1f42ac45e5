// Solves a working set: by pairs while that is quick, and then by the active-set method.
#pragma once

#include <cstdint>
#include <optional>

#include "base/executor.hpp"
#include "compute/ops.hpp"
#include "optimize/block.hpp"

namespace margent {

struct BlockOutcome {
  std::uint64_t steps = 0;
  /// Pairs were too slow, and the active-set method needs double.
  bool needs_double = false;
};

/// Serves the blocks of one problem, and learns from each how to treat the next.
template <class T>
class BlockSolver {
 public:
  explicit BlockSolver(Executor& executor);

  /// Updates the block's values and scores until its gap is within `tol`, or `limit` steps are
  /// taken, or rounding stops all progress.
  BlockOutcome solve(Block<T>& block, double tol, std::uint64_t limit);

 private:
  [[nodiscard]] std::uint64_t patience_for(const Block<T>& block) const;
  std::uint64_t step_pairs(Block<T>& block, const GroupExtremes& extremes, double tol,
                           std::uint64_t limit);

  Executor& executor_;
  const Ops& ops_;
  Buffer<T> arrays_;
  std::optional<std::size_t> rank_;
};

}  // namespace margent
