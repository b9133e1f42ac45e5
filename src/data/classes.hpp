// Sorts a classifier's rows by class, and works out what each weighs.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "base/index.hpp"

namespace margent {

struct Classes {
  std::vector<double> labels;  ///< Rising.
  /// For each class: its rows of positive weight, the factor on their weights, and their sum.
  std::vector<std::vector<Index>> rows;
  std::vector<double> factors;
  std::vector<double> totals;
};

/// `weights` has each row's own weight, and is multiplied by its class's factor. Throws
/// `DataError` unless the labels are whole numbers, of at least two classes that have weight.
/// Given the `known` labels, the rows may have any of those, and no other.
Classes find_classes(std::span<const double> y, std::span<double> weights,
                     const std::map<double, double>& class_weights, bool balance,
                     std::span<const double> known = {});

enum class ClassLimit { usual, none };

/// The labels, rising. Throws `DataError` unless they are whole numbers, and not too many.
std::vector<double> distinct_labels(std::span<const double> y,
                                    ClassLimit limit = ClassLimit::usual);

/// Throws `DataError` unless each weight is for one of the rising `labels`.
void check_weighted_classes(const std::map<double, double>& class_weights,
                            std::span<const double> labels);

/// Throws `OptionError` unless each is finite and not negative.
void check_class_weights(const std::map<double, double>& class_weights);

}  // namespace margent
