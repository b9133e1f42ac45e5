// Cross-validation, and the search for the C, gamma and epsilon that predict unseen rows best.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "margent/linear_options.hpp"
#include "margent/svm.hpp"

namespace margent {

inline constexpr std::size_t max_folds = 1000;

/// The rows to fit on, and those to score on.
struct Fold {
  std::vector<std::uint32_t> train;
  std::vector<std::uint32_t> test;
};

/// Shuffles the rows and deals them to `count` folds, or one each if there are fewer rows. Every
/// fold gets the same mix of the labels or, for quantities, of low and high ones.
std::vector<Fold> make_folds(std::span<const double> y, std::size_t count = 5,
                             std::uint64_t seed = 0);

/// Higher is better for all, so the errors are negated.
enum class Scoring {
  accuracy,
  balanced_accuracy,
  roc_auc,  ///< For two classes.
  r2,
  neg_mean_squared_error,
  neg_root_mean_squared_error,
  neg_mean_absolute_error
};

constexpr bool is_for_classes(Scoring scoring) { return scoring < Scoring::r2; }

/// The enumerator's own name.
std::string_view name_of(Scoring scoring);
/// The reverse of `name_of`. Throws `OptionError` for any other name.
Scoring scoring_named(std::string_view name);

struct TuningOptions {
  /// All that is not searched. Its type is C-SVC or ε-SVR.
  SvmOptions svm = {};

  /// The values to try. Where a list is empty the search finds the range itself. With one value,
  /// the parameter is fixed. Epsilon is for regression, and in the unit of the targets.
  std::vector<double> cs = {};
  std::vector<double> gammas = {};
  std::vector<double> epsilons = {};
  /// Score every combination on every fold, where otherwise the hopeless are dropped early.
  bool exhaustive = false;

  /// A linear model to try as well, over a range of its `c`. Being simpler, it wins if it scores
  /// within one standard error of the best SVM.
  std::optional<LinearOptions> linear = {};
  /// Try only that.
  bool only_linear = false;

  /// Unset, it is accuracy, or balanced accuracy if the classes are balanced by weight, or R².
  std::optional<Scoring> scoring = {};
  /// Empty means `make_folds(y, fold_count, seed)`.
  std::vector<Fold> folds = {};
  std::size_t fold_count = 5;
  std::uint64_t seed = 0;

  /// After this many seconds, choose among the settings that have been scored so far.
  std::optional<double> time_limit = {};

  /// Throws `OptionError` if a value is out of range.
  void validate() const;
};

/// The usual `TuningOptions::linear` beside this SVM: logistic regression, or ridge, or a linear
/// SVR if the score is the absolute error.
LinearOptions linear_rival(const SvmOptions& svm, std::optional<Scoring> scoring = {});

/// One setting, and how it did.
struct Trial {
  bool linear = false;  ///< Whether it is of `TuningOptions::linear`.
  double c = 0;
  double gamma = 0;  ///< 0 where it has no meaning, as is `epsilon`.
  double epsilon = 0;

  /// One for each fold, or for only the first few if the setting was dropped.
  std::vector<double> scores = {};
  double mean = 0;
  double standard_error = 0;  ///< Of the mean, from the spread of `scores`.
};

struct Tuning {
  /// An exhaustive search has them by C, then epsilon, then gamma, and the linear ones last.
  std::vector<Trial> trials;
  /// Places in `trials`: the choice, and the best of each family that was tried.
  std::size_t best = 0;
  std::optional<std::size_t> best_svm;
  std::optional<std::size_t> best_linear;

  /// The choice, ready to be fitted to all the rows: `linear` if that is set, and otherwise `svm`.
  SvmOptions svm;
  std::optional<LinearOptions> linear;

  Scoring scoring = Scoring::accuracy;
  std::size_t folds = 0;
  /// The mean score of always predicting the training rows' commonest class, or their mean.
  double baseline = 0;
  bool out_of_time = false;
  double seconds = 0;
};

/// Fits the steps that come before the learner, such as encoding and scaling, to the given rows
/// alone, and returns the features of all the rows.
using Preparation = std::function<Matrix(std::span<const std::uint32_t> training_rows)>;

/// With a `Preparation`, which is called once for each fold, `data.x` is not read. `Progress`
/// counts the fits of one setting on one fold; their total grows as the search goes on.
/// Throws `OptionError`, `DataError` or `Cancelled`.
Tuning tune(const TrainingData& data, const TuningOptions& options = {},
            const Execution& execution = {}, const Preparation& prepare = {});

}  // namespace margent
