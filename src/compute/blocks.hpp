// The packed forms of samples that the tiles multiply: a strip of rows against panels of columns.
//
// Features are of two kinds. Panel features are stored for every column, zero or not. Rare
// features, which only wide sparse data has, are stored as lists and meet through an inverted
// index.
#pragma once

#include <cstddef>
#include <vector>

#include "base/buffer.hpp"
#include "base/index.hpp"
#include "base/lists.hpp"

namespace margent {

/// Rows per strip. Sums run in the working precision over one strip, and in double across strips.
inline constexpr std::size_t strip_rows = 48;
/// Wide samples are multiplied a slice of features at a time. A panel's slice then stays in the
/// first-level cache, and each slice's sum starts from zero, which keeps its rounding small.
inline constexpr std::size_t slice_features = 128;
/// The rows of a register tile divide this on every target.
inline constexpr std::size_t row_padding = 6;
/// The columns of a panel divide this on every target. Arrays with an element per column are
/// padded to it.
inline constexpr std::size_t column_padding = 64;

/// The distance between padded rows of `columns` elements. It is an odd number of cache lines, so
/// that rows which are read together do not compete for the same cache sets.
template <class T>
constexpr std::size_t spread_stride(std::size_t columns) {
  return round_up(columns, column_padding) + 64 / sizeof(T);
}

/// A square of kernel values. Each row is aligned, and padded to `column_padding` with finite
/// values.
template <class T>
struct Gram {
  T* values = nullptr;
  std::size_t stride = 0;

  [[nodiscard]] T* row(std::size_t i) const { return values + i * stride; }
};

/// How the panel features of a row x and a column y combine.
enum class Product {
  dense,    ///< x·y over all of them
  listed,   ///< x·y over the non-zeros of x
  distance  ///< gain × |x - y|², which is slower but cannot cancel
};

enum class Activation { identity, power, exp2, tanh };

/// k(x, y) = activation(offset of x + offset of y + product + x·y over the rare features).
struct TileFormula {
  Product product = Product::dense;
  Activation activation = Activation::identity;
  std::size_t width = 0;  ///< The number of panel features.
  int degree = 1;
  double gain = 1;
};

/// Points, which are samples that come and go singly, are stored this many to a panel.
inline constexpr std::size_t point_panel = 16;
/// Arrays with an element per point are padded to this.
inline constexpr std::size_t point_padding = 32;

/// How a feature of x and of a stored point y combine.
enum class Comparison {
  squares,    ///< ((y - x) factor)²
  absolutes,  ///< |(y - x) factor|, up to `largest_absolute`
  products    ///< (y - shift) factor × (x - shift) factor
};

/// value(x, y) = activation(gain × (Σ comparisons + extra[y]) + offset), within ±`largest_value`.
/// Swapping x and y changes no bit.
struct PointFormula {
  static constexpr double largest_value = 1e100;
  /// So that one wild feature leaves the others their say. The kernel stays positive definite.
  static constexpr double largest_absolute = 4;

  Comparison comparison = Comparison::squares;
  Activation activation = Activation::identity;
  std::size_t width = 0;
  const double* x = nullptr;
  const double* shifts = nullptr;
  const double* factors = nullptr;
  const double* extra = nullptr;  ///< May be null, or the output itself.
  double gain = 1;
  double offset = 0;
  int degree = 1;
};

/// Up to `strip_rows` samples.
template <class T>
struct RowStrip {
  std::size_t count = 0;
  std::vector<T> offsets;  ///< Padded to `row_padding`.
  T* values = nullptr;     ///< Slice after slice, unless the product is `listed`.
  Lists<T> listed;         ///< If it is: for each two rows, their (panel feature, value) in turn.
  Lists<T> rare;           ///< For each row, (rare feature, value).

  /// Where in `values` a row's part is of the slice of `length` that starts at `feature`.
  [[nodiscard]] std::size_t slice_start(std::size_t row, std::size_t feature,
                                        std::size_t length) const {
    return feature * offsets.size() + row * length;
  }
};

/// Any number of samples, in panels of `panel_columns`.
template <class T>
struct ColumnChunk {
  std::size_t count = 0;
  T* offsets = nullptr;  ///< Padded to `column_padding`.
  T* panels = nullptr;   ///< Panel after panel, each width × panel_columns.
  bool has_rare = false;
  Lists<T> rare;  ///< For each rare feature, (column, value).
};

}  // namespace margent
