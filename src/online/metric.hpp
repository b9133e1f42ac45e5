// How an online learner compares samples: a scaling of the features, and a kernel over them.
#pragma once

#include <vector>

#include "compute/ops.hpp"
#include "margent/kernel.hpp"
#include "online/points.hpp"

namespace margent {

/// What an epoch fixes. A dense feature becomes (x - shift) × factor. Those of the tail are taken
/// to share a unit, as word counts do, and have one factor and no shift.
struct Scales {
  std::vector<double> shifts;
  std::vector<double> factors;
  double tail_factor = 1;
  double gamma = 1;

  /// For every feature, as (x - shift) / divisor.
  void describe(std::span<double> all_shifts, std::span<double> divisors) const;
};

/// What never changes.
struct Likeness {
  Kernel kernel;  ///< Its gamma is not used.
  /// With the RBF kernel: sum the dense features' absolute differences, and not their squares.
  bool absolute = false;
  /// With the RBF kernel: it halves for each this many places between two samples in the stream.
  std::optional<double> recency = {};
};

class Metric {
 public:
  Metric(const Likeness& likeness, std::size_t width, double factor, const PortableOps& ops);

  Scales scales;

  [[nodiscard]] const PortableOps& ops() const { return *ops_; }

  /// New dense features get this factor.
  void widen(std::size_t width, double factor);

  /// out[slot] = k(x, the point in that slot), for the slots below `count`, which is padded.
  void kernel_row(const Point& x, const Points& points, std::size_t count, double* out) const;
  /// The same for the squared distance.
  void distance_row(const Point& x, const Points& points, std::size_t count, double* out) const;
  /// k(x, x), with the bits that a row would have.
  [[nodiscard]] double self_value(const Point& x) const;
  [[nodiscard]] bool overflows(const Point& x) const {
    return std::abs(self_value(x)) >= PointFormula::largest_value;
  }

  /// What a row costs.
  [[nodiscard]] static std::uint64_t row_cost(const Points& points, std::size_t count);

  void transfer(Archive& archive);

 private:
  [[nodiscard]] PointFormula formula_for(const Point& x) const;
  void compare(PointFormula formula, const Point& x, const Points& points, std::size_t count,
               double* out) const;
  void compare_tails(const Point& x, const Points& points, std::size_t count, double* out) const;

  Likeness likeness_;
  const PortableOps* ops_;
};

}  // namespace margent
