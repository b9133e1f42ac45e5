// Support vector machines: the options, the fit and the model that it returns.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "margent/execution.hpp"
#include "margent/kernel.hpp"
#include "margent/matrix.hpp"
#include "margent/summary.hpp"
#include "margent/training_data.hpp"

namespace margent {

enum class SvmType { c_svc, nu_svc, epsilon_svr, nu_svr, one_class };

/// "svc", "nu-svc", "svr", "nu-svr" or "one-class".
std::string_view name_of(SvmType type);
/// The reverse of `name_of`. Throws `OptionError` for any other name.
SvmType svm_type_named(std::string_view name);

constexpr bool is_classifier(SvmType type) {
  return type == SvmType::c_svc || type == SvmType::nu_svc;
}
constexpr bool is_regressor(SvmType type) {
  return type == SvmType::epsilon_svr || type == SvmType::nu_svr;
}
constexpr bool uses_c(SvmType type) { return type == SvmType::c_svc || is_regressor(type); }
constexpr bool uses_nu(SvmType type) {
  return type != SvmType::c_svc && type != SvmType::epsilon_svr;
}

struct SvmOptions {
  SvmType type = SvmType::c_svc;
  Kernel kernel;

  /// The price of a margin violation, for C-SVC and both regressions. Raise it to follow the data
  /// more closely. Infinity asks for a hard margin.
  double c = 1;
  /// For the ν forms and one-class, in (0, 1]: at most this share of the samples violates the
  /// margin, and at least this share are support vectors.
  double nu = 0.5;
  /// For ε-SVR: errors up to this size cost nothing.
  double epsilon = 0.1;

  /// For classifiers: multiplies the weight of every sample with the given label.
  std::map<double, double> class_weights = {};
  /// For classifiers: give every class the same total weight before `class_weights` apply.
  bool balance_classes = false;

  /// For classifiers: calibrate probabilities by five-fold cross-validation.
  bool probability = false;
  /// Shuffles those folds. Nothing else is random.
  std::uint64_t seed = 0;

  /// The optimality gap at which the solver may stop, in the units of the decision value.
  double tol = 1e-3;
  /// Memory for kernel values, in MiB. More helps when samples have hundreds of features.
  double cache_size = 200;
  /// Set aside the samples that seem settled. It changes the speed, not the optimum.
  bool shrinking = true;
  /// Stop each machine after this many steps.
  std::optional<std::uint64_t> max_iterations = {};
  /// Stop solving after this many seconds, and return the model reached so far.
  std::optional<double> time_limit = {};
  /// On up to 1,000 rows, go on past `tol` to the last digit, which takes a few milliseconds. It is
  /// not saved with a model.
  bool polish = true;

  /// Throws `OptionError` if a value is out of range.
  void validate() const;
};

/// P(second class) = 1 / (1 + exp(-(slope × decision value + offset))), with slope > 0.
struct Calibration {
  double slope = 1;
  double offset = 0;
};

/// One decision function: f(x) = Σ coefficients[i] k(support vector `vectors[i]`, x) + bias.
struct Machine {
  std::vector<std::uint32_t> vectors;  ///< Rising.
  std::vector<double> coefficients;
  double bias = 0;
  std::optional<Calibration> calibration;
  FitSummary summary;
};

/// Everything that a fitted SVM consists of.
struct SvmParts {
  SvmOptions options;
  std::size_t features = 0;
  std::size_t training_rows = 0;

  /// For classifiers: the labels in rising order, and for each the factor that it was weighted by
  /// and the total weight of its samples.
  std::vector<double> classes;
  std::vector<double> class_factors;
  std::vector<double> class_totals;
  /// Empty, or each class's place in a LIBSVM model file. Ties and probabilities then follow
  /// LIBSVM's rules, which depend on that order.
  std::vector<std::uint32_t> class_ranks;

  /// The support vectors, ordered by class and then by training row. With a precomputed kernel
  /// `support_vectors` is empty.
  Matrix support_vectors;
  std::vector<std::uint32_t> support_rows;
  std::vector<std::uint32_t> support_per_class;  ///< For classifiers.

  /// A classifier has one machine per pair of classes, in the order (0,1), (0,2), ... (1,2), ...,
  /// and a positive value votes for the second of the pair. Other models have one machine.
  std::vector<Machine> machines;

  /// Over all machines: the worst stop reason and gap, and the summed iterations and objective.
  FitSummary summary;
};

/// A fitted SVM. It is immutable, cheap to copy and safe to share between threads. A row's result
/// does not depend on the rows that come with it.
///
/// Dense input must have `parts().features` columns. Sparse input may have any number: absent
/// features are zero in the input, and extra ones are zero in the support vectors.
class SvmModel {
 public:
  /// No model. Using it throws `Error`.
  SvmModel() = default;
  /// Throws `DataError` if the parts do not fit together or hold a value that is not finite.
  explicit SvmModel(SvmParts parts);

  explicit operator bool() const { return state_ != nullptr; }
  [[nodiscard]] const SvmParts& parts() const;

  /// A label, a regression value, or for one-class 1 (inlier) or -1 (outlier), for each row.
  [[nodiscard]] std::vector<double> predict(const MatrixView& x, const Execution& = {}) const;

  /// rows × machines, computed in double.
  [[nodiscard]] std::vector<double> decision_values(const MatrixView& x,
                                                    const Execution& = {}) const;

  /// rows × classes: the votes for each class, plus less than ±1/3 for their confidence.
  [[nodiscard]] std::vector<double> class_scores(const MatrixView& x, const Execution& = {}) const;

  /// rows × classes. Needs a model fitted with `probability`.
  [[nodiscard]] std::vector<double> probabilities(const MatrixView& x, const Execution& = {}) const;

  /// machines × features, sparse: w in f(x) = w·x + bias. Needs the linear kernel.
  [[nodiscard]] const Matrix& linear_weights() const;

  /// Why the fit stopped short of `tol` and what to do about it, or nothing if it met `tol`.
  [[nodiscard]] std::optional<std::string> warning() const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

/// Fits an SVM. `warm_start` is an earlier model of the same type whose training rows are where
/// they were, with any new ones after them; it changes the route to the optimum and nothing else.
/// Throws `OptionError`, `DataError` or `Cancelled`.
SvmModel fit_svm(const TrainingData& data, const SvmOptions& options = {},
                 const Execution& execution = {}, const SvmModel* warm_start = nullptr);

}  // namespace margent
