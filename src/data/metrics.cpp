#include "margent/metrics.hpp"

#include <array>
#include <cmath>
#include <functional>
#include <map>

#include "base/message.hpp"
#include "data/classes.hpp"
#include "data/spread.hpp"

namespace margent {
namespace {

using Outcomes = std::span<const double>;

/// Calls `visit(true value, prediction, weight)` for each row.
template <class Visit>
void for_each_outcome(Outcomes truth, Outcomes predicted, Outcomes weights, Visit visit) {
  if (truth.empty() || truth.size() != predicted.size()) {
    throw DataError(message("a score needs as many predictions as true values, got ",
                            predicted.size(), " and ", truth.size()));
  }
  if (!weights.empty() && weights.size() != truth.size()) {
    throw DataError(
        message("each of the ", truth.size(), " rows needs a weight, got ", weights.size()));
  }
  for (std::size_t i = 0; i < truth.size(); ++i) {
    visit(truth[i], predicted[i], weights.empty() ? 1 : weights[i]);
  }
}

template <class Loss>
double mean_over(Outcomes truth, Outcomes predicted, Outcomes weights, Loss loss) {
  double sum = 0;
  double total = 0;
  for_each_outcome(truth, predicted, weights, [&](double a, double b, double weight) {
    sum += weight * loss(a, b);
    total += weight;
  });
  return sum / total;
}

}  // namespace

double mean_of(Outcomes y, Outcomes weights) {
  // Measured from the first value, the mean of a constant list is exact.
  const double drift =
      mean_over(y, y, weights, [&](double value, double /*same*/) { return value - y[0]; });
  return y[0] + drift;
}

double commonest_label(Outcomes y, Outcomes weights) {
  std::map<double, double> totals;
  for_each_outcome(y, y, weights,
                   [&](double label, double /*same*/, double weight) { totals[label] += weight; });
  return std::ranges::max_element(totals, {}, [](const auto& entry) { return entry.second; })
      ->first;
}

double accuracy(Outcomes truth, Outcomes predicted, Outcomes weights) {
  return mean_over(truth, predicted, weights, std::equal_to());
}

double Confusion::support(std::size_t c) const {
  return std::ranges::fold_left(piece_of(std::span(counts), c, labels.size()), 0.0, std::plus());
}

double Confusion::recall(std::size_t c) const { return count(c, c) / support(c); }

double Confusion::precision(std::size_t c) const {
  double predictions = 0;
  for (std::size_t truth = 0; truth < labels.size(); ++truth) predictions += count(truth, c);
  return count(c, c) / predictions;
}

double Confusion::balanced_accuracy() const {
  std::vector<double> recalls;
  for (std::size_t c = 0; c < labels.size(); ++c) {
    if (support(c) > 0) recalls.push_back(recall(c));
  }
  return mean_of(recalls);
}

Confusion confusion(Outcomes truth, Outcomes predicted, Outcomes weights) {
  std::vector<double> labels = distinct_labels(truth);
  labels.append_range(distinct_labels(predicted));
  labels = distinct_labels(labels, ClassLimit::none);
  const auto place = [&](double label) {
    return std::ranges::lower_bound(labels, label) - labels.begin();
  };
  std::vector<double> counts(labels.size() * labels.size());
  for_each_outcome(truth, predicted, weights, [&](double actual, double guess, double weight) {
    counts[place(actual) * labels.size() + place(guess)] += weight;
  });
  return {std::move(labels), std::move(counts)};
}

double roc_area(Outcomes truth, Outcomes scores, double positive, Outcomes weights) {
  struct Ranked {
    double score;
    std::array<double, 2> weights;  // As a negative row, and as a positive one.
  };
  std::vector<Ranked> rows;
  for_each_outcome(truth, scores, weights, [&](double label, double score, double weight) {
    if (std::isnan(score)) throw DataError(rows.size(), "a score must be a number, got nan");
    rows.push_back({score, {label == positive ? 0 : weight, label == positive ? weight : 0}});
  });
  std::ranges::sort(rows, {}, &Ranked::score);
  std::array<double, 2> below{};
  std::array<double, 2> tied{};
  double area = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    tied = {tied[0] + rows[i].weights[0], tied[1] + rows[i].weights[1]};
    if (i + 1 < rows.size() && rows[i + 1].score == rows[i].score) continue;
    area += tied[1] * (below[0] + tied[0] / 2);
    below = {below[0] + tied[0], below[1] + tied[1]};
    tied = {};
  }
  return area / (below[0] * below[1]);
}

double mean_absolute_error(Outcomes truth, Outcomes predicted, Outcomes weights) {
  return mean_over(truth, predicted, weights, [](double a, double b) { return std::abs(a - b); });
}

double mean_squared_error(Outcomes truth, Outcomes predicted, Outcomes weights) {
  return mean_over(truth, predicted, weights, [](double a, double b) { return (a - b) * (a - b); });
}

double root_mean_squared_error(Outcomes truth, Outcomes predicted, Outcomes weights) {
  return std::sqrt(mean_squared_error(truth, predicted, weights));
}

double squared_correlation(Outcomes truth, Outcomes predicted) {
  const std::array means{mean_of(truth), mean_of(predicted)};
  const double covariance = mean_over(
      truth, predicted, {}, [&](double a, double b) { return (a - means[0]) * (b - means[1]); });
  return std::pow(covariance / standard_deviation(truth) / standard_deviation(predicted), 2);
}

double r_squared(Outcomes truth, Outcomes predicted, Outcomes weights) {
  const double error = root_mean_squared_error(truth, predicted, weights);
  const double spread = standard_deviation(truth, weights);
  if (spread == 0) return error == 0 ? 1 : 0;
  return 1 - (error / spread) * (error / spread);
}

}  // namespace margent
