// Linear models: the fits, and the model that they return.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "margent/execution.hpp"
#include "margent/linear_options.hpp"
#include "margent/matrix.hpp"
#include "margent/summary.hpp"
#include "margent/training_data.hpp"

namespace margent {

/// On separable data, plain PLA from zero makes at most `bound` updates. That is (radius/margin)²,
/// times the ratio of the largest sample weight to the smallest.
struct Novikoff {
  double radius = 0;  ///< The length of the longest (x, 1).
  double margin = 0;  ///< The widest that a plane through the origin leaves those vectors.
  double bound = 0;
};

/// What belongs to one row of the weights.
struct LinearOutput {
  double bias = 0;
  /// Its objective is the one that the options define. Its gap is a bound on how far that is above
  /// the minimum, as a share of it, or an estimate where no penalty gives a bound.
  FitSummary summary;
  /// The alpha that gives these weights. Under a bound on the norm, the fit finds it.
  double alpha = 0;

  // From a stepwise fit.
  std::uint64_t updates = 0;
  std::uint64_t mistakes = 0;  ///< The training rows that a perceptron leaves on the wrong side.
  /// For PLA, each training row's α: w = start + Σ α y x.
  std::vector<double> votes;
  std::optional<Novikoff> novikoff;
  /// If recorded: the row of each update and, without a kernel, (w, b) after it.
  std::vector<std::uint32_t> updated_rows;
  std::vector<double> path;
};

/// Everything that a fitted linear model consists of.
struct LinearParts {
  LinearMethod method;
  std::size_t features = 0;
  std::size_t training_rows = 0;
  std::vector<double> classes;  ///< Rising. Empty for a regression.
  /// Empty, or each class's place in a LIBLINEAR model file, whose rules then settle ties.
  std::vector<std::uint32_t> class_ranks;

  /// A row for each target or class. Two classes share one, which is positive for the second,
  /// except in a layer. It is sparse only if the training data left most features unused.
  Matrix weights;
  std::vector<LinearOutput> outputs;
  /// For PLA with a kernel: the samples whose kernel values take the place of the features.
  Matrix vectors;

  /// Over all outputs: the worst stop reason, gap and iterations, and the summed objective.
  FitSummary summary;

  /// From a stepwise fit and those that it continues: the samples visited and, for LMS, the largest
  /// of their weighted squared lengths and of their squared targets.
  std::uint64_t visits = 0;
  double longest_row = 0;
  double largest_target = 0;

  /// From unpenalised least squares by factorisation: the rank of the centred samples, and a matrix
  /// with their singular values. That matrix is not saved.
  std::optional<std::size_t> rank;
  Matrix factor;
};

/// A fitted linear model. It is immutable, cheap to copy and safe to share between threads. A row's
/// result does not depend on the rows that come with it.
///
/// Dense input must have `parts().features` columns. Sparse input may have any number.
class LinearModel {
 public:
  /// No model. Using it throws `Error`.
  LinearModel() = default;
  /// Throws `DataError` if the parts do not fit together or hold a value that is not finite.
  explicit LinearModel(LinearParts parts);

  explicit operator bool() const { return state_ != nullptr; }
  [[nodiscard]] const LinearParts& parts() const;

  /// A label for each row, or rows × targets.
  [[nodiscard]] std::vector<double> predict(const MatrixView& x, const Execution& = {}) const;
  /// For a classifier: the place of each row's label in `parts().classes`.
  [[nodiscard]] std::vector<std::int64_t> classify(const MatrixView& x,
                                                   const Execution& = {}) const;

  /// rows × outputs: w·x + b.
  [[nodiscard]] std::vector<double> decision_values(const MatrixView& x,
                                                    const Execution& = {}) const;
  /// The same, after a layer's activation.
  [[nodiscard]] std::vector<double> class_scores(const MatrixView& x, const Execution& = {}) const;

  /// Whether the loss was logistic, or the activation softmax or sigmoid.
  [[nodiscard]] bool has_probabilities() const;
  /// rows × classes.
  [[nodiscard]] std::vector<double> probabilities(const MatrixView& x, const Execution& = {}) const;

  /// `class_scores` changes by at most this times the change in x, both by Euclidean length.
  [[nodiscard]] double lipschitz_constant() const;
  /// For a classifier: the distance from each row to the nearest point that gets another label.
  [[nodiscard]] std::vector<double> certified_radii(const MatrixView& x,
                                                    const Execution& = {}) const;

  /// Why the fit stopped short and what to do about it, or nothing.
  [[nodiscard]] std::optional<std::string> warning() const;

 private:
  struct State;
  [[nodiscard]] const State& state() const;
  std::shared_ptr<const State> state_;
};

/// Weights to start from: outputs × features, and a bias for each output. Either may be empty.
struct LinearStart {
  std::span<const double> weights = {};
  std::span<const double> biases = {};
  /// In their place, an earlier model of the same shape.
  const LinearModel* model = nullptr;
};

/// Fits a linear model. The start changes the answer only for a stepwise rule.
/// Throws `OptionError`, `DataError` or `Cancelled`. Divergence is a `DataError`.
LinearModel fit_linear(const TrainingData& data, const LinearMethod& method = {},
                       const Execution& execution = {}, const LinearStart& start = {});

/// One pass of a stepwise rule over more samples, from `earlier` or, if that is empty, from zero.
/// A classifier's first call needs all its `classes`.
LinearModel continue_linear(const LinearModel& earlier, const TrainingData& data,
                            const StepwiseOptions& options, std::span<const double> classes = {},
                            const Execution& execution = {});

/// A model for each alpha, each fit starting from the last, so falling alphas are quickest.
std::vector<LinearModel> fit_linear_path(const TrainingData& data, const LinearOptions& options,
                                         std::span<const double> alphas,
                                         const Execution& execution = {});

/// `count` alphas that fall evenly in logarithm by the factor `range`. The first is the least at
/// which an L1 penalty leaves no weight, one at which L0 leaves none, or one at which L2 leaves
/// little.
std::vector<double> path_alphas(const TrainingData& data, const LinearOptions& options,
                                std::size_t count = 100, double range = 1e-3,
                                const Execution& execution = {});

}  // namespace margent
