// The hot loops, as tables of functions: one table for each instruction set.
//
// Every loop gives a column the same bits whatever other columns it is run with. That is why
// neither the thread count nor the batch can change a result. The portable loops go further, and
// give the same bits on every instruction set.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "compute/blocks.hpp"
#include "compute/linear_ops.hpp"
#include "compute/matrix_ops.hpp"
#include "compute/screen_ops.hpp"
#include "margent/execution.hpp"

namespace margent {

/// Stands in for infinity in arrays whose low bits are borrowed to carry an index.
template <class T>
inline constexpr T unreachable = std::numeric_limits<T>::max() / 16;

/// The working set of sequential minimal optimisation. A variable's score is the fall in the
/// objective per unit that it rises. Arrays of `T` are aligned and padded to `column_padding`.
template <class T>
struct PairProblem {
  std::size_t size = 0;
  Gram<T> gram;
  const T* diagonal = nullptr;
  T* scores = nullptr;
  /// For each group: 0 where a variable of that group can rise, and -unreachable elsewhere.
  T* rise_barrier[2] = {};
  /// For each group: 0 where a variable of that group can fall, and +unreachable elsewhere.
  T* fall_barrier[2] = {};
  int groups = 1;
  double* values = nullptr;
  const double* lower = nullptr;
  const double* upper = nullptr;
  T least_curvature = 0;
  /// Each step is this many times the one to the minimum on its line. From 1 to under 2.
  T overshoot = 1;
};

/// Takes up to `limit` steps, and fewer once no group's gap exceeds `tol`. Returns how many.
template <class T>
using OptimizePairs = std::uint64_t (*)(const PairProblem<T>&, T tol, std::uint64_t limit);

/// sums[c] += Σ weights[r] rows[r][c], for c from `begin` to `end`, both padded.
template <class T>
using SumRows = void (*)(const T* const* rows, const T* weights, std::size_t count,
                         std::size_t begin, std::size_t end, double* sums);

template <class T>
struct TypedOps {
  std::size_t panel_columns;

  /// out[i] = (x[i] - origin[i]) × factor, rounded to T. Returns the sum of the squares.
  double (*shift_and_scale)(const double* x, const double* origin, double factor, std::size_t count,
                            T* out);

  /// Turns `panel_columns` rows of `width` values into one panel.
  void (*transpose)(const T* rows, std::size_t width, T* panel);

  /// out[r][first + c] = k(row r, column c), for the padded columns too.
  void (*store_kernel)(const TileFormula&, const RowStrip<T>&, const ColumnChunk<T>&, T* const* out,
                       std::size_t first);

  /// sums[c] += Σ weights[r] k(row r, column c).
  void (*sum_kernel)(const TileFormula&, const RowStrip<T>&, const ColumnChunk<T>&,
                     const T* weights, double* sums, Buffer<T>& scratch);

  /// sums[o × stride + c] += w k(row r, column c), for each (o, w) in list `first + r` of `terms`.
  void (*spread_kernel)(const TileFormula&, const RowStrip<T>&, const ColumnChunk<T>&,
                        const Lists<double>& terms, std::size_t first, T* sums, std::size_t stride,
                        Buffer<T>& scratch);

  /// values[i] becomes 2 to the power gain × values[i], which must not be far above 0. They are
  /// aligned and padded.
  void (*raise_two)(T gain, std::size_t count, T* values);

  SumRows<T> sum_rows;
  OptimizePairs<T> optimize_pairs;
};

/// Loops over plain arrays of doubles.
struct ArrayOps {
  /// The largest sign × (a[i] - b[i]), or -infinity if `count` is 0.
  double (*max_difference)(const double* a, const double* b, double sign, std::size_t count);

  /// Writes each i with sign × (a[i] - b[i]) > threshold to `found`. Returns how many.
  std::size_t (*find_above)(const double* a, const double* b, double sign, double threshold,
                            std::size_t count, Index* found);

  double (*dot)(const double* a, const double* b, std::size_t count);

  /// y += factor × x.
  void (*add_scaled)(double factor, const double* x, double* y, std::size_t count);

  SumRows<double> sum_rows;
};

struct Ops : ArrayOps {
  TypedOps<float> floats;
  TypedOps<double> doubles;
  LinearOps linear;
  MatrixOps matrix;
  ScreenOps screen;

  /// x·w.
  [[nodiscard]] double row_dot(const Row& x, const double* w) const {
    return x.dense ? dot(x.values.data(), w, x.values.size()) : linear.sparse_dot(x, w);
  }

  /// w += factor × x.
  void add_row(double factor, const Row& x, double* w) const {
    x.dense ? add_scaled(factor, x.values.data(), w, x.values.size()) : sparse_add(factor, x, w);
  }

  template <class T>
  [[nodiscard]] const TypedOps<T>& of() const {
    if constexpr (std::is_same_v<T, float>) {
      return floats;
    } else {
      return doubles;
    }
  }
};

/// No multiplication is fused with an addition, and no sum's order depends on the vector width.
struct PortableOps : ArrayOps {
  OptimizePairs<double> optimize_pairs;

  /// Fills `out` with the value of each of `count` points, a multiple of `point_padding`.
  void (*compare_points)(const PointFormula&, const double* panels, std::size_t count, double* out);

  /// Writes each i with a[i] ≠ b[i] to `found`, and returns how many. `count` is padded.
  std::size_t (*find_unequal)(const double* a, const double* b, std::size_t count, Index* found);

  /// x *= factor, with 0 in place of results that near the subnormals. `count` is padded.
  void (*shrink)(double factor, double* x, std::size_t count);

  double (*exp2)(double t);
};

/// The table that `execution` asks for. Throws `OptionError` if this CPU cannot run it.
const Ops& ops_for(const Execution& execution);
const PortableOps& portable_ops_for(const Execution& execution);

}  // namespace margent
