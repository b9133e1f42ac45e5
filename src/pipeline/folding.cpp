// Folds a model's linear steps into its weights.
#include <algorithm>

#include "margent/error.hpp"
#include "margent/model.hpp"

namespace margent {
namespace {

/// Makes the weights and the biases apply to what the scaling is given.
void undo(const Scaling& scaling, LinearParts& parts) {
  const Matrix& weights = parts.weights;
  std::vector<double> values(weights.values().begin(), weights.values().end());
  const std::size_t width = values.size() / weights.rows();
  for (std::size_t at = 0; at < values.size(); ++at) {
    const std::size_t feature =
        weights.is_sparse() ? static_cast<std::size_t>(weights.indices()[at]) : at % width;
    const auto place = std::ranges::lower_bound(scaling.features, feature);
    if (place == scaling.features.end() || *place != feature) continue;
    values[at] /= scaling.divisors[place - scaling.features.begin()];
    parts.outputs[at / width].bias -= values[at] * scaling.shifts[place - scaling.features.begin()];
  }
  parts.weights = weights.with_values(std::move(values));
}

/// The same for a PCA, whose output c is gain c times (x - mean)·(axis c).
void undo(const Pca& pca, LinearParts& parts) {
  const PcaParts& fitted = pca.parts();
  const std::span<const double> axes = fitted.axes.values();
  const std::span<const double> gains = pca.gains();
  const std::size_t width = fitted.axes.rows();
  const std::size_t outputs = parts.outputs.size();
  std::vector<double> values(outputs * width);
  std::vector<std::int32_t> indices;
  std::vector<std::int64_t> starts{0};
  RowBuffer buffer;
  for (std::size_t k = 0; k < outputs; ++k) {
    const Row weights = parts.weights.view().row(k, buffer);
    for (std::size_t j = 0; j < width; ++j) {
      double& value = values[k * width + j];
      for (std::size_t entry = 0; entry < weights.values.size(); ++entry) {
        const std::size_t c = weights.column(entry);
        value += weights.values[entry] * gains[c] * axes[j * gains.size() + c];
      }
      if (fitted.options.centre) parts.outputs[k].bias -= value * fitted.mean[j];
    }
    indices.append_range(fitted.used);
    starts.push_back(static_cast<std::int64_t>(indices.size()));
    parts.outputs[k].path.clear();  // It is in the units of the components.
  }
  parts.features = fitted.features;
  parts.weights = fitted.used.empty() ? Matrix::dense(std::move(values), outputs, width)
                                      : Matrix::sparse(std::move(values), std::move(indices),
                                                       std::move(starts), fitted.features);
}

[[noreturn]] void refuse_curves() { throw OptionError("this model is not linear in its input"); }

void undo(const Polynomial& /*polynomial*/, LinearParts& /*parts*/) { refuse_curves(); }

}  // namespace

LinearModel Model::without_steps() const {
  if (!linear) refuse("is not a linear model");
  if (steps.empty()) return linear;
  validate();
  LinearParts parts = linear.parts();
  if (parts.vectors.rows() > 0) refuse_curves();
  for (std::size_t left = steps.size(); left > 0; --left) {
    std::visit([&](const auto& step) { undo(step, parts); }, steps[left - 1]);
  }
  return LinearModel(std::move(parts));
}

}  // namespace margent
