// One machine at the coordinator: its coefficients, the block of each round, and when to stop.
#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "distributed/messages.hpp"
#include "svm/formulation.hpp"

namespace margent {

class MachineLead {
 public:
  /// `plan` must outlive it. `shard_rows` has the size of each shard.
  MachineLead(const SharedPlan& plan, Index first_class, Index second_class,
              std::span<const double> shard_rows);

  [[nodiscard]] const Order& order() const { return order_; }
  /// The same, with all that the earlier ones said.
  [[nodiscard]] Order whole_order() const;

  /// Takes an offer from each shard, and makes the next order or finishes.
  void advance(std::span<const Offer> offers, SolverLimits limits, Executor& executor);

  [[nodiscard]] bool is_done() const { return is_done_; }
  [[nodiscard]] const FitSummary& summary() const { return summary_; }
  [[nodiscard]] double bias() const { return bias_; }

  /// The rows that have ever had a coefficient, and for each of them what follows.
  [[nodiscard]] const RowPool& pool() const { return pool_; }
  [[nodiscard]] const std::vector<Index>& rows() const { return rows_; }
  [[nodiscard]] const std::vector<double>& betas() const { return betas_; }

 private:
  struct Candidates;

  [[nodiscard]] std::optional<StopReason> reason_to_stop(const RowStanding& standing, bool verified,
                                                         const SolverLimits& limits,
                                                         Executor& executor) const;
  [[nodiscard]] Candidates collect(std::span<const Offer> offers) const;
  std::vector<double> solve(const Candidates& candidates, const RowStanding& standing,
                            SolverLimits limits, Executor& executor);
  void adopt(const Candidates& candidates, std::span<const double> betas);
  void share_out(std::span<const double> claims);

  const SharedPlan& plan_;
  Order order_;
  RowPool pool_;
  std::vector<Index> rows_;
  std::vector<double> betas_;
  std::unordered_map<Index, Index> places_;  ///< In the pool, by row.

  FitSummary summary_;
  double bias_ = 0;
  bool is_done_ = false;
  double descent_ = 0;  ///< The fall in the objective so far.
  double least_gap_ = HUGE_VAL;
  int idle_rounds_ = 0;  ///< Since either of those last improved.
};

}  // namespace margent
