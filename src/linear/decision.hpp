// The class that a linear model's values stand for.
#pragma once

#include "data/ties.hpp"

namespace margent {

/// One output is positive for the second class. Of several, the largest wins.
inline std::size_t winner(const double* values, std::size_t outputs, Ties ties = {}) {
  if (outputs == 1) return ties.second_wins(values[0], 0, 1, 2) ? 1 : 0;
  if (!ties.ranks.empty()) return ties.best(values, outputs);
  double top = values[0];
  for (std::size_t k = 1; k < outputs; ++k) top = values[k] > top ? values[k] : top;
  std::size_t best = 0;
  for (std::size_t k = outputs; k-- > 0;) best = values[k] == top ? k : best;
  return best;
}

}  // namespace margent
