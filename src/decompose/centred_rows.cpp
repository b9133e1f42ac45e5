#include "decompose/centred_rows.hpp"

#include "linear/gram.hpp"

namespace margent {
namespace {

/// The columns that go through the data together.
constexpr std::size_t columns_per_pass = 24;

}  // namespace

CentredRows::CentredRows(const Design& design, const Vector& weights)
    : design_(design),
      rows_(first_indices(weights.size())),
      total_(std::accumulate(design.squares().begin(), design.squares().end() - 1, 0.0)),
      weights_(weights) {
  if (total_ < 1e-290) total_ = 0;
  const double scale = total_ > 0 ? 1 / total_ : 0;
  for (double& weight : weights_) weight *= scale;
  for (std::size_t i = 0; is_wide() && i < side(); ++i) roots_.push_back(std::sqrt(weights_[i]));
}

Square CentredRows::gram() const {
  if (!is_wide()) return gram_of(design_, rows_, weights_, first_indices(side()), Precision::full);
  if (!design_.table().is_sparse()) return gram_of_wide_dense();
  Square gram(side(), design_.executor());
  for (std::size_t first = 0; first < side(); first += columns_per_pass) {
    const Sheet units(side(), std::min(columns_per_pass, side() - first));
    for (std::size_t j = 0; j < units.columns(); ++j) units.row(first + j)[j] = 1;
    copy_slab(gram_times(units).slab(), {gram.row(0) + first, 0, 0, gram.matrix().stride});
  }
  return gram;
}

Square CentredRows::gram_of_wide_dense() const {
  const RowTable columns = design_.table().transposed();
  const std::vector<Index> all = first_indices(columns.rows());
  const std::span<const double> shift = design_.table().pending_shift();
  const auto read = [&](std::size_t first, std::size_t count, RowTable::Scratch& scratch) {
    const RowList list = scratch.resize(count, side());
    const RowList stored = columns.read(Indices(all).subspan(first, count), scratch);
    for (std::size_t j = 0; j < count; ++j) {
      const double far = shift.empty() ? 0 : shift[first + j];
      const double centre = design_.centre()[first + j];
      const double* from = stored.dense(j);
      double* to = scratch.values() + j * side();
      for (std::size_t i = 0; i < side(); ++i) to[i] = (from[i] - far - centre) * roots_[i];
    }
    return list;
  };
  const Vector ones(all.size(), 1);
  return gram_of({read, ones, Vector(side()), 0, Vector(side() + 1, 1)}, Precision::full,
                 design_.executor());
}

Vector CentredRows::accumulate(ConstSlab left, std::size_t outputs) const {
  return design_.sweep(rows_, nullptr, outputs,
                       [&](std::size_t first, std::size_t count, double* values) {
                         std::fill_n(values, count * outputs, 0.0);
                         for (std::size_t i = first; i < first + count; ++i, values += outputs) {
                           for (std::size_t k = 0; k < left.columns; ++k) {
                             values[k] = roots_[i] * left.row(i)[k];
                           }
                         }
                       });
}

Sheet CentredRows::gram_times(const Sheet& block) const {
  const std::size_t outputs = block.padded().columns;
  Sheet product(side(), block.columns());
  if (is_wide()) {
    Vector across = accumulate(block.slab(), outputs);
    std::fill_n(&across[design_.width() * outputs], outputs, 0.0);
    design_.multiply(rows_, across.data(), outputs, product.row(0));
    for (std::size_t i = 0; i < side(); ++i) {
      for (std::size_t k = 0; k < outputs; ++k) product.row(i)[k] *= roots_[i];
    }
    return product;
  }
  Vector columns(design_.size() * outputs);
  // A constant column is left out, as centring it would leave rounding error.
  for (std::size_t j = 0; j < side(); ++j) {
    if (design_.squares()[j] > 0) std::copy_n(block.row(j), outputs, &columns[j * outputs]);
  }
  columns = design_.sweep(rows_, columns.data(), outputs,
                          [&](std::size_t first, std::size_t count, double* values) {
                            for (std::size_t i = first; i < first + count; ++i, values += outputs) {
                              for (std::size_t k = 0; k < outputs; ++k) values[k] *= weights_[i];
                            }
                          });
  std::copy_n(columns.begin(), side() * outputs, product.row(0));
  return product;
}

void CentredRows::transposed_times(ConstSlab left, Slab out) const {
  for (std::size_t first = 0; first < left.columns; first += columns_per_pass) {
    const std::size_t count = std::min(columns_per_pass, left.columns - first);
    const std::size_t outputs = padded_outputs(count);
    const Vector across = accumulate(left.columns_from(first, count), outputs);
    copy_slab({across.data(), design_.width(), count, outputs}, out.columns_from(first, count));
  }
}

double CentredRows::gram_cycles() const {
  if (!is_wide()) {
    return static_cast<double>(rows_.size()) * gram_row_cycles(design_, side(), Precision::full);
  }
  return design_.table().is_sparse() ? static_cast<double>(side()) * column_cycles()
                                     : static_cast<double>(design_.width()) *
                                           dense_gram_row_cycles(side(), Precision::full);
}

double CentredRows::column_cycles() const {
  const auto entries = static_cast<double>(design_.table().entries());
  return entries * (design_.table().is_sparse() ? 1 : 0.35) +
         2.0 * static_cast<double>(rows_.size() + design_.width());
}

}  // namespace margent
