#include "base/index.hpp"
#include "base/message.hpp"
#include "base/random.hpp"
#include "data/validation.hpp"
#include "margent/tuning.hpp"

namespace margent {

std::vector<Fold> make_folds(std::span<const double> y, std::size_t count, std::uint64_t seed) {
  require(count >= 2 && count <= max_folds, "the number of folds", message("from 2 to ", max_folds),
          static_cast<double>(count));
  check_column(y, y.size(), "target");
  if (y.size() < 2) {
    throw DataError(message("cross-validation needs at least 2 rows, got n_samples=", y.size()));
  }
  count = std::min(count, y.size());
  std::vector<Index> order = first_indices(y.size());
  shuffle(std::span(order), seed);
  std::ranges::stable_sort(order, {}, [&](Index row) { return y[row]; });

  // A round of dealing that starts with a new value goes in a new order. Otherwise the seed would
  // not matter to quantities, and the last fold would always get the highest.
  std::vector<Index> fold_of(y.size());
  std::vector<Index> turns = first_indices(count);
  for (std::size_t round = 0; round * count < order.size(); ++round) {
    const Indices rows = piece_of(Indices(order), round, count);
    if (round > 0 && y[rows[0]] != y[order[round * count - 1]]) {
      shuffle_quickly(std::span(turns), seed + round);
    }
    for (std::size_t i = 0; i < rows.size(); ++i) fold_of[rows[i]] = turns[i];
  }

  std::vector<Fold> folds(count);
  for (Index fold = 0; fold < count; ++fold) {
    for (Index row = 0; row < y.size(); ++row) {
      (fold_of[row] == fold ? folds[fold].test : folds[fold].train).push_back(row);
    }
  }
  return folds;
}

}  // namespace margent
