// The training samples as the linear solvers see them: checked, centred if the intercept is free,
// and followed by one constant column, whose weight gives the intercept.
//
// Weights and gradients have `size() × outputs` elements, and values `rows × outputs`, with the
// outputs side by side and padded by `padded_outputs`.
#pragma once

#include <cmath>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "base/executor.hpp"
#include "compute/ops.hpp"
#include "linear/row_table.hpp"

namespace margent {

using Vector = std::vector<double>;

struct Intercept {
  double constant = 1;  ///< 0 for no intercept.
  bool free = true;     ///< Otherwise its weight is penalised like any other.

  static constexpr Intercept none() { return {0, false}; }
};

/// f(x) = weights·x + bias, over the design's columns but from the caller's origin.
struct Plane {
  Vector weights;
  double bias = 0;
};

class Design {
 public:
  /// `weights` has one for each row of `x`. Throws `DataError` for an unusable value.
  /// Very wide data loses its unused features, unless `keeps_columns`.
  Design(const MatrixView& x, std::span<const double> weights, Intercept intercept,
         Executor& executor, bool keeps_columns = false);

  [[nodiscard]] std::size_t width() const { return table_.width(); }
  [[nodiscard]] std::size_t size() const { return width() + 1; }
  [[nodiscard]] Intercept intercept() const { return intercept_; }
  /// The columns that a penalty covers.
  [[nodiscard]] std::size_t penalised() const { return intercept_.free ? width() : size(); }

  /// The caller's feature for each column. Empty if they are the same.
  [[nodiscard]] const std::vector<Index>& features() const { return features_; }
  /// A column is the table's, less its centre.
  [[nodiscard]] const RowTable& table() const { return table_; }
  [[nodiscard]] const Vector& centre() const { return centre_; }
  /// What the table has already taken off a column that lies far from zero.
  [[nodiscard]] double shift(std::size_t column) const {
    return shift_.empty() ? 0 : shift_[column];
  }
  /// Each column's mean square, the constant's too. A column with 0 never gets a gradient.
  [[nodiscard]] const Vector& squares() const { return squares_; }

  struct RowProducts {
    double square;
    double with_centre;
  };
  /// For each row of the table. They are made on the first call.
  [[nodiscard]] const std::vector<RowProducts>& row_products() const;

  [[nodiscard]] Executor& executor() const { return executor_; }
  [[nodiscard]] const Ops& ops() const { return ops_; }

  [[nodiscard]] double row_cycles(std::size_t outputs = 1) const {
    return table_.row_cycles(outputs);
  }

  /// values = X weights.
  void multiply(Indices rows, const double* weights, std::size_t outputs, double* values) const;
  /// Xᵀ values.
  [[nodiscard]] Vector accumulate(Indices rows, const double* values, std::size_t outputs) const;

  /// Changes the values of `count` rows, from position `first` on. Called from several threads.
  using Transform = std::function<void(std::size_t first, std::size_t count, double* values)>;
  /// Xᵀ transform(X weights), reading each row once. Without weights, the transform fills in the
  /// values.
  [[nodiscard]] Vector sweep(Indices rows, const double* weights, std::size_t outputs,
                             const Transform& transform) const;

  /// The values that the row has in the columns, before any centring.
  [[nodiscard]] Vector columns_of(const Row& row) const;

  /// One output of the weights as a plane, and back.
  [[nodiscard]] Plane plane_of(const Vector& weights, std::size_t output = 0,
                               std::size_t outputs = 1) const;
  void set_plane(const Plane& plane, Vector& weights, std::size_t output = 0,
                 std::size_t outputs = 1) const;

 private:
  RowTable table_for(const MatrixView& x, bool keeps_columns);
  void measure(std::span<const double> weights);
  bool move_far_columns(Index typical_row);
  [[nodiscard]] Vector offsets_for(const double* weights, std::size_t outputs) const;
  [[nodiscard]] double origin_times(const Vector& weights) const;

  Executor& executor_;
  const Ops& ops_;
  Intercept intercept_;
  std::vector<Index> features_;
  RowTable table_;
  Vector shift_;
  Vector centre_;
  Vector squares_;
  mutable std::mutex mutex_;
  mutable std::vector<RowProducts> row_products_;
};

/// The best constant for a regression: the weighted mean, or 0 unless the intercept is free.
double mean_target(const Design& design, const Vector& targets, const Vector& costs);

/// Splits a sum over `count` rows into consecutive lanes that threads can take. Their number
/// depends on the work alone, so the order of the sum does not depend on the threads.
struct Lanes {
  /// `lane_cycles` is what it costs to have one more partial sum.
  Lanes(std::size_t count, double cycles, double lane_cycles, std::size_t most = 16);

  /// Calls `visit(first, count)` for each block of the lane's rows.
  template <class Visit>
  void for_each_block(std::size_t lane, std::size_t block, Executor& executor, Visit visit) const {
    const std::size_t end = rows * (lane + 1) / lanes;
    for (std::size_t first = rows * lane / lanes, done = 0; first < end; first += block) {
      if (++done % 16 == 0) executor.checkpoint();
      visit(first, std::min(block, end - first));
    }
  }

  std::size_t rows;
  std::size_t lanes = 1;
};

}  // namespace margent
