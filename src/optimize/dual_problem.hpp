// The one problem behind every kind of SVM:
//
//     minimise    ½ βᵀKβ - Σ linear[v] values[v]
//     subject to  lower[v] ≤ values[v] ≤ upper[v],  and Σ values[v] = a given total.
//
// Each sample has one variable, or two (its sides), and its β is their sum. With `separate_sums`
// each side keeps a sum of its own. The variables that share a sum form a group.
//
// A variable's score is linear[v] - (Kβ)[sample]: the fall in the objective per unit that it rises.
// At the optimum no variable that can rise scores more than one of its group that can fall. The
// largest such excess is the gap.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <vector>

#include "base/index.hpp"

namespace margent {

/// 0 or infinity. Whether a variable is at a bound is as good as random, so a table beats a branch.
inline double barrier_unless(bool open) {
  static constexpr std::array barriers{HUGE_VAL, 0.0};
  return barriers[open ? 1 : 0];
}

/// The scores that decide one group's gap.
struct Extremes {
  double highest = -HUGE_VAL;  ///< Among the variables that can rise.
  double lowest = HUGE_VAL;    ///< Among the variables that can fall.

  [[nodiscard]] double gap() const { return std::max(0.0, highest - lowest); }

  /// The best guess at the score that the free variables will share.
  [[nodiscard]] double middle() const {
    if (std::isinf(highest)) return std::isinf(lowest) ? 0 : lowest;
    return std::isinf(lowest) ? highest : (highest + lowest) / 2;
  }

  void include(double score, bool can_rise, bool can_fall) {
    highest = std::max(highest, score - barrier_unless(can_rise));
    lowest = std::min(lowest, score + barrier_unless(can_fall));
  }
};

using GroupExtremes = std::array<Extremes, 2>;

inline double gap_of(const GroupExtremes& extremes) {
  return std::max(extremes[0].gap(), extremes[1].gap());
}

struct DualProblem {
  std::vector<Index> samples;  ///< Training rows.
  std::size_t sides = 1;
  bool separate_sums = false;

  /// One element per variable: all of side 0, and then all of side 1.
  std::vector<double> linear;
  std::vector<double> lower;
  std::vector<double> upper;
  std::vector<double> values;  ///< A feasible start, and afterwards the solution.

  /// Empty, or Kβ at the start, as exact as float would make it.
  std::vector<double> start_sums = {};

  std::array<double, 2> totals{};  ///< What each group's values add up to.

  /// The solver aims for a gap of `tol` times this, for a problem whose scores are naturally small.
  double unit = 1;
  /// The unit is at most the range of the scores at the start.
  bool unit_is_spread = false;
  /// The unit is instead the margin, half the distance between the groups' scores, if that is
  /// below 1.
  bool unit_is_margin = false;
  /// Some bounds are infinite, so there may be no solution at all.
  bool may_be_unbounded = false;

  [[nodiscard]] std::size_t size() const { return samples.size(); }
  [[nodiscard]] std::size_t groups() const { return separate_sums ? 2 : 1; }
  [[nodiscard]] std::size_t group_of_side(std::size_t side) const {
    return separate_sums ? side : 0;
  }
  [[nodiscard]] bool can_rise(std::size_t variable) const {
    return values[variable] < upper[variable];
  }
  [[nodiscard]] bool can_fall(std::size_t variable) const {
    return values[variable] > lower[variable];
  }
  [[nodiscard]] bool is_free(std::size_t variable) const {
    return can_rise(variable) && can_fall(variable);
  }
  [[nodiscard]] double beta(std::size_t i) const {
    return sides == 1 ? values[i] : values[i] + values[size() + i];
  }

  /// The unit of the gap, given the score that each group's free variables share.
  [[nodiscard]] double unit_at(double level0, double level1) const {
    return unit_is_margin ? std::clamp((level1 - level0) / 2, 0.0, 1.0) : unit;
  }

  /// Calls `visit(variable, the sample's position, group)`.
  template <class Visit>
  void for_each_variable(Visit visit) const {
    for (std::size_t side = 0; side < sides; ++side) {
      for (std::size_t i = 0; i < size(); ++i) visit(side * size() + i, i, group_of_side(side));
    }
  }
};

/// Moves the values into their bounds, and then as few as it can to reach the totals. The bounds
/// must allow that. Returns whether a total was off.
bool make_feasible(DualProblem& problem);

}  // namespace margent
