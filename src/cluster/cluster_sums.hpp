// Each cluster's weighted sum of rows, kept up to date as rows come and go.
#pragma once

#include "cluster/samples.hpp"

namespace margent {

struct Transfer {
  static constexpr Index nowhere = UINT32_MAX;
  Index row;
  Index from;
  Index to;
};

/// Sums are taken from the frame's origin, and in the order of the transfers at any thread count.
class ClusterSums {
 public:
  /// The samples must outlive this.
  ClusterSums(const ClusterSamples& samples, std::size_t clusters);

  /// `labels` are as they stand after the transfers.
  void apply(std::span<const Transfer> transfers, Indices labels);

  /// It is exactly 0 for a cluster that has no row with weight.
  [[nodiscard]] double weight(Index cluster) const { return tallies_[cluster].weight; }

  /// Moves `centre` to the cluster's mean, and returns the square of the move.
  double move_to_mean(Index cluster, double* centre);

  /// The features' mean variance, to about four digits.
  [[nodiscard]] double mean_variance() const;

 private:
  struct alignas(64) Tally {
    double weight = 0;
    double bulk = 0;  ///< Like the weight, but with far rows counting for more.
    double peak_weight = 0;
    double peak_bulk = 0;
    bool changed = false;
  };

  void add(Index row, Index cluster, double sign, RowTable::Scratch& scratch);
  void add_all(std::span<const Transfer> transfers);

  const ClusterSamples& samples_;
  std::size_t stride_;
  Vector origin_;
  Buffer<double> sums_;
  std::vector<Tally> tallies_;
};

}  // namespace margent
