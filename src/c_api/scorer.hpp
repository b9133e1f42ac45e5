// A model's learner as C uses it: one row at a time, with no allocation, in portable arithmetic.
#pragma once

#include <span>

namespace margent::c_api {

class RowScorer {
 public:
  virtual ~RowScorer() = default;

  /// Computes `values` for a row that the steps have prepared. Returns false if that overflows.
  [[nodiscard]] virtual bool decide(std::span<const double> x) = 0;
  [[nodiscard]] virtual std::span<const double> values() const = 0;
  /// The label or value that they give.
  [[nodiscard]] virtual double prediction() = 0;
};

}  // namespace margent::c_api
