// A fitted PCA: the way to its components, and back.
#include "data/model_checks.hpp"
#include "data/validation.hpp"
#include "decompose/row_products.hpp"
#include "margent/pca.hpp"

namespace margent {
namespace {

void check_pca_parts(const PcaParts& parts) {
  parts.options.validate();
  const std::size_t width = parts.used.empty() ? parts.features : parts.used.size();
  const std::size_t count = parts.axes.columns();
  require_of_model(parts.features <= max_columns && rises(parts.used) &&
                       (parts.used.empty() || parts.used.back() < parts.features),
                   "the features of its components must rise, and be among its own");
  require_of_model(!parts.axes.is_sparse() && parts.axes.rows() == width &&
                       parts.mean.size() == width && count > 0 && count <= width &&
                       parts.singular_values.size() == count && parts.variances.size() == count,
                   "its components have the wrong shape");
  const auto is_size = [](double value) { return value >= 0 && std::isfinite(value); };
  require_of_model(all_finite(parts.axes.values()) && all_finite(parts.mean) &&
                       is_size(parts.total_variance) &&
                       std::ranges::all_of(parts.singular_values, is_size) &&
                       std::ranges::all_of(parts.variances, is_size),
                   "its components must be finite, and their variances not negative");
}

Vector gains_of(const PcaParts& parts) {
  Vector gains(parts.variances.size(), 1);
  const double noise = 1e-24 * std::ranges::max(parts.variances);
  for (std::size_t k = 0; parts.options.whiten && k < gains.size(); ++k) {
    if (parts.variances[k] > noise) gains[k] = 1 / std::sqrt(parts.variances[k]);
  }
  return gains;
}

}  // namespace

struct Pca::State {
  PcaParts parts;
  Vector gains;
  Vector origin;
  Vector origin_along;  ///< Along each axis.
  Sheet padded;         ///< The axes, if they are too few for a product.
  ConstSlab axes;

  [[nodiscard]] std::size_t feature(std::size_t j) const {
    return parts.used.empty() ? j : parts.used[j];
  }
};

Pca::Pca(PcaParts parts) {
  check_pca_parts(parts);
  auto state = std::make_shared<State>();
  state->parts = std::move(parts);
  const Matrix& axes = state->parts.axes;
  const std::size_t count = axes.columns();
  state->gains = gains_of(state->parts);
  state->axes = {axes.values().data(), axes.rows(), count, count};
  state->origin = state->parts.options.centre ? state->parts.mean : Vector(axes.rows());
  state->origin_along.resize(count);
  for (std::size_t j = 0; state->parts.options.centre && j < axes.rows(); ++j) {
    for (std::size_t k = 0; k < count; ++k) {
      state->origin_along[k] += state->origin[j] * state->axes.row(j)[k];
    }
  }
  if (count < least_product_columns) {
    state->padded = copy_of(state->axes);
    state->axes = state->padded.padded();
  }
  state_ = std::move(state);
}

const PcaParts& Pca::parts() const { return state_->parts; }
std::size_t Pca::components() const { return state_->gains.size(); }
std::span<const double> Pca::gains() const { return state_->gains; }

Matrix Pca::apply(const MatrixView& x, const Execution& execution) const {
  const State& state = *state_;
  check_width(x, state.parts.features);
  const std::vector<Index>& used = state.parts.used;
  const RowTable rows = !used.empty() ? RowTable(keep_columns(x, used))
                        : x.columns() > state.parts.features
                            ? RowTable(keep_columns(x, first_indices(state.parts.features)))
                            : RowTable(x);
  const std::size_t count = components();
  const Vector offsets = rows.is_sparse() ? state.origin_along : Vector(count);
  const bool is_plain = !rows.is_sparse() && !state.parts.options.whiten;
  Vector values = large_vector(x.rows() * count);
  Executor executor(execution);
  for_each_product(
      rows, state.origin.data(), state.axes, executor, [&](const BlockProducts& block) {
        const Slab out{&values[block.first * count], block.products.rows, count, count};
        if (is_plain && block.products.stride == count) {
          std::copy_n(block.products.values, out.rows * count, out.values);
          return;
        }
        for (std::size_t i = 0; i < out.rows; ++i) {
          for (std::size_t k = 0; k < count; ++k) {
            out.row(i)[k] = (block.products.row(i)[k] - offsets[k]) * state.gains[k];
          }
        }
      });
  return Matrix::dense(std::move(values), x.rows(), count);
}

void Pca::project(std::span<const double> x, std::span<double> out) const {
  const State& state = *state_;
  std::fill_n(out.begin(), components(), 0.0);
  for (std::size_t j = 0; j < state.origin.size(); ++j) {
    const double value = x[state.feature(j)] - state.origin[j];
    for (std::size_t k = 0; k < components(); ++k) out[k] += value * state.axes.row(j)[k];
  }
  for (std::size_t k = 0; k < components(); ++k) out[k] *= state.gains[k];
}

Matrix Pca::restore(const MatrixView& z, const Execution& execution) const {
  const State& state = *state_;
  if (z.columns() != components()) {
    throw DataError(
        message("the model has ", components(), " components, got ", z.columns(), " columns"));
  }
  const Sheet back = transpose_of(state.axes.columns_from(0, components()));
  for (std::size_t k = 0; k < back.rows(); ++k) {
    for (std::size_t j = 0; j < back.columns(); ++j) back.row(k)[j] /= state.gains[k];
  }
  const std::size_t features = state.parts.features;
  Vector values = large_vector(z.rows() * features);
  Executor executor(execution);
  for_each_product(RowTable(z), Vector(components()).data(), back.padded(), executor,
                   [&](const BlockProducts& block) {
                     for (std::size_t i = 0; i < block.products.rows; ++i) {
                       double* out = &values[(block.first + i) * features];
                       for (std::size_t j = 0; j < back.columns(); ++j) {
                         out[state.feature(j)] = block.products.row(i)[j] + state.origin[j];
                       }
                     }
                   });
  return Matrix::dense(std::move(values), z.rows(), features);
}

}  // namespace margent
