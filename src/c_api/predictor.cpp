#include "c_api/predictor.hpp"

#include "data/validation.hpp"
#include "online/election.hpp"

namespace margent::c_api {
namespace {

bool needs_points(const SvmParts& parts) {
  const KernelType type = parts.options.kernel.type;
  return type != KernelType::linear && type != KernelType::precomputed;
}

std::size_t dense_width(const SvmParts& parts) {
  if (!needs_points(parts)) return 0;
  const Matrix& vectors = parts.support_vectors;
  return dense_features_for(parts.features,
                            vectors.values().size() / std::max<std::size_t>(vectors.rows(), 1));
}

}  // namespace

Predictor::Predictor(Model model, const PortableOps& ops)
    : model_(std::move(model)),
      parts_(model_.svm.parts()),
      points_(needs_points(parts_) ? parts_.support_rows.size() : 0, dense_width(parts_)),
      metric_({parts_.options.kernel}, points_.width(), 1, ops),
      row_(parts_.features),
      kernel_row_(round_up(parts_.support_rows.size(), point_padding)),
      values_(parts_.machines.size()),
      votes_(parts_.classes.size()) {
  if (parts_.options.kernel.type == KernelType::linear) weights_ = &model_.svm.linear_weights();
  if (needs_points(parts_)) store_support_vectors();
}

void Predictor::store_support_vectors() {
  point_.dense.resize(points_.width());
  point_.tail.reserve(features() - points_.width());
  const MatrixView vectors = parts_.support_vectors.view();
  RowBuffer buffer;
  for (Index i = 0; i < vectors.rows(); ++i) {
    point_.assign(vectors.row(i, buffer));
    points_.set(i, point_);
  }
}

void Predictor::apply_steps() {
  for (const Step& step : model_.steps) {
    const auto& scaling = std::get<Scaling>(step);
    for (std::size_t i = 0; i < scaling.features.size() && scaling.features[i] < features(); ++i) {
      double& value = row_[scaling.features[i]];
      value = (value - scaling.shifts[i]) / scaling.divisors[i];
    }
  }
}

void Predictor::decide_by_weights() {
  const std::span<const std::int64_t> starts = weights_->row_starts();
  for (std::size_t machine = 0; machine < values_.size(); ++machine) {
    double sum = 0;
    for (std::int64_t entry = starts[machine]; entry < starts[machine + 1]; ++entry) {
      sum += weights_->values()[entry] * row_[weights_->indices()[entry]];
    }
    values_[machine] = sum + parts_.machines[machine].bias;
  }
}

bool Predictor::fill_kernel_row() {
  if (!needs_points(parts_)) {
    std::transform(parts_.support_rows.begin(), parts_.support_rows.end(), kernel_row_.begin(),
                   [&](Index row) { return row_[row]; });
    return true;
  }
  point_.assign({row_});
  if (metric_.overflows(point_)) return false;
  metric_.kernel_row(point_, points_, points_.slots(), kernel_row_.data());
  return true;
}

bool Predictor::decide(std::span<const double> x) {
  std::copy(x.begin(), x.end(), row_.begin());
  apply_steps();
  if (!std::all_of(x.begin(), x.end(), is_usable) ||
      !std::all_of(row_.begin(), row_.end(), is_usable)) {
    return false;
  }
  if (weights_ != nullptr) {
    decide_by_weights();
    return true;
  }
  if (!fill_kernel_row()) return false;
  for (std::size_t m = 0; m < values_.size(); ++m) {
    const Machine& machine = parts_.machines[m];
    double sum = 0;
    for (std::size_t i = 0; i < machine.vectors.size(); ++i) {
      sum += machine.coefficients[i] * kernel_row_[machine.vectors[i]];
    }
    values_[m] = sum + machine.bias;
  }
  return true;
}

double Predictor::prediction() {
  const SvmType type = parts_.options.type;
  if (is_regressor(type)) return values_[0];
  if (type == SvmType::one_class) return values_[0] >= 0 ? 1 : -1;
  const std::size_t classes = votes_.size();
  return parts_.classes[elect(votes_, [&](std::size_t first, std::size_t second) {
    return values_[pair_count(classes) - pair_count(classes - first) + (second - first - 1)];
  })];
}

}  // namespace margent::c_api
