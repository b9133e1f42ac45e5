// Checks on the numbers that a fit or a prediction is given.
#pragma once

#include <cmath>
#include <span>
#include <string>
#include <string_view>

#include "base/executor.hpp"
#include "margent/training_data.hpp"

namespace margent {

inline bool is_usable(double value) { return std::abs(value) <= max_magnitude; }

/// What is wrong with a value that is not usable, to follow its name.
std::string complaint_about(double value);

/// Throws a `DataError` that names the first value of the row that is not finite or is too large.
void check_row(const Row& row, std::size_t index);

/// `check_row` for every row.
void check_rows(const MatrixView& x);

/// Throws `DataError` unless `x` is sparse or has a model's number of features.
void check_width(const MatrixView& x, std::size_t features);

/// As `check_rows`, for one value per row. `what` names such a value, as in "label".
void check_column(std::span<const double> values, std::size_t rows, std::string_view what);

/// Checks all but the values of x. `what` names a value of y, and is empty if none is needed.
void check_training_data(const TrainingData& data, std::string_view what, bool several_targets);

/// Checks every row, and returns the variance of all the matrix's values, with each row counted
/// as often as its weight says. Dense and sparse forms of a matrix give the same bits.
double checked_variance(const MatrixView& x, std::span<const double> weights, Executor& executor);

}  // namespace margent
