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
  [[nodiscard]] std::size_t features() const { return row_.size(); }

  /// Computes each machine's value for this row of `features()` values. Returns false if one of
  /// those is not usable, or the kernel overflows.
  [[nodiscard]] bool decide(std::span<const double> x);
  [[nodiscard]] std::span<const double> values() const { return values_; }
  /// The label or value that they give.
  [[nodiscard]] double prediction();

 private:
  void store_support_vectors();
  void apply_steps();
  void decide_by_weights();
  [[nodiscard]] bool fill_kernel_row();

  Model model_;
  const SvmParts& parts_;
  const Matrix* weights_ = nullptr;  ///< For the linear kernel.
  Points points_;
  Metric metric_;
  Point point_;
  std::vector<double> row_;
  std::vector<double> kernel_row_;
  std::vector<double> values_;
  std::vector<double> votes_;
};

}  // namespace margent::c_api
