// The settings that a search may try: a lattice with an axis for each parameter.
#pragma once

#include <array>
#include <vector>

#include "tuning/exam.hpp"

namespace margent {

struct SearchAxis {
  std::vector<double> values;
  /// The places that are tried first. A given list has all of its own here.
  std::vector<int> starts;
  /// The likeliest place, before anything is known.
  int middle = 0;
};

/// A place on each axis: C, epsilon and gamma.
using GridPoint = std::array<int, 3>;

struct Space {
  std::array<SearchAxis, 3> axes;

  /// Every combination of the axes' starts, in rising order.
  [[nodiscard]] std::vector<GridPoint> starts() const;
  [[nodiscard]] GridPoint middle() const {
    return {axes[0].middle, axes[1].middle, axes[2].middle};
  }
  /// The points that are `stride` places from this one: along epsilon, or along C, gamma or both.
  [[nodiscard]] std::vector<GridPoint> around(const GridPoint& point, int stride) const;
};

Space svm_space(const Exam& exam, Executor& executor);
Space linear_space(const Exam& exam);

}  // namespace margent
