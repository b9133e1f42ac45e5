#include "data/validation.hpp"

#include <array>
#include <cmath>

#include "base/index.hpp"
#include "base/message.hpp"
#include "data/spread.hpp"

namespace margent {

std::string complaint_about(double value) {
  if (std::isnan(value)) return " is NaN; every value must be a finite number";
  if (std::isinf(value)) return " is infinity; every value must be a finite number";
  return message(" is ", value, ", too large: the limit is ±", max_magnitude);
}

namespace {

struct Moments {
  double count = 0;
  double sum = 0;
  double squares = 0;

  void add(const Moments& other, double weight) {
    count += weight * other.count;
    sum += weight * other.sum;
    squares += weight * other.squares;
  }
  [[nodiscard]] double mean() const { return sum / count; }
  [[nodiscard]] double variance() const { return squares / count - mean() * mean(); }
};

/// Column c goes to partial sum c mod 8. That vectorises, and skipping a zero changes no bit.
Moments row_moments(const Row& row, std::size_t columns, double shift) {
  constexpr std::size_t stripes = 8;
  std::array<double, stripes> sums{};
  std::array<double, stripes> squares{};
  const auto add = [&](std::size_t stripe, double value) {
    sums[stripe] += value - shift;
    squares[stripe] += (value - shift) * (value - shift);
  };
  std::size_t entry = 0;
  for (; row.dense && entry + stripes <= columns; entry += stripes) {
    for (std::size_t stripe = 0; stripe < stripes; ++stripe) {
      add(stripe, row.values[entry + stripe]);
    }
  }
  for (; entry < row.values.size(); ++entry) add(row.column(entry) % stripes, row.values[entry]);

  const auto zeros = static_cast<double>(columns - row.values.size());
  return {static_cast<double>(columns), std::accumulate(sums.begin(), sums.end(), -zeros * shift),
          std::accumulate(squares.begin(), squares.end(), zeros * shift * shift)};
}

Moments checked_moments(const MatrixView& x, std::span<const double> weights, double shift,
                        Executor& executor) {
  constexpr std::size_t rows_per_task = 512;
  std::vector<Moments> partial(divide_up(x.rows(), rows_per_task));
  const std::size_t threads = executor.threads_for(static_cast<double>(x.entries()));
  executor.for_each_with<RowBuffer>(
      partial.size(), threads, [&](RowBuffer& buffer, std::size_t task) {
        Moments sum;
        for (std::size_t i = task * rows_per_task;
             i < std::min(x.rows(), (task + 1) * rows_per_task); ++i) {
          const Row row = x.row(i, buffer);
          const Moments moments = row_moments(row, x.columns(), shift);
          const bool surely_usable = moments.squares < max_magnitude * max_magnitude;
          if (!surely_usable) check_row(row, i);
          sum.add(moments, weights.empty() ? 1 : weights[i]);
        }
        partial[task] = sum;
      });
  Moments total;
  for (const Moments& moments : partial) total.add(moments, 1);
  return total;
}

}  // namespace

void check_row(const Row& row, std::size_t index) {
  for (std::size_t entry = 0; entry < row.values.size(); ++entry) {
    if (!is_usable(row.values[entry])) {
      throw DataError(index,
                      message("column ", row.column(entry), complaint_about(row.values[entry])));
    }
  }
}

void check_rows(const MatrixView& x) {
  RowBuffer buffer;
  for (std::size_t i = 0; i < x.rows(); ++i) check_row(x.row(i, buffer), i);
}

void check_width(const MatrixView& x, std::size_t features) {
  if (!x.is_sparse() && x.columns() != features) {
    throw DataError(message("the model takes ", features, " features, got ", x.columns()));
  }
}

void check_column(std::span<const double> values, std::size_t rows, std::string_view what) {
  if (values.size() != rows) {
    throw DataError(message("each of the ", rows, " rows needs a ", what, ", got ", values.size()));
  }
  for (std::size_t i = 0; i < rows; ++i) {
    if (!is_usable(values[i])) {
      throw DataError(i, message("the ", what, complaint_about(values[i])));
    }
  }
}

void check_weights(std::span<const double> weights, std::size_t rows) {
  if (weights.empty()) return;
  check_column(weights, rows, "sample weight");
  for (std::size_t i = 0; i < rows; ++i) {
    if (weights[i] < 0) {
      throw DataError(i, message("a sample weight must not be negative, got ", weights[i]));
    }
  }
  if (*std::ranges::max_element(weights) == 0) {
    throw DataError("every sample weight is zero; at least one must be positive");
  }
}

void check_training_data(const TrainingData& data, std::string_view what, bool several_targets) {
  const std::size_t rows = data.x.rows();
  if (rows == 0) throw DataError("there are no samples to train on");
  if (data.x.columns() == 0) throw DataError("the samples have no features");
  if (data.targets != 1 &&
      (!several_targets || data.targets == 0 || data.y.size() / rows != data.targets)) {
    throw DataError(message(
        "only a linear regression takes several targets, each with a value for every row, got ",
        data.targets, " with ", data.y.size(), " values"));
  }
  for (std::size_t k = 0; !what.empty() && k < data.targets; ++k) {
    check_column(data.y.subspan(k * rows, k + 1 < data.targets ? rows : std::dynamic_extent), rows,
                 what);
  }
  check_weights(data.weights, rows);
}

Spread checked_spread(const MatrixView& x, std::span<const double> weights, Executor& executor) {
  const Moments about_zero = checked_moments(x, weights, 0, executor);
  if (about_zero.count == 0) return {};
  const double mean = about_zero.mean();
  if (about_zero.variance() >= 1e-2 * mean * mean) {
    return {about_zero.count, mean, about_zero.variance()};
  }
  // Far from zero the subtraction has cancelled the digits, so measure again around the mean.
  const Moments centred = checked_moments(x, weights, mean, executor);
  return {centred.count, mean + centred.mean(),
          centred.variance() > 1e-30 * mean * mean ? centred.variance() : 0};
}

double checked_variance(const MatrixView& x, std::span<const double> weights, Executor& executor) {
  return checked_spread(x, weights, executor).variance;
}

}  // namespace margent
