#include "linear/row_table.hpp"

#include "data/feature_index.hpp"
#include "data/validation.hpp"

namespace margent {
namespace {

template <class To, class Source>
const To* typed_array(const Source& source, std::size_t count, std::vector<To>& copy) {
  if (const auto* same = std::get_if<const To*>(&source)) return *same;
  std::visit([&](const auto* from) { copy.assign(from, from + count); }, source);
  return copy.data();
}

template <class From>
void gather_rows(const From* from, std::ptrdiff_t row_stride, std::ptrdiff_t column_stride,
                 Indices rows, std::ptrdiff_t width, double* out) {
  // In a matrix stored by columns, neighbouring rows share their cache lines.
  constexpr std::ptrdiff_t band = 8;
  std::ptrdiff_t first = 0;
  for (; column_stride != 1 && first + band <= width; first += band) {
    double* target = out + first;
    for (const Index row : rows) {
      const From* source = from + row * row_stride + first * column_stride;
      for (std::ptrdiff_t j = 0; j < band; ++j) target[j] = source[j * column_stride];
      target += width;
    }
  }
  for (const Index row : rows) {
    const From* source = from + row * row_stride;
    if (column_stride == 1) {
      std::copy_n(source, width, out);
    } else {
      for (std::ptrdiff_t j = first; j < width; ++j) out[j] = source[j * column_stride];
    }
    out += width;
  }
}

Matrix shifted_copy(const MatrixView& x, const std::vector<double>& shift) {
  std::vector<Index> moved = first_indices(shift.size());
  std::erase_if(moved, [&](Index j) { return shift[j] == 0; });
  std::vector<double> values;
  std::vector<std::int32_t> columns;
  std::vector<std::int64_t> starts{0};
  const auto add = [&](std::size_t column, double value) {
    columns.push_back(static_cast<std::int32_t>(column));
    values.push_back(value - shift[column]);
  };
  RowBuffer buffer;
  for (std::size_t i = 0; i < x.rows(); ++i) {
    const Row row = x.row(i, buffer);
    auto next = moved.begin();
    for (std::size_t entry = 0; entry < row.values.size(); ++entry) {
      for (; next != moved.end() && *next <= row.column(entry); ++next) {
        if (*next < row.column(entry)) add(*next, 0);
      }
      add(row.column(entry), row.values[entry]);
    }
    for (; next != moved.end(); ++next) add(*next, 0);
    starts.push_back(static_cast<std::int64_t>(values.size()));
  }
  return Matrix::sparse(std::move(values), std::move(columns), std::move(starts), x.columns());
}

}  // namespace

RowList RowTable::Scratch::resize(std::size_t rows, std::size_t width) {
  if (numbers_.size() < rows) numbers_ = first_indices(rows);
  return {.values = values_.reserve(rows * width),
          .width = width,
          .stride = static_cast<std::ptrdiff_t>(width),
          .rows = Indices(numbers_).first(rows)};
}

RowTable::RowTable(const MatrixView& x) {
  if (!x.ordered_) owned_ = Matrix::copy_rows(x, first_indices(x.rows()));
  point_at(x.ordered_ ? x : owned_.view());
}

RowTable::RowTable(Matrix x) : owned_(std::move(x)) { point_at(owned_.view()); }

void RowTable::point_at(const MatrixView& x) {
  view_ = x;
  whole_ = {.width = x.columns(), .stride = x.row_stride_};
  if (x.is_sparse()) {
    whole_.values = typed_array(x.values_, x.entries(), values_);
    whole_.columns = typed_array(x.indices_, x.entries(), columns_);
    whole_.starts = typed_array(x.row_starts_, x.rows() + 1, starts_);
  } else if (x.column_stride_ == 1 && std::holds_alternative<const double*>(x.values_)) {
    whole_.values = std::get<const double*>(x.values_);
  }
}

std::size_t RowTable::block_rows() const {
  constexpr std::size_t block_entries = 16'384;
  const std::size_t length = 1 + entries() / std::max<std::size_t>(rows(), 1);
  return std::clamp<std::size_t>(round_up(block_entries / length, 8), 8, 512);
}

double RowTable::row_entries() const {
  return static_cast<double>(entries()) / static_cast<double>(std::max<std::size_t>(rows(), 1));
}

double RowTable::row_cycles(std::size_t outputs) const {
  constexpr std::size_t cached_entries = 2'000'000;
  const double more = static_cast<double>(outputs - 1) / 7;
  if (is_sparse()) return 15 + row_entries() * (1.5 + 2 * more);
  const double reading = converts() ? 3 : entries() > cached_entries ? 1.5 : 0.4;
  return 4 + row_entries() * (reading + more);
}

RowList RowTable::convert(Indices rows, Scratch& scratch) const {
  const RowList list = scratch.resize(rows.size(), width());
  std::visit(
      [&](const auto* from) {
        gather_rows(from, view_.row_stride_, view_.column_stride_, rows, list.stride,
                    scratch.values());
      },
      view_.values_);
  for (std::size_t i = 0; !shift_.empty() && i < rows.size(); ++i) {
    double* row = scratch.values() + i * width();
    for (std::size_t j = 0; j < shift_.size(); ++j) row[j] -= shift_[j];
  }
  return list;
}

RowList RowTable::read_dense(Indices rows, Scratch& scratch) const {
  const RowList stored = read(rows, scratch);
  if (!is_sparse()) return stored;
  const RowList list = scratch.resize(rows.size(), width());
  std::fill_n(scratch.values(), rows.size() * width(), 0.0);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    sparse_add(1, stored.row(i), scratch.values() + i * width());
  }
  return list;
}

