// Learns what a fit must know of all the rows from a summary of each shard's.
#pragma once

#include "distributed/messages.hpp"

namespace margent {

Survey survey_rows(const TrainingData& data, bool classifies, Executor& executor);

/// Fills in all of `parts` that does not depend on the solution, given its options.
Plan plan_fit(std::span<const Survey> surveys, SvmParts& parts);

}  // namespace margent
