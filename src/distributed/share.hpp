// One machine's rows in one shard: it keeps their scores up to date, and puts candidates forward.
#pragma once

#include <vector>

#include "distributed/sums.hpp"
#include "svm/formulation.hpp"

namespace margent {

class MachineShare {
 public:
  /// The task's rows are those of `x`, and rise. `numbers` has theirs in the whole data.
  MachineShare(const MatrixView& x, Task task, std::vector<Index> numbers, const SharedPlan& plan);

  Offer follow(const Order& order, std::size_t quota, std::uint64_t seed, Executor& executor);

 private:
  /// Rows that seemed settled. They get only the net change in β when they return.
  struct Batch {
    std::vector<Index> positions;
    std::vector<double> betas;
  };

  /// The scores by which a row could rise or fall, made worse by `doubt`.
  [[nodiscard]] Extremes scores_of(Index i, double doubt = 0) const;
  [[nodiscard]] bool is_free(Index i) const;
  void park(const Extremes& band);
  void accept(const Order& order);
  void bring_back(Executor& executor);
  void verify(Executor& executor);
  [[nodiscard]] std::vector<Index> suspects() const;
  [[nodiscard]] RowStanding standing() const;
  std::vector<Index> choose(double level, std::size_t quota, std::uint64_t seed,
                            double& violators) const;

  MatrixView x_;
  const SharedPlan& plan_;
  Task task_;
  std::vector<Index> numbers_;
  DualProblem problem_;
  ShardSums sums_;
  std::vector<bool> is_pooled_;
  std::vector<Index> active_;  ///< The positions that are not parked, rising.
  std::vector<Batch> batches_;

  RowPool pool_;
  std::vector<double> betas_;
  std::vector<Index> positions_;  ///< Of the pool's rows, for those that are in this shard.
};

}  // namespace margent
