// The middle of some numbers.
#pragma once

#include <algorithm>
#include <span>

namespace margent {

/// Of an even count, the upper of the middle two. It moves the smaller values before that one.
inline double upper_median(std::span<double> values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

}  // namespace margent
