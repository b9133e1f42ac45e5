// What every linear fit starts and ends with: checked rows and classes, a task for each output, and
// the model that the outputs make.
#pragma once

#include "data/classes.hpp"
#include "linear/losses.hpp"
#include "margent/linear.hpp"

namespace margent {

/// One output, with its weights over the design's columns.
struct Fitted {
  Fitted() = default;
  Fitted(Plane plane, const FitSummary& summary) : weights(std::move(plane.weights)) {
    output.bias = plane.bias;
    output.summary = summary;
  }

  Vector weights;
  LinearOutput output;
  Vector pulls;  ///< As in `Pulls`, if they are wanted.
};

/// For each output, a coefficient β for each training row. Under an L2 penalty, or none on a
/// stepwise rule, the weights are Σ β x / alpha, or Σ β x. Other penalties take their part of that.
using Pulls = std::vector<Vector>;

Intercept intercept_of(const LinearMethod& method);

class Training {
 public:
  /// With `known_classes`, the data need not have all of them. `keeps_columns` leaves the design
  /// with every feature, however few are used.
  Training(const TrainingData& data, const LinearMethod& method, const Execution& execution,
           std::span<const double> known_classes = {}, bool keeps_columns = false);

  [[nodiscard]] const TrainingData& data() const { return data_; }
  [[nodiscard]] const Design& design() const { return design_; }
  [[nodiscard]] Executor& executor() const { return executor_; }
  [[nodiscard]] const Classes& classes() const { return classes_; }
  /// Those of positive weight.
  [[nodiscard]] const std::vector<Index>& rows() const { return rows_; }
  [[nodiscard]] double total_weight() const {
    return std::reduce(weights_.begin(), weights_.end());
  }

  /// One for each target, for each class that has weight, or for both of two such classes.
  [[nodiscard]] std::size_t tasks() const;
  /// A target, or a class against the rest. `factor` multiplies the weights.
  [[nodiscard]] LinearTask task(std::size_t number, double factor = 1) const;
  /// All the classes that have weight, numbered from 0.
  [[nodiscard]] LinearTask joint_task(double factor) const;

  /// Where `start` has a task's output, or nothing if it is empty.
  [[nodiscard]] std::optional<Plane> start_for(const LinearStart& start, std::size_t number) const;

  /// The parts for one result of each task, or of each class of the joint task.
  [[nodiscard]] LinearParts assemble(std::vector<Fitted> fitted, Pulls* pulls = nullptr) const;

 private:
  Vector weigh_rows(std::span<const double> known_classes);
  [[nodiscard]] std::size_t outputs() const;
  [[nodiscard]] std::vector<Fitted> cover_classes(std::vector<Fitted> fitted) const;
  [[nodiscard]] Matrix weights_of(const std::vector<Fitted>& fitted) const;

  const TrainingData& data_;
  LinearMethod method_;
  mutable Executor executor_;
  Classes classes_;
  std::vector<Index> live_classes_;
  std::vector<Index> rows_;
  Vector weights_;  ///< Each row's own, times its class's.
  Design design_;
};

// The fits behind `fit_linear`. The squared loss, when minimised, gives no pulls.
LinearParts fit_method(const TrainingData& data, const LinearOptions& options,
                       const Execution& execution, const LinearStart& start,
                       Pulls* pulls = nullptr);
LinearParts fit_method(const TrainingData& data, const StepwiseOptions& options,
                       const Execution& execution, const LinearStart& start,
                       Pulls* pulls = nullptr);
LinearParts fit_method(const TrainingData& data, const LayerOptions& options,
                       const Execution& execution, const LinearStart& start);

}  // namespace margent
