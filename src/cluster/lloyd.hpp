// Lloyd's iteration: centres move to their clusters' means, and rows to their nearest centres.
//
// As in Hamerly's "Making k-means even faster" (2010), a row is not looked at again until the
// centres have moved far enough to use up its lead.
#pragma once

#include "cluster/centres.hpp"
#include "cluster/cluster_sums.hpp"
#include "margent/summary.hpp"

namespace margent {

class Lloyd {
 public:
  /// Gives each row to the nearest of these dense centres. The samples must outlive this.
  Lloyd(const ClusterSamples& samples, Vector centres);

  /// Each row is with its nearest centre afterwards. The objective is not filled in.
  FitSummary run(std::uint64_t max_iterations, double tol);

  /// Only the first half of an iteration. Returns the sum of the moves' squares.
  double move_centres();

  [[nodiscard]] const Vector& centres() const { return centres_; }
  [[nodiscard]] const std::vector<Index>& labels() const { return labels_; }
  [[nodiscard]] Vector sizes() const;
  [[nodiscard]] double inertia() const;

 private:
  std::size_t assign();
  [[nodiscard]] Vector squares_to_centres() const;
  [[nodiscard]] std::vector<Transfer> refills() const;

  const ClusterSamples& samples_;
  Vector centres_;
  ClusterSums sums_;
  std::vector<Index> labels_;
  /// For each cluster, the most that its rows' leads can have shrunk since the start.
  Vector drift_;
  /// For each row, the drift up to which its label is sure.
  Vector sure_until_;
  std::vector<std::vector<Transfer>> transfers_of_runs_;
  std::vector<Transfer> transfers_;
  double share_screened_ = 1;
};

}  // namespace margent
