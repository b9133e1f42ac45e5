// Predicts one row at a time from a trained model, with no allocation and in portable arithmetic.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "margent/model.hpp"
#include "online/metric.hpp"

namespace margent::c_api {

class Predictor {
 public:
  Predictor(Model model, const PortableOps& ops);

  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] std::size_t features() const { return rows_.front().size(); }

  /// Computes each machine's value for this row of `features()` values. Returns false if one of
  /// those is not usable, or the kernel overflows.
  [[nodiscard]] bool decide(std::span<const double> x);
  [[nodiscard]] std::span<const double> values() const { return values_; }
  /// The label or value that they give.
  [[nodiscard]] double prediction();

 private:
  void store_vectors();
  [[nodiscard]] bool apply_steps();
  void decide_by_weights(std::span<const double> row);
  [[nodiscard]] bool fill_kernel_row();

  Model model_;
  Kernel kernel_;
  const Matrix& vectors_;            ///< Those whose kernel values are needed, if any.
  const Matrix* weights_ = nullptr;  ///< For a linear model, or the linear kernel.
  Points points_;
  Metric metric_;
  Point point_;
  std::vector<std::vector<double>> rows_;  ///< The input, and what each polynomial makes of it.
  std::vector<double> kernel_row_;
  std::vector<double> values_;
  std::vector<double> votes_;
};

}  // namespace margent::c_api
