// The hot loops of the linear models: rows against weights, Gram matrices, and losses.
#pragma once

#include <cstddef>
#include <cstdint>

#include "compute/blocks.hpp"
#include "margent/matrix.hpp"

namespace margent {

/// Some rows of a dense or sparse matrix of doubles.
struct RowList {
  const double* values = nullptr;
  std::size_t width = 0;
  std::ptrdiff_t stride = 0;              ///< If dense.
  const std::int32_t* columns = nullptr;  ///< If sparse.
  const std::int64_t* starts = nullptr;   ///< If sparse.
  Indices rows = {};

  [[nodiscard]] const double* dense(std::size_t i) const { return values + rows[i] * stride; }
  [[nodiscard]] Row row(std::size_t i) const {
    if (starts == nullptr) return {{dense(i), width}};
    const std::int64_t first = starts[rows[i]];
    return {{values + first, values + starts[rows[i] + 1]}, columns + first, false};
  }
};

/// Several outputs lie side by side, for each feature or each row, in this many places.
constexpr std::size_t padded_outputs(std::size_t outputs) {
  return outputs == 1 ? 1 : round_up(outputs, 4);
}

/// The columns of a Gram panel divide this on every target. A Gram matrix is padded to it.
inline constexpr std::size_t gram_padding = 48;

/// Packed value j of row i is (x[j] - origin[j]) × scales[j] × factors[i].
struct GramPacking {
  const double* origin = nullptr;
  const double* scales = nullptr;
  const double* factors = nullptr;
  double constant = 0;  ///< Stands for (x - origin) × scale in one more column.
};

template <class T>
struct GramOps {
  std::size_t panel_columns;
  /// Writes dense rows as panels, each rows × `panel_columns`.
  void (*pack)(const RowList&, const GramPacking&, T* panels);
  /// out[i][j] += sign × Σ a[i] a[j] over the `depth` packed rows a, for each i of one panel and
  /// each j from there up to `width`. It may also change the padding, and entries with j < i.
  void (*add_panel)(const T* panels, std::size_t depth, std::size_t panel, std::size_t width,
                    double sign, Gram<double> out);
};

/// A sum of losses at some z + t × dz, with its first two derivatives by t.
struct Along {
  double value = 0;
  double slope = 0;
  double curvature = 0;
};

/// A loss for each row. Its pull is minus its derivative by z. Arrays are padded to `loss_padding`.
struct RowLosses {
  const double* targets = nullptr;
  const double* gains = nullptr;
  /// For a ramp: the pull is the gain times the error beyond `epsilon`, held within these limits.
  const double* lowest = nullptr;
  const double* highest = nullptr;
  double epsilon = 0;
  double* pulls = nullptr;
  double* curvatures = nullptr;
};
inline constexpr std::size_t loss_padding = 8;

/// Fills in the pulls and curvatures of the rows from `begin` to `end`.
using EvaluateLosses = Along (*)(const RowLosses&, const double* z, const double* dz, double t,
                                 std::size_t begin, std::size_t end);

/// `outputs` is a result of `padded_outputs`.
struct LinearOps {
  /// out[i][k] = offsets[k] + Σ x[i][j] weights[j][k]. A row's bits do not depend on the others.
  void (*multiply)(const RowList&, const double* weights, const double* offsets,
                   std::size_t outputs, double* out);
  /// sums[j][k] += Σ x[i][j] factors[i][k].
  void (*accumulate)(const RowList&, const double* factors, std::size_t outputs, double* sums);
  /// With d = x[i][j] - origin[j] in dense rows: sums[j] += Σ weights[i] d, and so for d².
  void (*add_moments)(const RowList&, const double* weights, const double* origin, double* sums,
                      double* squares);

  /// Σ x[j] w[j] for a sparse row.
  double (*sparse_dot)(const Row& x, const double* w);

  GramOps<float> float_gram;
  GramOps<double> double_gram;

  EvaluateLosses ramp_losses;
  /// The targets are ±1.
  EvaluateLosses logistic_losses;
  /// x = exp(x), for x ≤ 0.
  void (*exponentiate)(double* x, std::size_t count);
};

/// w += factor × x for a sparse row.
inline void sparse_add(double factor, const Row& x, double* w) {
  // Reading two before writing either spares the processor from guessing whether they overlap.
  const double* values = x.values.data();
  const std::size_t count = x.values.size();
  for (std::size_t i = 0; i + 1 < count; i += 2) {
    double* first = w + x.columns[i];
    double* second = w + x.columns[i + 1];
    const double sum = *first + factor * values[i];
    *second += factor * values[i + 1];
    *first = sum;
  }
  if (count % 2 != 0) w[x.columns[count - 1]] += factor * values[count - 1];
}

}  // namespace margent
