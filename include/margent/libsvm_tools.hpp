// Training, cross-validation and prediction as LIBSVM's and LIBLINEAR's commands do them.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "margent/liblinear_model.hpp"
#include "margent/libsvm_file.hpp"
#include "margent/libsvm_model.hpp"

namespace margent {

/// What those commands print about one machine.
struct MachineReport {
  std::uint64_t iterations = 0;
  double objective = 0;
  std::optional<double> rho = {};
  std::optional<std::size_t> support_vectors = {};
  std::size_t bounded_vectors = 0;
  std::optional<std::size_t> nonzero_weights = {};
  // The parameter with which the sister formulation has this solution.
  std::optional<double> nu = {};
  std::optional<double> c = {};
  std::optional<double> epsilon = {};
};

template <class FileModel>
struct ToolFit {
  FileModel model;
  std::vector<MachineReport> machines;  ///< In the file's order.
  std::vector<std::string> warnings;
};

struct ToolPredictions {
  std::vector<double> values;
  /// If asked for: a column for each label of the file or, for one-class, inliers and outliers.
  std::vector<double> probabilities = {};
  std::vector<std::string> warnings = {};  ///< From the fits of a cross-validation.
};

/// As `fit_svm`, but gamma defaults to 1 / the highest index, `probability` serves every type, a
/// precomputed kernel goes by serial number, and a single class gives a constant model.
ToolFit<LibsvmModel> train_libsvm(const LibsvmData& samples, const SvmOptions& options,
                                  const Execution& execution = {});

/// Each row's prediction by the model of the other folds. The folds are those that LIBSVM deals
/// with the GNU C library.
ToolPredictions cross_validate(const LibsvmData& samples, const SvmOptions& options,
                               std::size_t folds, const Execution& execution = {});

struct LiblinearOptions {
  int solver = 1;
  double c = 1;
  double epsilon = 0.1;  ///< For the regressions.
  double nu = 0.5;       ///< For one-class.
  /// LIBLINEAR's -e. At its default the objective is within 10⁻⁵ of its minimum, or 10⁻⁴ with a
  /// corner, and it tightens or loosens from there.
  std::optional<double> tolerance = {};
  double bias = -1;  ///< The value of one more feature, unless it is negative.
  bool free_bias = false;
  std::map<double, double> class_weights = {};

  /// Throws `OptionError` if a value is out of range, or does not go with the solver.
  void validate() const;
};

ToolFit<LiblinearModel> train_liblinear(const LibsvmData& samples, const LiblinearOptions& options,
                                        const Execution& execution = {});

ToolPredictions cross_validate(const LibsvmData& samples, const LiblinearOptions& options,
                               std::size_t folds, const Execution& execution = {});

/// A setting, with its cross-validated accuracy or mean squared error.
struct SearchPoint {
  double c = 0;
  double epsilon = 0;
  double score = 0;
};

struct LiblinearSearch {
  std::size_t folds = 5;
  std::optional<double> first_c = {};          ///< Unset, it is one too small to learn anything.
  std::optional<double> highest_epsilon = {};  ///< Unset, it is near the largest target.
  std::function<void(const SearchPoint&)> on_point = {};
};

/// Doubles C until the weights settle and, for a regression, does so for each of 20 epsilons.
/// Returns the first of the best. It is for solvers 0, 2 and 11.
SearchPoint search_liblinear(const LibsvmData& samples, const LiblinearOptions& options,
                             const LiblinearSearch& search, const Execution& execution = {});

/// How to read samples for the model.
LibsvmOptions reading_options(const LibsvmModel& model);
LibsvmOptions reading_options(const LiblinearModel& model);

/// With probabilities, a LIBSVM classifier predicts its likeliest class. Throws `OptionError` if
/// the model has none.
ToolPredictions predict_with(const LibsvmModel& model, const MatrixView& x, bool probability,
                             const Execution& execution = {});
ToolPredictions predict_with(const LiblinearModel& model, const MatrixView& x, bool probability,
                             const Execution& execution = {});

}  // namespace margent
