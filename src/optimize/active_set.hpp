// The primal active-set method on a working set. Its number of steps does not grow with C or with
// the conditioning of the kernel, so it finishes what pairs would need millions of steps for.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "base/executor.hpp"
#include "optimize/block.hpp"
#include "optimize/cholesky.hpp"

namespace margent {

struct ActiveSetOutcome {
  std::uint64_t steps;
  std::size_t rank;  ///< The number of independent free variables at the end.
};

/// The variables that move are a basis and, for each group, an anchor that moves against the rest
/// to keep the sum. A Newton step gives all of them their anchor's score, unless one meets a bound
/// first and leaves. After a whole step the worst violator joins.
class ActiveSet {
 public:
  /// Takes all the memory for blocks of up to `capacity`. `executor`, which may be null, can
  /// cancel.
  ActiveSet(std::size_t capacity, const ArrayOps& ops, Executor* executor);

  [[nodiscard]] std::size_t capacity() const { return capacity_; }

  /// Updates the block's values and scores, in at most `limit` steps.
  ActiveSetOutcome solve(Block<double>& block, double tol, std::uint64_t limit);

 private:
  [[nodiscard]] Index anchor_of(Index i) const { return *anchors_[block_->group[i]]; }
  [[nodiscard]] double room(Index i) const;
  void checkpoint() const;
  void rebuild();
  void add(Index j, bool forced);
  bool enter(Index j);
  void drop(Index i);
  bool find_direction();
  std::optional<Index> move();
  [[nodiscard]] std::optional<Index> worst_violator(double tol) const;

  std::size_t capacity_;
  const ArrayOps& ops_;
  Executor* executor_;
  Block<double>* block_ = nullptr;
  std::array<std::optional<Index>, 2> anchors_;
  std::vector<Index> basis_;
  Cholesky factor_;  ///< Of the curvature between the basis variables, each against its anchor.
  std::vector<Index> movers_;  ///< The basis and then the anchors.
  std::vector<const double*> rows_;
  std::vector<double> column_;
  std::vector<double> direction_;
  std::vector<double> response_;  ///< K times the direction.
  double downhill_length_ = 1;    ///< Less than 1 if the factor has understated the curvature.
};

}  // namespace margent
