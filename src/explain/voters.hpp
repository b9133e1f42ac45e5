// The votes of each kind of voter. They come unranked, in tallies that have their labels and
// values.
#pragma once

#include "explain/evidence.hpp"
#include "margent/explanation.hpp"

namespace margent {

/// One for each row of the input.
using Explanations = std::span<Explanation>;

// For these, x has been through the model's steps.
void add_support_votes(const SvmParts& parts, const MatrixView& x, Explanations explanations,
                       Executor& executor);
/// For PLA with a kernel.
void add_kernel_votes(const LinearParts& parts, const MatrixView& x, Explanations explanations,
                      Executor& executor);
/// It also fills in the tallies' values.
void add_neighbor_votes(const NeighborsModel& model, const MatrixView& x, Explanations explanations,
                        Executor& executor);
void add_row_votes(const LinearModel& model, const TrainingData& data, const MatrixView& x,
                   Explanations explanations, Executor& executor);

/// x is the input of a linear model, before its steps.
void add_feature_votes(const Model& model, const MatrixView& x, Explanations explanations,
                       Executor& executor);

}  // namespace margent
