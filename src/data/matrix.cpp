#include "margent/matrix.hpp"

#include <algorithm>
#include <type_traits>

#include "base/buffer.hpp"
#include "base/message.hpp"

namespace margent {
namespace {

void check_limits(std::size_t rows, std::size_t columns) {
  if (rows > max_rows) throw DataError(message(rows, " rows are past the limit of ", max_rows));
  if (columns > max_columns) {
    throw DataError(message(columns, " features are past the limit of ", max_columns));
  }
}

/// Returns whether every row's indices rise.
template <class Column, class Start>
bool check_structure(const Column* indices, std::size_t entries, const Start* starts,
                     std::size_t rows, std::size_t columns) {
  // Indices may fall only where a row starts. Counting falls over all of them at once vectorises.
  std::size_t allowed_falls = 0;
  for (std::size_t row = 0; row < rows; ++row) {
    const std::int64_t begin = starts[row];
    const std::int64_t end = starts[row + 1];
    if (begin < 0 || end < begin || static_cast<std::size_t>(end) > entries) {
      throw DataError(row,
                      message("a sparse row spans entries ", begin, " to ", end, " of ", entries));
    }
    if (begin > starts[0] && end > begin) {
      allowed_falls += indices[begin] <= indices[begin - 1] ? 1 : 0;
    }
  }
  if (rows == 0 || starts[rows] == starts[0]) return true;
  const Column* first = indices + starts[0];
  const Column* last = indices + starts[rows];
  const auto highest = static_cast<Column>(columns) - 1;
  const auto outside = [&](Column column) { return column < 0 || column > highest; };
  std::size_t falls = 0;
  Column signs = outside(*first) ? -1 : 0;
  for (const Column* block = first + 1; block < last;
       block += std::min<std::ptrdiff_t>(last - block, 1 << 20)) {
    Column own_falls = 0;
    for (std::ptrdiff_t i = 0; i < std::min<std::ptrdiff_t>(last - block, 1 << 20); ++i) {
      own_falls += block[i] <= block[i - 1] ? 1 : 0;
      signs |= block[i] | -static_cast<Column>(block[i] > highest);
    }
    falls += static_cast<std::size_t>(own_falls);
  }
  if (signs >= 0) return falls == allowed_falls;
  const Column* wrong = std::find_if(first, last, outside);
  throw DataError(std::upper_bound(starts, starts + rows, wrong - indices) - starts - 1,
                  message("column index ", *wrong, " is outside the ", columns, " columns"));
}

/// The elements in place if they are contiguous and of type `To`, and otherwise a copy.
template <class To, class Source>
std::span<const To> read_as(const Source& source, std::ptrdiff_t first, std::size_t count,
                            std::ptrdiff_t stride, std::vector<To>& copy) {
  if (const auto* same = std::get_if<const To*>(&source); same != nullptr && stride == 1) {
    return {*same + first, count};
  }
  copy.resize(count);
  std::visit(
      [&](const auto* from) {
        for (std::size_t i = 0; i < count; ++i) {
          copy[i] = static_cast<To>(from[first + static_cast<std::ptrdiff_t>(i) * stride]);
        }
      },
      source);
  return copy;
}

Row put_in_order(const Row& row, RowBuffer& buffer) {
  std::vector<std::pair<std::int32_t, double>> entries;
  entries.reserve(row.values.size());
  for (std::size_t i = 0; i < row.values.size(); ++i) {
    entries.emplace_back(row.columns[i], row.values[i]);
  }
  std::ranges::stable_sort(entries, [](const auto& a, const auto& b) { return a.first < b.first; });
  buffer.columns.clear();
  buffer.values.clear();
  for (const auto& [column, value] : entries) {
    if (!buffer.columns.empty() && buffer.columns.back() == column) {
      buffer.values.back() += value;
    } else {
      buffer.columns.push_back(column);
      buffer.values.push_back(value);
    }
  }
  return {buffer.values, buffer.columns.data(), false};
}

}  // namespace

MatrixView MatrixView::dense(Reals values, std::size_t rows, std::size_t columns) {
  return strided(values, rows, columns, static_cast<std::ptrdiff_t>(columns), 1);
}

MatrixView MatrixView::strided(Reals values, std::size_t rows, std::size_t columns,
                               std::ptrdiff_t row_stride, std::ptrdiff_t column_stride) {
  check_limits(rows, columns);
  MatrixView view;
  view.values_ = values;
  view.rows_ = rows;
  view.columns_ = columns;
  view.entries_ = rows * columns;
  view.row_stride_ = row_stride;
  view.column_stride_ = column_stride;
  return view;
}

MatrixView MatrixView::sparse(Reals values, Integers indices, std::size_t entries,
                              Integers row_starts, std::size_t rows, std::size_t columns) {
  MatrixView view = dense(values, rows, columns);
  view.indices_ = indices;
  view.row_starts_ = row_starts;
  view.entries_ = entries;
  view.sparse_ = true;
  view.ordered_ = std::visit(
      [&](const auto* index, const auto* start) {
        return check_structure(index, entries, start, rows, columns);
      },
      indices, row_starts);
  return view;
}

std::ptrdiff_t MatrixView::start_of(std::size_t row) const {
  if (!sparse_) return static_cast<std::ptrdiff_t>(row) * row_stride_;
  return std::visit([&](const auto* starts) -> std::ptrdiff_t { return starts[row]; }, row_starts_);
}

void MatrixView::prefetch(std::size_t index) const {
  constexpr std::ptrdiff_t most = 128;  // The hardware takes over on a longer row.
  const std::ptrdiff_t first = start_of(index);
  const std::ptrdiff_t count =
      std::min(most, sparse_ ? start_of(index + 1) - first : static_cast<std::ptrdiff_t>(columns_));
  const auto fetch = [&](const auto* array) {
    for (std::ptrdiff_t i = 0; i < count; i += 8) {
      __builtin_prefetch(array + first + i * column_stride_);
      asm volatile("");  // GCC would drop a loop that only prefetches.
    }
  };
  std::visit(fetch, values_);
  if (sparse_) std::visit(fetch, indices_);
}

Row MatrixView::row(std::size_t index, RowBuffer& buffer) const {
  if (sparse_) return sparse_row(index, buffer);
  return {read_as(values_, start_of(index), columns_, column_stride_, buffer.values)};
}

Row MatrixView::sparse_row(std::size_t index, RowBuffer& buffer) const {
  const std::ptrdiff_t first = start_of(index);
  const auto count = static_cast<std::size_t>(start_of(index + 1) - first);
  const Row row{read_as(values_, first, count, 1, buffer.values),
                read_as(indices_, first, count, 1, buffer.columns).data(), false};
  return ordered_ ? row : put_in_order(row, buffer);
}

Matrix Matrix::dense(std::vector<double> values, std::size_t rows, std::size_t columns) {
  check_limits(rows, columns);
  if (values.size() != rows * columns) {
    throw DataError(
        message(rows, " rows of ", columns, " columns cannot hold ", values.size(), " values"));
  }
  Matrix matrix;
  matrix.values_ = std::move(values);
  matrix.rows_ = rows;
  matrix.columns_ = columns;
  return matrix;
}

Matrix Matrix::sparse(std::vector<double> values, std::vector<std::int32_t> indices,
                      std::vector<std::int64_t> row_starts, std::size_t columns) {
  if (row_starts.empty() || indices.size() != values.size()) {
    throw DataError("a sparse matrix needs an index for each value, and one more start than rows");
  }
  const std::size_t rows = row_starts.size() - 1;
  check_limits(rows, columns);
  if (!check_structure(indices.data(), indices.size(), row_starts.data(), rows, columns)) {
    throw DataError("the indices in each row of a sparse matrix must rise");
  }
  Matrix matrix;
  matrix.values_ = std::move(values);
  matrix.indices_ = std::move(indices);
  matrix.row_starts_ = std::move(row_starts);
  matrix.rows_ = rows;
  matrix.columns_ = columns;
  return matrix;
}

Matrix Matrix::copy_rows(const MatrixView& source, std::span<const std::uint32_t> rows) {
  RowBuffer buffer;
  std::size_t entries = rows.size() * source.columns();
  Matrix copy;
  copy.rows_ = rows.size();
  copy.columns_ = source.columns();
  if (source.is_sparse()) {
    entries = 0;
    for (const std::uint32_t index : rows) entries += source.row(index, buffer).values.size();
    copy.indices_.reserve(entries);
    copy.row_starts_.push_back(0);
  }
  copy.values_ = roomy_vector<double>(entries);
  for (const std::uint32_t index : rows) {
    const Row row = source.row(index, buffer);
    copy.values_.append_range(row.values);
    if (row.dense) continue;
    copy.indices_.insert(copy.indices_.end(), row.columns, row.columns + row.values.size());
    copy.row_starts_.push_back(static_cast<std::int64_t>(copy.values_.size()));
  }
  return copy;
}

Matrix Matrix::with_values(std::vector<double> values) const {
  if (!is_sparse()) return dense(std::move(values), rows_, columns_);
  return sparse(std::move(values), indices_, row_starts_, columns_);
}

MatrixView Matrix::view() const {
  MatrixView view = MatrixView::dense(values_.data(), rows_, columns_);
  view.indices_ = indices_.data();
  view.row_starts_ = row_starts_.data();
  view.entries_ = values_.size();
  view.sparse_ = is_sparse();
  return view;
}

}  // namespace margent
