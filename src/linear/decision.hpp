// The class that a linear model's values stand for.
#pragma once

#include <cstddef>

namespace margent {

/// One output is positive for the second class. Of several, the first of the largest wins.
inline std::size_t winner(const double* values, std::size_t outputs) {
  if (outputs == 1) return values[0] > 0 ? 1 : 0;
  double top = values[0];
  for (std::size_t k = 1; k < outputs; ++k) top = values[k] > top ? values[k] : top;
  std::size_t best = 0;
  for (std::size_t k = outputs; k-- > 0;) best = values[k] == top ? k : best;
  return best;
}

}  // namespace margent
