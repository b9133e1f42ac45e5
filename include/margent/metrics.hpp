// Scores for predictions. Each takes two lists of the same length, which must not be empty.
#pragma once

#include <span>

namespace margent {

/// The share of predictions that equal the truth.
double accuracy(std::span<const double> truth, std::span<const double> predicted);

double mean_squared_error(std::span<const double> truth, std::span<const double> predicted);
double root_mean_squared_error(std::span<const double> truth, std::span<const double> predicted);

/// R²: 1 for exact predictions, and 0 for always predicting the mean. If the truth is constant it
/// is 1 for exact predictions and 0 for any others.
double r_squared(std::span<const double> truth, std::span<const double> predicted);

/// The square of Pearson's correlation, or NaN if either list is constant.
double squared_correlation(std::span<const double> truth, std::span<const double> predicted);

}  // namespace margent
