// A linear classifier that takes the least step to give each sample a margin of 1: the
// passive-aggressive rule of Crammer, Dekel, Keshet, Shalev-Shwartz and Singer (JMLR 7, 2006). With
// thousands of features, a window holds too few samples, and this has the benefit of all of them.
#pragma once

#include <vector>

#include "online/memory.hpp"
#include "online/metric.hpp"

namespace margent {

class LinearVoter {
 public:
  /// One step moves the sample's margin by at most `boldness`. A small one averages out noise.
  explicit LinearVoter(double boldness) : boldness_(boldness) {}

  void reshape(const Shape& shape);

  /// For each of `groups`, of which there are at least two: its lead over the best other class.
  void margins(const Point& x, const Scales& scales, Indices groups, std::span<double> out);
  /// `truth` need not be among `groups`.
  void learn(const Point& x, const Scales& scales, Indices groups, Index truth);

  void transfer(Archive& archive) { archive.array(weights_); }

 private:
  /// Calls `visit(the feature's weights, its scaled value)`, and last for the intercept.
  template <class Visit>
  void for_each_feature(const Point& x, const Scales& scales, Visit visit);
  /// Fills `scores_`, and returns the sample's squared length.
  double score(const Point& x, const Scales& scales);
  [[nodiscard]] Index best_but(Index excluded, Indices groups) const;

  double boldness_;
  std::vector<double> weights_;  ///< For the intercept and then each feature, one for each class.
  std::vector<double> scores_;
  std::size_t rows_ = 0;
};

}  // namespace margent
