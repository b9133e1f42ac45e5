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

/// The same for each column of a few rows, which lie one after another and get mixed up. Passes of
/// a bubble sort have no branch, and serve many columns with each instruction.
inline void upper_medians(std::span<double> rows, std::span<double> medians) {
  constexpr std::size_t band = 64;
  const std::size_t width = medians.size();
  for (std::size_t first = 0; first < width; first += band) {
    const std::size_t count = rows.size() / width;
    const std::size_t length = std::min(band, width - first);
    for (std::size_t unsorted = count; unsorted > count / 2; --unsorted) {
      for (std::size_t i = 1; i < unsorted; ++i) {
        double* __restrict lower = &rows[(i - 1) * width + first];
        double* __restrict upper = &rows[i * width + first];
        for (std::size_t j = 0; j < length; ++j) {
          const double a = lower[j];
          const double b = upper[j];
          lower[j] = a < b ? a : b;
          upper[j] = a > b ? a : b;
        }
      }
    }
    std::copy_n(&rows[count / 2 * width + first], length, &medians[first]);
  }
}

}  // namespace margent
