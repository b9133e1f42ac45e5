// Samples as rows: a view of the caller's dense or sparse array, and a matrix that owns its rows.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <variant>
#include <vector>

namespace margent {

/// Inputs past these limits are refused.
inline constexpr std::size_t max_rows = 1'000'000'000;
inline constexpr std::size_t max_columns = 100'000'000;
/// The most numbers in the components of a PCA, or in the centres of k-means.
inline constexpr std::size_t max_fitted_values = 1'000'000'000;
/// Larger values are refused, so that their squares and products can be summed in double.
inline constexpr double max_magnitude = 1e100;

/// One sample. A sparse row lists its columns in rising order, each once.
struct Row {
  std::span<const double> values;
  const std::int32_t* columns = nullptr;
  bool dense = true;

  /// The column of `values[entry]`.
  [[nodiscard]] std::size_t column(std::size_t entry) const {
    return dense ? entry : static_cast<std::size_t>(columns[entry]);
  }
};

/// Holds a row that has to be converted before it can be read as a `Row`.
struct RowBuffer {
  std::vector<double> values;
  std::vector<std::int32_t> columns;
};

/// The caller's array, read in place and never changed. It must outlive the view.
class MatrixView {
 public:
  using Reals = std::variant<const double*, const float*>;
  using Integers = std::variant<const std::int32_t*, const std::int64_t*>;

  MatrixView() = default;

  /// One row after another.
  static MatrixView dense(Reals values, std::size_t rows, std::size_t columns);

  /// Any other dense layout. The strides count elements and may be negative.
  static MatrixView strided(Reals values, std::size_t rows, std::size_t columns,
                            std::ptrdiff_t row_stride, std::ptrdiff_t column_stride);

  /// Compressed sparse rows: `values` and `indices` have `entries` elements and `row_starts` has
  /// `rows + 1`. A row's indices may come in any order, and repeated ones add up.
  /// Throws `DataError` if the arrays do not describe such a matrix.
  static MatrixView sparse(Reals values, Integers indices, std::size_t entries, Integers row_starts,
                           std::size_t rows, std::size_t columns);

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t columns() const { return columns_; }
  [[nodiscard]] bool is_sparse() const { return sparse_; }
  /// The number of stored values.
  [[nodiscard]] std::size_t entries() const { return entries_; }

  /// The result is valid until `buffer` is used again.
  [[nodiscard]] Row row(std::size_t index, RowBuffer& buffer) const;

  /// Asks the processor to start loading a row that will be read soon.
  void prefetch(std::size_t index) const;

 private:
  friend class Matrix;
  friend class RowTable;

  [[nodiscard]] std::ptrdiff_t start_of(std::size_t row) const;
  [[nodiscard]] Row sparse_row(std::size_t index, RowBuffer& buffer) const;

  Reals values_;
  Integers indices_;
  Integers row_starts_;
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  std::size_t entries_ = 0;
  std::ptrdiff_t row_stride_ = 0;
  std::ptrdiff_t column_stride_ = 1;
  bool sparse_ = false;
  bool ordered_ = true;
};

/// Rows of doubles that own their memory.
class Matrix {
 public:
  Matrix() = default;

  /// One row after another.
  static Matrix dense(std::vector<double> values, std::size_t rows, std::size_t columns);

  /// Compressed sparse rows, each with rising indices. Throws `DataError` otherwise.
  static Matrix sparse(std::vector<double> values, std::vector<std::int32_t> indices,
                       std::vector<std::int64_t> row_starts, std::size_t columns);

  /// A copy of the chosen rows, sparse if `source` is.
  static Matrix copy_rows(const MatrixView& source, std::span<const std::uint32_t> rows);

  [[nodiscard]] MatrixView view() const;
  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t columns() const { return columns_; }
  [[nodiscard]] bool is_sparse() const { return !row_starts_.empty(); }
  [[nodiscard]] std::span<const double> values() const { return values_; }
  [[nodiscard]] std::span<const std::int32_t> indices() const { return indices_; }
  [[nodiscard]] std::span<const std::int64_t> row_starts() const { return row_starts_; }

  /// The same shape and places, with as many other values. Throws `DataError` otherwise.
  [[nodiscard]] Matrix with_values(std::vector<double> values) const;

  /// Gives up the values, without copying them.
  [[nodiscard]] std::vector<double> release_values() && { return std::move(values_); }

 private:
  std::vector<double> values_;
  std::vector<std::int32_t> indices_;
  std::vector<std::int64_t> row_starts_;
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
};

/// Throws `DataError` unless the weights are absent, or one per row, finite, not negative and not
/// all zero.
void check_weights(std::span<const double> weights, std::size_t rows);

}  // namespace margent
