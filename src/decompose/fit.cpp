// Fits a PCA: chooses how many components, and states them in the caller's units.
#include "base/message.hpp"
#include "data/validation.hpp"
#include "decompose/likeliest_rank.hpp"
#include "decompose/spectrum.hpp"
#include "linear/narrowed.hpp"

namespace margent {
namespace {

/// The most components that the options can end with.
std::size_t most_components(const MatrixView& x, const PcaOptions& options) {
  const std::size_t limit = std::min(x.rows(), x.columns());
  if (options.components > limit) {
    throw DataError(message("the number of components must be at most ", limit,
                            ", the smaller of the ", x.rows(), " rows and the ", x.columns(),
                            " features, got ", *options.components));
  }
  if (options.likeliest && x.rows() < x.columns()) {
    throw DataError(
        message("the likeliest number of components needs at least as many rows as features, got ",
                x.rows(), " rows and ", x.columns(), " features"));
  }
  return options.components.value_or(limit);
}

void require_room(std::size_t count, std::size_t limit, std::size_t width) {
  if (count > limit) {
    throw DataError(message("the number of components must be at most ", limit, " for ", width,
                            " features, as more would take too much memory, got ", count));
  }
}

std::size_t find_components(Spectrum& spectrum, const PcaOptions& options, std::size_t most,
                            std::size_t width, double rows) {
  const std::size_t limit = std::min(max_components, max_fitted_values / width);
  if (options.variance_share) {
    const std::size_t count =
        spectrum.find_share(*options.variance_share, std::min(most, limit + 1));
    require_room(count, limit, width);
    return count;
  }
  require_room(most, limit, width);
  spectrum.find(most);
  return options.likeliest ? likeliest_rank(spectrum.squares(), rows) : most;
}

/// With the entry of largest size in each column positive. Of entries that rounding could put in
/// either order, that is the first.
Matrix signed_axes(const Sheet& vectors) {
  const std::size_t count = vectors.columns();
  Vector largest(count);
  for (std::size_t j = 0; j < vectors.rows(); ++j) {
    for (std::size_t k = 0; k < count; ++k) {
      const double value = vectors.row(j)[k];
      largest[k] = std::abs(value) > (1 + 1e-9) * std::abs(largest[k]) ? value : largest[k];
    }
  }
  for (double& value : largest) value = std::copysign(1.0, value);
  Vector values = large_vector(vectors.rows() * count);
  for (std::size_t j = 0; j < vectors.rows(); ++j) {
    for (std::size_t k = 0; k < count; ++k) values[j * count + k] = largest[k] * vectors.row(j)[k];
  }
  return Matrix::dense(std::move(values), vectors.rows(), count);
}

/// Turns the mean squares along uncentred axes into variances. Where that would cancel, they are
/// measured on the centred rows.
void take_off_means(PcaParts& parts, const Design& centred, const Vector& weights) {
  const std::size_t count = parts.variances.size();
  const std::span<const double> axes = parts.axes.values();
  Vector means(count);
  for (std::size_t j = 0; j < centred.width(); ++j) {
    centred.ops().add_scaled(parts.mean[j], &axes[j * count], means.data(), count);
  }
  for (std::size_t k = 0; k < count; ++k) {
    const double square = parts.variances[k];
    parts.variances[k] -= means[k] * means[k];
    if (parts.variances[k] >= 1e-4 * square) continue;
    Vector axis(centred.size());
    for (std::size_t j = 0; j < centred.width(); ++j) axis[j] = axes[j * count + k];
    Vector along(weights.size());
    centred.multiply(first_indices(along.size()), axis.data(), 1, along.data());
    for (double& value : along) value *= value;
    parts.variances[k] = centred.ops().dot(along.data(), weights.data(), along.size());
  }
}

}  // namespace

void PcaOptions::validate() const {
  if (int{components.has_value()} + int{variance_share.has_value()} + int{likeliest} > 1) {
    throw OptionError(
        "give only one of a number of components, a share of the variance, and the likeliest "
        "number");
  }
  require(components != std::size_t{0}, "the number of components", "at least 1", 0);
  const double share = variance_share.value_or(0.5);
  require(share > 0 && share < 1, "the share of the variance", "above 0 and below 1", share);
  require_positive("tol", tol);
}

Pca fit_pca(const MatrixView& x, const PcaOptions& options, const Execution& execution,
            std::span<const double> weights) {
  Executor executor(execution);
  options.validate();
  check_training_data({x, {}, weights}, "", false);
  const std::size_t most = most_components(x, options);
  const Narrowed narrowed = is_mostly_unused(x) ? Narrowed(x, most, executor) : Narrowed(x);

  const double mass =
      weights.empty() ? static_cast<double>(x.rows()) : std::reduce(weights.begin(), weights.end());
  Vector shares(x.rows(), 1 / mass);
  for (std::size_t i = 0; i < weights.size(); ++i) shares[i] = weights[i] / mass;
  const Design centred(narrowed.view(), shares, {.constant = 0}, executor, true);
  std::optional<Design> uncentred;
  if (!options.centre) {
    uncentred.emplace(narrowed.view(), shares, Intercept::none(), executor, true);
  }
  const CentredRows rows(uncentred ? *uncentred : centred, shares);
  Spectrum spectrum(rows, options);
  const std::size_t count = find_components(spectrum, options, most, centred.width(), mass);

  PcaParts parts;
  parts.options = options;
  parts.features = x.columns();
  parts.training_rows = x.rows();
  parts.used = narrowed.used();
  parts.axes = signed_axes(spectrum.vectors(count));
  const double unbiased = options.centre && mass > 1 ? mass / (mass - 1) : 1;
  for (std::size_t j = 0; j < centred.width(); ++j) {
    parts.mean.push_back(centred.shift(j) + centred.centre()[j]);
    parts.total_variance += unbiased * centred.squares()[j];
  }
  for (const double share : std::span(spectrum.squares()).first(count)) {
    parts.singular_values.push_back(std::sqrt(share * rows.total()) * std::sqrt(mass));
    parts.variances.push_back(unbiased * share * rows.total());
  }
  if (!options.centre) take_off_means(parts, centred, shares);
  parts.summary = spectrum.summary();
  parts.summary.seconds = executor.seconds();
  return Pca(std::move(parts));
}

}  // namespace margent
