// A few of the rows, which are enough to draw.
#pragma once

#include "base/index.hpp"
#include "margent/model.hpp"

namespace margent {

/// Rising: all of them, or one from each of `most` equal runs.
std::vector<Index> spread_rows(std::size_t rows, std::size_t most);

/// Some rows, as a model's learner sees them.
class SampleOfRows {
 public:
  SampleOfRows(const Model& model, const TrainingData& data, Indices rows,
               const Execution& execution);

  [[nodiscard]] TrainingData data() const { return {x_.view(), y_, weights_}; }

 private:
  Matrix x_;
  std::vector<double> y_;
  std::vector<double> weights_;
};

/// The same with no steps.
Model learner_of(const Model& model);

/// Roughly, the multiplications that one prediction takes.
double prediction_work(const Model& model);

}  // namespace margent
