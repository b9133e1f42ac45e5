// Scores a row by the stored rows that are nearest to it: k-means' centres, or neighbours.
#pragma once

#include <memory>

#include "c_api/scorer.hpp"
#include "margent/kmeans.hpp"
#include "margent/neighbors.hpp"

namespace margent::c_api {

// The model must outlive the scorer.

/// Its values are the distances to the centres.
std::unique_ptr<RowScorer> scorer_for(const KMeansModel& model);
/// Its values are each class's share of the votes, or each target's mean. It is not for a search.
std::unique_ptr<RowScorer> scorer_for(const NeighborsModel& model);

}  // namespace margent::c_api
