// The primal active-set method on a working set. Its number of steps does not grow with C or with
// the conditioning of the kernel, so it finishes what pairs would need millions of steps for.
#pragma once

#include <cstdint>

#include "base/executor.hpp"
#include "optimize/block.hpp"

namespace margent {

struct ActiveSetOutcome {
  std::uint64_t steps;
  std::size_t rank;  ///< The number of independent free variables at the end.
};

/// Updates the block's values and scores, in at most `limit` steps.
ActiveSetOutcome solve_by_active_set(Block<double>& block, double tol, std::uint64_t limit,
                                     Executor& executor);

}  // namespace margent
