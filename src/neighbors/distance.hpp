// The distance between two samples, in double and from their differences, so that it cannot cancel.
//
// This one definition decides every nearest neighbour and nearest centre. The order of its sum is
// the same for dense and sparse rows, and in a tree.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "margent/matrix.hpp"

namespace margent {

// A norm joins a `term` for each difference into a total, whose `root` is the distance.

struct SummedNorm {
  static double join(double a, double b) { return a + b; }
};
struct EuclideanNorm : SummedNorm {
  static double term(double difference) { return difference * difference; }
  static double root(double total) { return std::sqrt(total); }
};
struct ManhattanNorm : SummedNorm {
  static double term(double difference) { return std::abs(difference); }
  static double root(double total) { return total; }
};
struct ChebyshevNorm : ManhattanNorm {
  static double join(double a, double b) { return std::max(a, b); }
};
struct PowerNorm : SummedNorm {
  double p;
  [[nodiscard]] double term(double difference) const { return std::pow(std::abs(difference), p); }
  [[nodiscard]] double root(double total) const { return std::pow(total, 1 / p); }
};

template <class Use>
void with_norm(double p, Use use) {
  if (p == 2) return use(EuclideanNorm());
  if (p == 1) return use(ManhattanNorm());
  if (std::isinf(p)) return use(ChebyshevNorm());
  use(PowerNorm{{}, p});
}

/// Up to this many features are joined one after another. More go to eight totals in turn.
inline constexpr std::size_t narrow_features = 32;

/// Calls `visit(column, difference)` for each column that either row has, in rising order.
template <class Visit>
void for_each_difference(const Row& a, const Row& b, Visit visit) {
  std::size_t i = 0;
  std::size_t j = 0;
  while (i < a.values.size() && j < b.values.size()) {
    const std::size_t column = std::min(a.column(i), b.column(j));
    const bool in_a = a.column(i) == column;
    const bool in_b = b.column(j) == column;
    visit(column, (in_a ? a.values[i] : 0) - (in_b ? b.values[j] : 0));
    i += in_a ? 1 : 0;
    j += in_b ? 1 : 0;
  }
  for (; i < a.values.size(); ++i) visit(a.column(i), a.values[i]);
  for (; j < b.values.size(); ++j) visit(b.column(j), b.values[j]);
}

/// `width` is the model's number of features. Dense rows have that many.
template <class Norm = EuclideanNorm>
double total_between(const Row& a, const Row& b, std::size_t width, Norm norm = {}) {
  constexpr std::size_t stripes = 8;
  std::array<double, stripes> totals{};
  const auto add = [&](std::size_t stripe, double difference) {
    totals[stripe] = norm.join(totals[stripe], norm.term(difference));
  };
  if (!a.dense || !b.dense) {
    const std::size_t mask = width > narrow_features ? stripes - 1 : 0;
    for_each_difference(a, b, [&](std::size_t j, double difference) { add(j & mask, difference); });
  } else if (width <= narrow_features) {
    double total = 0;
    for (std::size_t j = 0; j < width; ++j)
      total = norm.join(total, norm.term(a.values[j] - b.values[j]));
    return total;
  } else {
    std::array<double, stripes> held{};  // Only constants index it, so it stays in registers.
    std::size_t j = 0;
    for (; j + stripes <= width; j += stripes) {
      for (std::size_t s = 0; s < stripes; ++s) {
        held[s] = norm.join(held[s], norm.term(a.values[j + s] - b.values[j + s]));
      }
    }
    totals = held;
    for (; j < width; ++j) add(j % stripes, a.values[j] - b.values[j]);
  }
  for (std::size_t half = stripes / 2; half > 0; half /= 2) {
    for (std::size_t s = 0; s < half; ++s) totals[s] = norm.join(totals[s], totals[s + half]);
  }
  return totals[0];
}

}  // namespace margent
