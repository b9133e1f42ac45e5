// Follows the spread of each feature, and says when the scaling in force has drifted from it.
#pragma once

#include <array>
#include <vector>

#include "online/metric.hpp"
#include "online/work.hpp"

namespace margent {

struct ScalerOptions {
  bool standardise = true;
  Likeness likeness;
  /// An unset gamma is this much over the scaled features' total variance.
  double sharpness = 1;
  /// The statistics cover between this many of the latest samples and twice as many.
  std::size_t horizon = 1000;
  /// In the statistics a value counts as at most this many spreads from the mean. Up to 1 in fence²
  /// values can be wild. A closer fence follows a real change of unit more slowly.
  double fence = 8;
  /// The drift that starts an epoch. 0.02 is every spread changing by a third.
  double tolerance = 0.02;
};

class Scaler {
 public:
  Scaler(const ScalerOptions& options, std::size_t width);

  /// False if the options leave nothing to follow the data.
  [[nodiscard]] bool is_needed() const;
  /// The factor of a feature that has not yet varied.
  [[nodiscard]] double first_factor() const { return options_.standardise ? 0 : 1; }

  void widen(std::size_t width);
  void observe(const Point& x, Work& work);

  /// Now and then, fills `wanted` from the statistics, and returns whether it is far enough from
  /// `in_force` to be worth an epoch.
  bool proposes(const Scales& in_force, Scales& wanted, Work& work);

  void transfer(Archive& archive);

 private:
  /// Welford's running moments.
  struct Generation {
    double samples = 0;
    std::vector<double> means;
    std::vector<double> deviations;  ///< Summed squares.
    std::vector<double> non_zeros;
    double tail_squares = 0;
    double tail_entries = 0;

    void clear();
  };
  struct Spread {
    double mean;
    double variance;
  };

  [[nodiscard]] Spread spread_of(std::size_t feature) const;
  [[nodiscard]] double commonness_of(std::size_t feature) const;
  [[nodiscard]] double tamed(std::size_t feature, double value) const;
  [[nodiscard]] double factor_for(std::size_t feature, const Spread& spread) const;
  [[nodiscard]] double total(double Generation::* sum) const;
  void choose(Scales& wanted) const;
  [[nodiscard]] double drift(const Scales& in_force, const Scales& wanted) const;

  ScalerOptions options_;
  Generation older_;
  Generation newer_;
  double since_check_ = 0;
};

}  // namespace margent
