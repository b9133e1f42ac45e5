// Ward's method: merges the two clusters whose union adds least to the inertia, again and again.
#pragma once

#include "linear/design.hpp"

namespace margent {

/// Returns `count` centres in place of these dense ones, whose clusters have these weights.
Vector merge_clusters(Vector centres, Vector weights, std::size_t count, Executor& executor);

}  // namespace margent
