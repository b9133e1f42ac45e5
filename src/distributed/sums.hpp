// Kβ at a shard's rows, for coefficients on rows from anywhere, with a bound on each error.
#pragma once

#include <vector>

#include "distributed/messages.hpp"
#include "kernel/expansion.hpp"

namespace margent {

/// A position counts among the rows that it is given. `betas` go with the rows of `vectors`.
class ShardSums {
 public:
  /// `plan` must outlive it. The sums start at 0.
  ShardSums(const MatrixView& x, std::vector<Index> rows, const SharedPlan& plan);

  [[nodiscard]] const std::vector<Index>& rows() const { return rows_; }
  [[nodiscard]] double operator[](Index position) const { return sums_[position]; }
  /// A bound on the sum's rounding error; see `Rounding`.
  [[nodiscard]] double error(Index position) const { return errors_[position]; }
  /// The same for the last sums that `recompute` gave.
  [[nodiscard]] double noise() const { return noise_; }

  /// Takes in the change from the `earlier` coefficients, in float if that serves. Those that are
  /// missing at the end were 0.
  void update(const MatrixView& vectors, std::span<const double> betas,
              std::span<const double> earlier, Indices positions, Executor& executor);

  /// Starts again from the coefficients, in double. Returns false if an error turns out to be near
  /// its bound, and then never uses float again.
  bool recompute(const MatrixView& vectors, std::span<const double> betas, Indices positions,
                 Executor& executor);

 private:
  class Vote;

  /// Calls `visit(position, value)`.
  template <class Visit>
  void in_double(const Vote& vote, Indices positions, Executor& executor, Visit visit) const;
  std::vector<Index> add_in_float(const Vote& vote, Indices positions, Executor& executor);
  void add(Index position, double value, double error);

  MatrixView x_;
  std::vector<Index> rows_;
  const SharedPlan& plan_;
  std::vector<double> sums_;
  std::vector<double> errors_;
  double noise_ = 0;
  bool trusts_float_ = true;
};

}  // namespace margent
