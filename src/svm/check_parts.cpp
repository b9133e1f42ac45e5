#include "svm/check_parts.hpp"

#include <cmath>

#include "data/model_checks.hpp"
#include "svm/pairs.hpp"

namespace margent {
namespace {

void check_classes(const SvmParts& parts) {
  const std::size_t count = parts.classes.size();
  require_of_model(
      count >= 2 && count <= max_classes && all_finite(parts.classes) && rises(parts.classes),
      "a classifier needs two or more rising labels");
  require_of_model(parts.class_factors.size() == count && parts.class_totals.size() == count &&
                       parts.support_per_class.size() == count,
                   "each class needs a factor, a total and a count");
  require_of_model(std::accumulate(parts.support_per_class.begin(), parts.support_per_class.end(),
                                   std::size_t{0}) == parts.support_rows.size(),
                   "the classes must share out the support vectors");
  require_of_model(parts.machines.size() == pair_count(count),
                   "each pair of classes needs a machine");
  require_of_model(
      std::ranges::count_if(parts.class_totals, [](double total) { return total > 0; }) >= 2,
      "two classes must have weight");
  for_each_pair(count, [&](std::size_t machine, std::size_t first, std::size_t second) {
    const bool calibrated = parts.options.probability && parts.class_totals[first] > 0 &&
                            parts.class_totals[second] > 0;
    require_of_model(parts.machines[machine].calibration.has_value() == calibrated,
                     "calibrations must match the probability option");
  });
}

void check_machine(const Machine& machine, std::size_t vectors) {
  require_of_model(machine.vectors.size() == machine.coefficients.size() &&
                       rises(machine.vectors) &&
                       (machine.vectors.empty() || machine.vectors.back() < vectors),
                   "each coefficient must belong to one support vector");
  const Calibration curve = machine.calibration.value_or(Calibration{});
  require_of_model(
      all_finite(machine.coefficients) && std::isfinite(machine.bias + curve.slope + curve.offset),
      "its coefficients overflow; scale the features and targets, or lower C");
}

}  // namespace

void check_parts(const SvmParts& parts) {
  parts.options.validate();
  const Kernel& kernel = parts.options.kernel;
  const std::size_t vectors = parts.support_rows.size();
  require_of_model(kernel.gamma.has_value(), "gamma must be set");
  require_of_model(parts.features <= max_columns && parts.training_rows <= max_rows,
                   "its size is past the limits");
  require_of_model(std::ranges::all_of(parts.support_rows,
                                       [&](std::size_t row) { return row < parts.training_rows; }),
                   "each support vector must be a training row");
  if (kernel.type == KernelType::precomputed) {
    require_of_model(parts.features == parts.training_rows,
                     "a precomputed kernel needs a feature per training row");
  } else {
    require_of_model(parts.support_vectors.rows() == vectors &&
                         parts.support_vectors.columns() == parts.features,
                     "the support vectors have the wrong shape");
  }
  if (is_classifier(parts.options.type)) {
    check_classes(parts);
  } else {
    require_of_model(parts.machines.size() == 1 && parts.classes.empty(),
                     "it needs one machine and no classes");
  }
  check_class_ranks(parts.class_ranks, parts.classes.size());
  for (const Machine& machine : parts.machines) check_machine(machine, vectors);
}

}  // namespace margent
