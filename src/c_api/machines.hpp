// Scores a row with each machine of an SVM, or each output of a linear model.
#pragma once

#include <vector>

#include "c_api/scorer.hpp"
#include "margent/model.hpp"
#include "online/metric.hpp"

namespace margent::c_api {

class Machines final : public RowScorer {
 public:
  /// The model must outlive it. Its steps give rows of `width` values.
  Machines(const Model& model, std::size_t width, const PortableOps& ops);

  [[nodiscard]] bool decide(std::span<const double> x) override;
  [[nodiscard]] std::span<const double> values() const override { return values_; }
  [[nodiscard]] double prediction() override;

 private:
  void store_vectors(std::size_t width);
  void decide_by_weights(std::span<const double> row);
  [[nodiscard]] bool fill_kernel_row(std::span<const double> x);

  const Model& model_;
  Kernel kernel_;
  const Matrix& vectors_;            ///< Those whose kernel values are needed, if any.
  const Matrix* weights_ = nullptr;  ///< For a linear model, or the linear kernel.
  Points points_;
  Metric metric_;
  Point point_;
  std::vector<double> kernel_row_;
  std::vector<double> values_;
  std::vector<double> votes_;
};

}  // namespace margent::c_api
