// Learns what a fit must know of all the rows from a summary of each shard's.
#pragma once

#include "distributed/messages.hpp"

namespace margent {

ShardSurvey survey_rows(const TrainingData& data, bool classifies, Executor& executor);

/// Fills in all of `parts` that does not depend on the solution, given its options.
SharedPlan plan_fit(std::span<const ShardSurvey> surveys, SvmParts& parts);

}  // namespace margent
