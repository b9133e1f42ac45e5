// What one query's neighbours vote for. Nothing here allocates.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>

#include "margent/neighbors.hpp"

namespace margent {

/// 1 / distance as a share of the nearest one's, which cannot overflow.
inline double vote_by_distance(double distance, double nearest) {
  return distance == 0 ? 1 : nearest / distance;
}

/// The neighbours, nearest first, and the weight of each one's vote.
struct Poll {
  const NeighborsParts& parts;
  std::span<const std::int64_t> rows;
  std::span<const double> votes;
  double total;  ///< Of the votes.

  [[nodiscard]] std::size_t class_of(std::int64_t row) const {
    return std::ranges::lower_bound(parts.classes, parts.y[row]) - parts.classes.begin();
  }

  /// Adds the votes to `tally`, which has a zero for each class, and returns the class with most.
  /// A tie goes to the one that has the nearer neighbour.
  std::size_t count(std::span<double> tally) const {
    for (std::size_t k = 0; k < rows.size(); ++k) tally[class_of(rows[k])] += votes[k];
    std::size_t leader = class_of(rows[0]);
    for (const std::int64_t row : rows.subspan(1)) {
      if (parts.y[row] == parts.classes[leader]) continue;
      if (const std::size_t rival = class_of(row); tally[rival] > tally[leader]) leader = rival;
    }
    return leader;
  }

  /// The same, but it leaves each class's share of the votes.
  std::size_t share(std::span<double> tally) const {
    const std::size_t leader = count(tally);
    for (double& votes_for_class : tally) votes_for_class /= total;
    // An earlier class that loses a tie drops by one bit, so that an argmax finds the winner.
    for (double& other : tally.first(leader)) {
      if (other == tally[leader]) other = std::nextafter(other, 0.0);
    }
    return leader;
  }

  [[nodiscard]] double mean(std::size_t target) const {
    const double* y = &parts.y[target * parts.training_rows];
    double sum = 0;
    for (std::size_t k = 0; k < rows.size(); ++k) sum += votes[k] * y[rows[k]];
    return sum / total;
  }
};

}  // namespace margent
