// Scores for predictions. Each takes two lists of the same length, which must not be empty.
// `weights` is empty, or has one for each row.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace margent {

/// The share of predictions that equal the truth.
double accuracy(std::span<const double> truth, std::span<const double> predicted,
                std::span<const double> weights = {});

/// How often each class was taken for each.
struct Confusion {
  std::vector<double> labels;  ///< Those in the truth or the predictions, rising.
  std::vector<double> counts;  ///< True class × predicted class, by weight.

  [[nodiscard]] double count(std::size_t truth, std::size_t predicted) const {
    return counts[truth * labels.size() + predicted];
  }
  /// The rows that truly are of class `c`.
  [[nodiscard]] double support(std::size_t c) const;
  /// The share of those that were found. NaN if there are none.
  [[nodiscard]] double recall(std::size_t c) const;
  /// The share of the predictions of class `c` that are right. NaN if there are none.
  [[nodiscard]] double precision(std::size_t c) const;
  /// The mean recall of the classes that have rows.
  [[nodiscard]] double balanced_accuracy() const;
};

/// Throws `DataError` unless the labels are whole numbers, of at most `max_classes` classes.
Confusion confusion(std::span<const double> truth, std::span<const double> predicted,
                    std::span<const double> weights = {});

/// The area under the ROC curve: the chance that a row of the class `positive` has a higher score
/// than a row of another, with ties counting half. NaN if either kind is absent.
double roc_area(std::span<const double> truth, std::span<const double> scores, double positive,
                std::span<const double> weights = {});

double mean_absolute_error(std::span<const double> truth, std::span<const double> predicted,
                           std::span<const double> weights = {});
double mean_squared_error(std::span<const double> truth, std::span<const double> predicted,
                          std::span<const double> weights = {});
double root_mean_squared_error(std::span<const double> truth, std::span<const double> predicted,
                               std::span<const double> weights = {});

/// R²: 1 for exact predictions, and 0 for always predicting the mean. If the truth is constant it
/// is 1 for exact predictions and 0 for any others.
double r_squared(std::span<const double> truth, std::span<const double> predicted,
                 std::span<const double> weights = {});

/// The square of Pearson's correlation, or NaN if either list is constant.
double squared_correlation(std::span<const double> truth, std::span<const double> predicted);

/// The best predictions that ignore the features. Of equally common labels it is the lowest.
double commonest_label(std::span<const double> y, std::span<const double> weights = {});
double mean_of(std::span<const double> y, std::span<const double> weights = {});

}  // namespace margent
