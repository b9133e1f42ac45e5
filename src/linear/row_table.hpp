// Hands any matrix to the hot loops as rows of doubles, in place wherever it can.
#pragma once

#include <vector>

#include "compute/linear_ops.hpp"
#include "margent/matrix.hpp"

namespace margent {

/// A dense matrix of another type or layout is converted a few rows at a time, and never whole.
class RowTable {
 public:
  /// One thread's memory for converted rows.
  class Scratch {
   public:
    /// Makes room for dense rows, which the caller then writes to `values()`.
    RowList resize(std::size_t rows, std::size_t width);
    [[nodiscard]] double* values() const { return values_.data(); }

   private:
    Buffer<double> values_;
    std::vector<Index> numbers_;
  };

  /// The arrays of `x` must outlive the table.
  explicit RowTable(const MatrixView& x);
  explicit RowTable(Matrix x);
  RowTable(RowTable&&) = default;
  RowTable& operator=(RowTable&&) = default;

  [[nodiscard]] const MatrixView& view() const { return view_; }
  [[nodiscard]] std::size_t rows() const { return view_.rows(); }
  [[nodiscard]] std::size_t width() const { return view_.columns(); }
  [[nodiscard]] std::size_t entries() const { return view_.entries(); }
  [[nodiscard]] bool is_sparse() const { return view_.is_sparse(); }
  /// Whether `read` has to convert.
  [[nodiscard]] bool converts() const { return whole_.values == nullptr && !is_sparse(); }
  /// Roughly, the processor cycles to read a row and multiply it.
  [[nodiscard]] double row_cycles(std::size_t outputs) const;
  [[nodiscard]] double row_entries() const;
  /// How many rows to read at once, so that they stay in the cache for a second look.
  [[nodiscard]] std::size_t block_rows() const;

  /// The result is valid until `scratch` is used again, and while `rows` lives.
  [[nodiscard]] RowList read(Indices rows, Scratch& scratch) const {
    if (converts()) return convert(rows, scratch);
    RowList list = whole_;
    list.rows = rows;
    return list;
  }
  [[nodiscard]] Row row(Index index, Scratch& scratch) const {
    return read({&index, 1}, scratch).row(0);
  }
  /// The same as dense rows.
  [[nodiscard]] RowList read_dense(Indices rows, Scratch& scratch) const;

  /// Asks the processor to start loading a row that will be read soon. After `most` values, the
  /// hardware is left to take over.
  void prefetch(Index index, std::size_t most = 128) const;
  /// The same for where the row starts, which `prefetch` has to read.
  void prefetch_start(Index index) const {
    if (whole_.starts != nullptr) __builtin_prefetch(whole_.starts + index);
  }

  /// From now on, rows are read less `shift`. A sparse matrix is copied.
  void subtract(std::vector<double> shift);
  /// What is still to be taken off `transposed()`, or nothing.
  [[nodiscard]] std::span<const double> pending_shift() const { return shift_; }
  /// The columns of a dense matrix as rows. This table must outlive them.
  [[nodiscard]] RowTable transposed() const;

  /// A dense copy of all that is read.
  [[nodiscard]] Matrix dense_copy() const;

 private:
  void point_at(const MatrixView& x);
  RowList convert(Indices rows, Scratch& scratch) const;

  Matrix owned_;
  MatrixView view_;
  RowList whole_;
  std::vector<double> shift_;
  // Those arrays of a sparse matrix that have another type.
  std::vector<double> values_;
  std::vector<std::int32_t> columns_;
  std::vector<std::int64_t> starts_;
};

/// The columns `kept`, which rise, as a sparse matrix. Throws `DataError` for an unusable value in
/// any column.
Matrix keep_columns(const MatrixView& x, Indices kept);

}  // namespace margent
