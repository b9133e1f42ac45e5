#include "report/view.hpp"

#include <ranges>

#include "data/dense_reader.hpp"
#include "linear/row_table.hpp"

namespace margent {
namespace {

/// From the first one or two columns.
std::vector<Spot> spots_of(const MatrixView& x) {
  std::vector<Spot> spots(x.rows());
  DenseReader reader;
  for (std::size_t i = 0; i < spots.size(); ++i) {
    std::ranges::copy(reader.read(x, i) | std::views::take(2), spots[i].begin());
  }
  return spots;
}

Matrix matrix_of(std::span<const Spot> spots, std::size_t columns) {
  std::vector<double> values;
  for (const Spot& spot : spots) values.append_range(std::span(spot).first(columns));
  return Matrix::dense(std::move(values), spots.size(), columns);
}

/// Of a sparse matrix, those with the largest sums of squares, rising.
std::vector<Index> strongest_columns(const MatrixView& x, std::size_t most) {
  std::vector<double> squares(x.columns());
  RowBuffer buffer;
  for (std::size_t i = 0; i < x.rows(); ++i) {
    const Row row = x.row(i, buffer);
    for (std::size_t entry = 0; entry < row.values.size(); ++entry) {
      squares[row.column(entry)] += row.values[entry] * row.values[entry];
    }
  }
  std::vector<Index> columns(std::min(most, squares.size()));
  const auto square = [&](Index column) { return squares[column]; };
  std::ranges::partial_sort_copy(std::views::iota(Index{0}, static_cast<Index>(squares.size())),
                                 columns, std::greater(), square, square);
  std::ranges::sort(columns);
  return columns;
}

}  // namespace

View::View(const Model& model, const TrainingData& data, Indices rows, const Execution& execution)
    : model_(model), execution_(execution), sample_(model, data, rows, execution) {
  if (!is_projection()) {
    spots_ = spots_of(Matrix::copy_rows(data.x, rows).view());
    return;
  }
  find_axes();
  spots_ = place(seen().x);
  // If the rows lie on a line, their second coordinate is only rounding error.
  const std::vector<double>& variances = axes_->parts().variances;
  for (Spot& spot : spots_) spot[1] = variances.back() > 1e-20 * variances[0] ? spot[1] : 0;
}

void View::find_axes() {
  const MatrixView x = seen().x;
  const auto fit = [&](const MatrixView& rows) {
    const std::size_t count = std::min({std::size_t{2}, rows.rows(), rows.columns()});
    return fit_pca(rows, {.components = count, .tol = 1e-4}, execution_);
  };
  double total = 0;
  if (x.is_sparse() && x.columns() > most_sparse_features) {
    kept_ = strongest_columns(x, most_sparse_features);
    total = fit_pca(x, {.components = 1, .tol = 0.1}, execution_).parts().total_variance;
  }
  const PcaParts& parts = axes_.emplace(fit(kept_.empty() ? x : narrowed(x).view())).parts();
  total = std::max(total, parts.total_variance);
  if (total > 0) {
    variance_share_ = std::reduce(parts.variances.begin(), parts.variances.end()) / total;
  }
}

Matrix View::narrowed(const MatrixView& seen) const { return keep_columns(seen, kept_); }

std::vector<Spot> View::place(const MatrixView& seen) const {
  if (axes_) {
    return spots_of(axes_->apply(kept_.empty() ? seen : narrowed(seen).view(), execution_).view());
  }
  std::vector<Spot> spots = spots_of(seen);
  for (const Step& step : std::views::reverse(model_.steps)) {
    const auto* scaling = std::get_if<Scaling>(&step);
    if (scaling == nullptr) return {};
    for (std::size_t i = 0; i < scaling->features.size(); ++i) {
      for (Spot& spot : spots) {
        double& value = spot.at(scaling->features[i]);
        value = value * scaling->divisors[i] + scaling->shifts[i];
      }
    }
  }
  return spots;
}

Matrix View::lift(std::span<const Spot> spots) const {
  if (!axes_) {
    Matrix input = matrix_of(spots, model_.features());
    return model_.prepare(input.view(), execution_).value_or(std::move(input));
  }
  Matrix points = axes_->restore(matrix_of(spots, axes_->components()).view(), execution_);
  if (kept_.empty()) return points;
  std::vector<std::int32_t> columns;
  std::vector<std::int64_t> starts{0};
  while (starts.size() <= spots.size()) {
    columns.append_range(kept_);
    starts.push_back(std::ssize(columns));
  }
  return Matrix::sparse(std::move(points).release_values(), std::move(columns), std::move(starts),
                        seen().x.columns());
}

}  // namespace margent
