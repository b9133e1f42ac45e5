#include "margent/metrics.hpp"

#include <array>
#include <cmath>
#include <functional>
#include <numeric>
#include <vector>

#include "base/message.hpp"

namespace margent {
namespace {

template <class Loss>
double mean_over(std::span<const double> truth, std::span<const double> predicted, Loss loss) {
  if (truth.empty() || truth.size() != predicted.size()) {
    throw DataError(message("a score needs as many predictions as true values, got ",
                            predicted.size(), " and ", truth.size()));
  }
  return std::inner_product(truth.begin(), truth.end(), predicted.begin(), 0.0, std::plus(), loss) /
         static_cast<double>(truth.size());
}

double mean_of(std::span<const double> values) {
  // Measured from the first value, the mean of a constant list is exact.
  const double drift =
      mean_over(values, values, [&](double value, double /*same*/) { return value - values[0]; });
  return values[0] + drift;
}

double standard_deviation(std::span<const double> values) {
  return root_mean_squared_error(values, std::vector(values.size(), mean_of(values)));
}

}  // namespace

double accuracy(std::span<const double> truth, std::span<const double> predicted) {
  return mean_over(truth, predicted, std::equal_to());
}

double mean_squared_error(std::span<const double> truth, std::span<const double> predicted) {
  return mean_over(truth, predicted, [](double a, double b) { return (a - b) * (a - b); });
}

double root_mean_squared_error(std::span<const double> truth, std::span<const double> predicted) {
  return std::sqrt(mean_squared_error(truth, predicted));
}

double squared_correlation(std::span<const double> truth, std::span<const double> predicted) {
  const std::array means{mean_of(truth), mean_of(predicted)};
  const double covariance = mean_over(
      truth, predicted, [&](double a, double b) { return (a - means[0]) * (b - means[1]); });
  return std::pow(covariance / standard_deviation(truth) / standard_deviation(predicted), 2);
}

double r_squared(std::span<const double> truth, std::span<const double> predicted) {
  const double error = root_mean_squared_error(truth, predicted);
  const double spread = standard_deviation(truth);
  if (spread == 0) return error == 0 ? 1 : 0;
  return 1 - (error / spread) * (error / spread);
}

}  // namespace margent
