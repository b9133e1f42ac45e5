// Least squares on the few features that serve best.
#pragma once

#include "linear/gram.hpp"
#include "linear/training.hpp"

namespace margent {

class BestSubset {
 public:
  BestSubset(const Training& training, const LinearTask& task);

  /// Minimises the loss plus `price` for each feature, with at most `limit` of them.
  [[nodiscard]] Fitted solve(double price, std::size_t limit) const;

 private:
  class Greedy;
  class Exhaustive;

  /// The products of one column with all, and last with the targets.
  [[nodiscard]] Vector products_of(Index column) const;
  /// The factor of these columns, and last the targets.
  [[nodiscard]] Square triangle_over(Indices order) const;
  [[nodiscard]] Fitted fit_on(std::vector<Index> columns) const;

  const Training& training_;
  const Design& design_;
  const LinearTask& task_;
  std::optional<Square> gram_;
  Vector diagonal_;
  Vector
      with_targets_;  ///< The products of the centred targets with all, and last with themselves.
};

}  // namespace margent
