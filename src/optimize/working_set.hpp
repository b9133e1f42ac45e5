// Chooses the variables of each round: the free ones of the last round, and the worst violators.
#pragma once

#include <vector>

#include "optimize/frontier.hpp"

namespace margent {

/// What a round's cost is made of, which decides how many variables it should take in.
enum class RowCost {
  recomputed,  ///< Every variable that moves costs a kernel row, round after round.
  cheap,       ///< Rows are cached.
  dear         ///< Rows are cached, and computing or fetching them is most of the work.
};

class WorkingSet {
 public:
  WorkingSet(const DualProblem& problem, Frontier& frontier)
      : problem_(problem), frontier_(frontier) {}

  /// A member that stays keeps its place where it can, so that its kernel values can stay too.
  [[nodiscard]] const std::vector<Member>& members() const { return members_; }

  /// Starts from all the free variables. Call whenever the frontier has been loaded.
  /// Those among the `earlier` positions take the same places again.
  void restart(Indices earlier);

  void select(const GroupExtremes& extremes, std::size_t capacity, RowCost cost);

 private:
  [[nodiscard]] std::size_t quota(std::size_t free, RowCost cost) const;

  const DualProblem& problem_;
  Frontier& frontier_;
  std::vector<Member> members_;
  std::vector<Index> by_age_;  ///< Places in `members_`, oldest first.
};

}  // namespace margent
