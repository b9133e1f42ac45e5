// Draws distinct rows as first centres: by weight alone, or as k-means++ does, by weight times the
// squared distance from the nearest that has been drawn (Arthur and Vassilvitskii, 2007).
//
// Distances are brought up to date only after a whole batch. Within one, a draw is kept with the
// share of its chance that it still has, which gives the same distribution.
#pragma once

#include "base/random.hpp"
#include "cluster/samples.hpp"
#include "margent/kmeans.hpp"

namespace margent {

class Seeder {
 public:
  /// The samples must outlive this.
  Seeder(const ClusterSamples& samples, Seeding seeding, std::uint64_t seed);

  /// Roughly how many different rows have weight.
  [[nodiscard]] std::size_t distinct_rows() const { return distinct_rows_; }

  /// Dense rows. They are fewer than `count` only if there are no more distinct ones with weight.
  Vector draw(std::size_t count);

 private:
  [[nodiscard]] double chance(double square) const;
  Vector draw_batch(std::size_t count);
  void measure_from(const Vector& batch);

  const ClusterSamples& samples_;
  Seeding seeding_;
  QuickRandom random_;
  /// An order that depends on the rows' values alone. So a draw does not depend on where a row
  /// stands, nor on whether its weight is split among copies.
  std::vector<Index> order_;
  std::size_t distinct_rows_ = 0;
  Vector squares_;
  Vector running_chances_;
};

}  // namespace margent
