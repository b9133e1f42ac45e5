#include "c_api/machines.hpp"

#include "linear/decision.hpp"
#include "online/election.hpp"

namespace margent::c_api {
namespace {

bool needs_points(const Kernel& kernel) {
  return kernel.type != KernelType::linear && kernel.type != KernelType::precomputed;
}

std::size_t dense_width(const Matrix& vectors) {
  return dense_features_for(vectors.columns(),
                            vectors.values().size() / std::max<std::size_t>(vectors.rows(), 1));
}

}  // namespace

Machines::Machines(const Model& model, std::size_t width, const PortableOps& ops)
    : model_(model),
      kernel_(model_.kernel()),
      vectors_(model_.svm ? model_.svm.parts().support_vectors : model_.linear.parts().vectors),
      points_(needs_points(kernel_) ? vectors_.rows() : 0,
              needs_points(kernel_) ? dense_width(vectors_) : 0),
      metric_({kernel_}, points_.width(), 1, ops),
      kernel_row_(round_up(model_.svm ? model_.svm.parts().support_rows.size() : vectors_.rows(),
                           point_padding)),
      values_(model_.svm ? model_.svm.parts().machines.size()
                         : model_.linear.parts().outputs.size()),
      votes_(model_.classes().size()) {
  if (model_.linear) weights_ = &model_.linear.parts().weights;
  if (model_.svm && kernel_.type == KernelType::linear) weights_ = &model_.svm.linear_weights();
  if (needs_points(kernel_)) store_vectors(width);
}

void Machines::store_vectors(std::size_t width) {
  point_.dense.resize(points_.width());
  point_.tail.reserve(width - points_.width());
  const MatrixView vectors = vectors_.view();
  RowBuffer buffer;
  for (Index i = 0; i < vectors.rows(); ++i) {
    point_.assign(vectors.row(i, buffer));
    points_.set(i, point_);
  }
}

void Machines::decide_by_weights(std::span<const double> row) {
  const MatrixView weights = weights_->view();
  RowBuffer unused;  // A matrix's own rows are read in place.
  for (std::size_t k = 0; k < values_.size(); ++k) {
    const Row w = weights.row(k, unused);
    double sum = 0;
    for (std::size_t entry = 0; entry < w.values.size(); ++entry) {
      sum += w.values[entry] * row[w.column(entry)];
    }
    values_[k] = sum + (model_.svm ? model_.svm.parts().machines[k].bias
                                   : model_.linear.parts().outputs[k].bias);
  }
}

bool Machines::fill_kernel_row(std::span<const double> x) {
  if (!needs_points(kernel_)) {
    const std::vector<Index>& support = model_.svm.parts().support_rows;
    std::ranges::transform(support, kernel_row_.begin(), [&](Index row) { return x[row]; });
    return true;
  }
  point_.assign({x});
  if (metric_.overflows(point_)) return false;
  metric_.kernel_row(point_, points_, points_.slots(), kernel_row_.data());
  return true;
}

bool Machines::decide(std::span<const double> x) {
  const bool by_kernel = weights_ == nullptr || needs_points(kernel_);
  if (by_kernel && !fill_kernel_row(x)) return false;
  if (weights_ != nullptr) {
    decide_by_weights(by_kernel ? kernel_row_ : x);
    return true;
  }
  for (std::size_t m = 0; m < values_.size(); ++m) {
    const Machine& machine = model_.svm.parts().machines[m];
    double sum = 0;
    for (std::size_t i = 0; i < machine.vectors.size(); ++i) {
      sum += machine.coefficients[i] * kernel_row_[machine.vectors[i]];
    }
    values_[m] = sum + machine.bias;
  }
  return true;
}

double Machines::prediction() {
  if (model_.svm && model_.svm.parts().options.type == SvmType::one_class) {
    return values_[0] >= 0 ? 1 : -1;
  }
  const std::size_t classes = votes_.size();
  if (classes == 0) return values_[0];
  const Ties ties{model_.svm ? model_.svm.parts().class_ranks : model_.linear.parts().class_ranks};
  if (model_.linear) return model_.classes()[winner(values_.data(), values_.size(), ties)];
  const auto value = [&](std::size_t first, std::size_t second) {
    return ties.second_wins(values_[pair_number(classes, first, second)], first, second, classes)
               ? 1
               : -1;
  };
  return model_.classes()[elect(votes_, value, ties)];
}

}  // namespace margent::c_api
