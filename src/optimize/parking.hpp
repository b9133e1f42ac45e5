// Shrinking: samples that seem settled at a bound leave the frontier, and catch up when they
// return.
#pragma once

#include <optional>
#include <vector>

#include "kernel/kernel_matrix.hpp"
#include "optimize/frontier.hpp"

namespace margent {

/// Samples leave in batches, and the last batch to leave is the first to return.
class Parking {
 public:
  Parking(DualState& state, Frontier& frontier) : state_(state), frontier_(frontier) {}

  [[nodiscard]] bool empty() const { return batches_.empty(); }

  /// Parks a batch if enough samples have settled. Returns the frontier's samples from now on.
  std::optional<std::vector<Index>> park(const GroupExtremes& extremes);

  /// Records a round that took about this many cycles.
  void count_round(double cycles);

  /// Whether to check the last batch now, before more work goes into what may be the wrong problem.
  [[nodiscard]] bool return_is_due(double gap, std::size_t moving) const;

  /// Gives the last batch the net change in β since it left. Returns the frontier's samples.
  template <class T>
  std::vector<Index> bring_back(KernelMatrix<T>& kernel);

 private:
  struct Batch {
    std::vector<Index> parked;
    std::vector<Index> others;
    std::vector<double> betas;  ///< Of the others, when it left.
    double gap;
    double cycles;
  };

  DualState& state_;
  Frontier& frontier_;
  std::vector<Batch> batches_;
  double cycles_ = 0;
  std::size_t rounds_ = 0;
  std::size_t next_look_ = 0;
  double gap_at_look_ = HUGE_VAL;
};

}  // namespace margent
