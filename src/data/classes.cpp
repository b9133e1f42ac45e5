#include "data/classes.hpp"

#include <cmath>

#include "base/message.hpp"
#include "margent/training_data.hpp"

namespace margent {
namespace {

/// As `std::lower_bound`. Counting a few labels takes no branch that could be mispredicted.
std::size_t place_among(const std::vector<double>& labels, double label) {
  if (labels.size() > 32) {
    return std::ranges::lower_bound(labels, label) - labels.begin();
  }
  std::size_t place = 0;
  for (const double other : labels) place += static_cast<std::size_t>(other < label);
  return place;
}

std::size_t count_positive(const std::vector<double>& totals) {
  return std::ranges::count_if(totals, [](double total) { return total > 0; });
}

}  // namespace

std::vector<double> distinct_labels(std::span<const double> y, ClassLimit limit) {
  std::vector<double> labels;
  std::vector<double> further;  // Inserting each of these in its place would take too long.
  for (std::size_t row = 0; row < y.size(); ++row) {
    const auto place = labels.begin() + static_cast<std::ptrdiff_t>(place_among(labels, y[row]));
    if (place != labels.end() && *place == y[row]) continue;
    if (y[row] != std::trunc(y[row])) {
      throw DataError(row, message("a classifier needs whole-number labels, got ", y[row],
                                   "; to predict a quantity, use svr or another regression"));
    }
    if (std::abs(y[row]) >= 0x1p53) {
      throw DataError(
          row, message("the label ", y[row], " is too large to be told from its neighbours"));
    }
    const double label = y[row] + 0.0;  // Adding 0 turns -0 into 0.
    if (labels.size() < max_classes) {
      labels.insert(place, label);
    } else if (limit == ClassLimit::none) {
      further.push_back(label);
    } else {
      throw DataError(row, message("there are more classes than the limit of ", max_classes,
                                   "; to predict a quantity, use svr or another regression"));
    }
  }
  if (further.empty()) return labels;
  labels.append_range(further);
  std::ranges::sort(labels);
  labels.erase(std::ranges::unique(labels).begin(), labels.end());
  return labels;
}

void check_weighted_classes(const std::map<double, double>& class_weights,
                            std::span<const double> labels) {
  for (const auto& [label, weight] : class_weights) {
    if (!std::ranges::binary_search(labels, label)) {
      throw DataError(
          message("a class weight is given for ", label, ", which is not among the labels"));
    }
  }
}

void check_class_weights(const std::map<double, double>& class_weights) {
  for (const auto& [label, weight] : class_weights) {
    require_not_negative(message("the weight of class ", label), weight);
  }
}

Classes find_classes(std::span<const double> y, std::span<double> weights,
                     const std::map<double, double>& class_weights, bool balance,
                     std::span<const double> known) {
  const std::vector<double> labels = distinct_labels(known.empty() ? y : known);
  for (std::size_t row = 0; !known.empty() && row < y.size(); ++row) {
    if (!std::ranges::binary_search(labels, y[row])) {
      throw DataError(row, message("the label ", y[row], " is not among the classes"));
    }
  }
  const std::size_t count = labels.size();
  if (count < 2) {
    throw DataError("a classifier needs at least two classes, but the labels have only one class");
  }
  const auto class_of = [&](double label) -> std::size_t { return place_among(labels, label); };

  Classes classes{labels, std::vector<std::vector<Index>>(count), std::vector<double>(count, 1),
                  std::vector<double>(count)};
  for (Index row = 0; row < y.size(); ++row) {
    if (weights[row] == 0) continue;
    const std::size_t c = class_of(y[row]);
    classes.rows[c].push_back(row);
    classes.totals[c] += weights[row];
  }

  const double fair_share = std::accumulate(classes.totals.begin(), classes.totals.end(), 0.0) /
                            static_cast<double>(count_positive(classes.totals));
  for (std::size_t c = 0; balance && c < count; ++c) {
    if (classes.totals[c] > 0) classes.factors[c] = fair_share / classes.totals[c];
  }
  check_weighted_classes(class_weights, labels);
  for (const auto& [label, weight] : class_weights) classes.factors[class_of(label)] *= weight;
  for (std::size_t c = 0; c < count; ++c) {
    for (const Index row : classes.rows[c]) weights[row] *= classes.factors[c];
    classes.totals[c] *= classes.factors[c];
    if (classes.totals[c] == 0) classes.rows[c].clear();
  }
  if (known.empty() && count_positive(classes.totals) < 2) {
    throw DataError(
        "a classifier needs at least two classes, but at most one class has a positive weight");
  }
  return classes;
}

}  // namespace margent
