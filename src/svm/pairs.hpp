// The order of a classifier's machines, and how their votes add up.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>

namespace margent {

constexpr std::size_t pair_count(std::size_t classes) { return classes * (classes - 1) / 2; }

/// The machine of two different classes, in either order.
constexpr std::size_t pair_number(std::size_t classes, std::size_t a, std::size_t b) {
  return pair_count(classes) - pair_count(classes - std::min(a, b)) + (a < b ? b - a : a - b) - 1;
}

/// Calls `visit(machine, first class, second class)`.
template <class Visit>
void for_each_pair(std::size_t classes, Visit visit) {
  std::size_t machine = 0;
  for (std::size_t first = 0; first < classes; ++first) {
    for (std::size_t second = first + 1; second < classes; ++second) {
      visit(machine++, first, second);
    }
  }
}

/// Gives each class its votes, plus less than ±1/3 for their confidence. `value` takes what `visit`
/// does above, and is positive to vote for the second class. `confidence` is scratch space.
template <class Value>
void score_votes(std::span<double> scores, std::span<double> confidence, Value value) {
  std::ranges::fill(scores, 0);
  std::ranges::fill(confidence, 0);
  for_each_pair(scores.size(), [&](std::size_t machine, std::size_t first, std::size_t second) {
    const double decision = value(machine, first, second);
    ++scores[decision > 0 ? second : first];
    confidence[first] -= decision;
    confidence[second] += decision;
  });
  for (std::size_t k = 0; k < scores.size(); ++k) {
    scores[k] += confidence[k] / (3 * (std::abs(confidence[k]) + 1));
  }
}

}  // namespace margent
