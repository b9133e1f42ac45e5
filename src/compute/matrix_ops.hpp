// The hot loops of the decompositions: products of matrices, and the steps to their eigenvectors.
#pragma once

#include <cstddef>
#include <span>

#include "compute/linear_ops.hpp"

namespace margent {

/// Some columns of a dense matrix that is stored row after row.
template <class T>
struct SlabOf {
  T* values = nullptr;
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::size_t stride = 0;

  [[nodiscard]] T* row(std::size_t i) const { return values + i * stride; }
  [[nodiscard]] SlabOf rows_from(std::size_t first, std::size_t count) const {
    return {row(first), count, columns, stride};
  }
  [[nodiscard]] SlabOf columns_from(std::size_t first, std::size_t count) const {
    return {values + first, rows, count, stride};
  }
  operator SlabOf<const T>() const { return {values, rows, columns, stride}; }
};
using Slab = SlabOf<double>;
using ConstSlab = SlabOf<const double>;

/// A product has at least this many columns: one vector on every target.
inline constexpr std::size_t least_product_columns = 8;

/// The left factor of a product. Its entry (i, k) is values[i × down + k × across].
struct LeftFactor {
  const double* values = nullptr;
  std::size_t down = 0;
  std::size_t across = 1;
};
inline LeftFactor plain(ConstSlab slab) { return {slab.values, slab.stride, 1}; }
inline LeftFactor turned(ConstSlab slab) { return {slab.values, 1, slab.stride}; }

/// What becomes of a product.
enum class Into { replace, add, subtract };

/// Symmetric matrices are held in whole blocks of this size, from the diagonal blocks rightwards.
inline constexpr std::size_t symmetric_block = 8;

/// One step of the reduction to tridiagonal form. The vectors are padded to whole blocks.
struct ReflectionStep {
  const double* v = nullptr;  ///< The matrix loses vwᵀ + wvᵀ,
  const double* w = nullptr;
  const double* next = nullptr;  ///< and is then multiplied by this,
  double* product = nullptr;     ///< which is added here.
};

struct Givens {
  double cosine;
  double sine;
};

struct MatrixOps {
  /// left × right, where `left` has the rows of `out` and a column for each row of `right`. An
  /// entry's bits depend only on its own row and column.
  void (*multiply)(LeftFactor left, ConstSlab right, Into, Slab out);
  /// out = x × right, for sparse rows.
  void (*multiply_sparse)(const RowList& x, ConstSlab right, Slab out);

  /// On the rows and columns from `first` to `end`, which are whole blocks.
  void (*reflect_symmetric)(Gram<double>, std::size_t first, std::size_t end,
                            const ReflectionStep&);

  /// The next two work on a strip: an aligned matrix that has this many columns.
  std::size_t strip_columns;
  /// Rotation k turns rows k and k + 1. The last comes first.
  void (*rotate_strip)(std::span<const Givens>, double* strip);
  /// Applies I - uuᵀ for each row u of `reflectors`, the last first. Row j is zero up to entry j.
  void (*reflect_strip)(ConstSlab reflectors, double* strip);
};

}  // namespace margent