void RowTable::prefetch(Index index, std::size_t most) const {
  if (converts()) return;
  RowList list = whole_;
  list.rows = {&index, 1};
  const Row row = list.row(0);
  for (std::size_t i = 0; i < std::min(most, row.values.size()); i += 8) {
    __builtin_prefetch(&row.values[i]);
    if (!row.dense) __builtin_prefetch(row.columns + i);
    asm volatile("");  // GCC would drop a loop that only prefetches.
  }
}

void RowTable::subtract(std::vector<double> shift) {
  if (is_sparse()) {
    *this = RowTable(shifted_copy(view_, shift));
    return;
  }
  shift_ = std::move(shift);
  whole_.values = nullptr;
}

RowTable RowTable::transposed() const {
  MatrixView turned = view_;
  std::swap(turned.rows_, turned.columns_);
  std::swap(turned.row_stride_, turned.column_stride_);
  return RowTable(turned);
}

Matrix RowTable::dense_copy() const {
  std::vector<double> values = roomy_vector<double>(rows() * width());
  const std::vector<Index> all = first_indices(rows());
  const std::size_t block = block_rows();
  Scratch scratch;
  for (std::size_t piece = 0; piece * block < rows(); ++piece) {
    const RowList list = read_dense(piece_of(Indices(all), piece, block), scratch);
    for (std::size_t i = 0; i < list.rows.size(); ++i) {
      values.insert(values.end(), list.dense(i), list.dense(i) + width());
    }
  }
  return Matrix::dense(std::move(values), rows(), width());
}

Matrix keep_columns(const MatrixView& x, Indices kept) {
  const FeatureIndex index(kept);
  std::vector<double> values;
  std::vector<std::int32_t> columns;
  std::vector<std::int64_t> starts{0};
  RowBuffer buffer;
  for (std::size_t i = 0; i < x.rows(); ++i) {
    const Row row = x.row(i, buffer);
    check_row(row, i);
    for (std::size_t entry = 0; entry < row.values.size(); ++entry) {
      const Index place =
          row.values[entry] == 0 ? FeatureIndex::absent : index.find(row.column(entry));
      if (place == FeatureIndex::absent) continue;
      columns.push_back(static_cast<std::int32_t>(place));
      values.push_back(row.values[entry]);
    }
    starts.push_back(static_cast<std::int64_t>(values.size()));
  }
  return Matrix::sparse(std::move(values), std::move(columns), std::move(starts), kept.size());
}

}  // namespace margent
