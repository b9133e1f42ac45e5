// Where each training sample stands to an SVM's margin, and how near the optimum that leaves it.
#pragma once

#include <cmath>

#include "margent/model.hpp"

namespace margent {

enum class Role {
  outside_margin,  ///< α is 0, so the model would be the same without it.
  on_margin,       ///< α is between its bounds. These samples fix the bias.
  inside_margin,   ///< On the right side, but too near.
  misclassified,
  // For a regression, in place of the first three.
  inside_tube,
  on_tube,
  outside_tube,
  outlier  ///< For one-class, in place of the third and fourth.
};

/// The enumerator's own name.
std::string_view name_of(Role role);

/// With over two classes, a sample is described in the machine that leaves it the least margin.
struct SampleRole {
  Role role = Role::outside_margin;
  double alpha = 0;
  /// y f(x), which should be at least 1. For a regression it is ε - |y - f(x)|, and for one-class
  /// f(x), which should both be at least 0.
  double margin = 0;
  double slack = 0;  ///< By how much it is not.
  /// The label on the other side. NaN for a quantity.
  double rival = NAN;
};

struct Roles {
  std::vector<SampleRole> samples;
  /// The rows whose labels or targets the other rows contradict, the most firmly first.
  std::vector<std::uint32_t> suspects;
  /// The optimum lies between these two, which are summed over the machines. `dual` is maximised,
  /// so it is minus a kernel machine's `FitSummary::objective`. ν-SVC has those of the C-SVC with
  /// the same solution.
  double primal = 0;
  double dual = 0;

  [[nodiscard]] double gap() const { return primal - dual; }
};

/// Throws `OptionError` for a model that has no margin on data with so many targets. `roles_of`
/// starts with this, and a caller may ask before it reads any data.
void check_margin(const Model& model, std::size_t targets = 1);

/// For a kernel or linear SVM, or a logistic regression. `data` is what it was fitted to, with its
/// weights, before the model's steps. Throws `DataError` if it is not, and `OptionError` for any
/// other model.
Roles roles_of(const Model& model, const TrainingData& data, const Execution& = {});

}  // namespace margent
