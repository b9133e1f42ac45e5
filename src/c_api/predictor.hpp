// Takes one row at a time through a trained model's steps to its learner, with no allocation.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "c_api/scorer.hpp"
#include "compute/ops.hpp"
#include "margent/model.hpp"

namespace margent::c_api {

class Predictor {
 public:
  Predictor(Model model, const PortableOps& ops);
  Predictor(Predictor&&) = delete;  // The scorer points into it.

  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] std::size_t features() const { return rows_.front().size(); }

  /// Applies the steps to this row of `features()` values. Returns false if a value is not usable,
  /// before them or after.
  [[nodiscard]] bool prepare(std::span<const double> x);
  [[nodiscard]] std::span<const double> prepared() const { return rows_.back(); }

  /// Null if the model cannot predict.
  [[nodiscard]] RowScorer* scorer() { return scorer_.get(); }

 private:
  Model model_;
  /// The input, and the output of each step that does not work in place.
  std::vector<std::vector<double>> rows_;
  std::unique_ptr<RowScorer> scorer_;
};

}  // namespace margent::c_api
