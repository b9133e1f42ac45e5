// Scales a row to length 1. Half the squared distance between two such is their cosine distance.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>

namespace margent {

class Direction {
 public:
  /// Measures in a power of two near the largest value, so that the squares cannot vanish.
  explicit Direction(std::span<const double> values) {
    double largest = 0;
    for (const double value : values) largest = std::max(largest, std::abs(value));
    if (largest == 0) return;
    unit_ = std::ldexp(1.0, -std::max(std::ilogb(largest), -1000));
    double square = 0;
    for (const double value : values) square += (value * unit_) * (value * unit_);
    length_ = std::sqrt(square);
  }

  /// A row of zeros has none, and stays as it is.
  [[nodiscard]] bool exists() const { return unit_ != 0; }
  [[nodiscard]] double of(double value) const { return value * unit_ / length_; }

 private:
  double unit_ = 0;
  double length_ = 1;
};

}  // namespace margent
