// From the decision values of the class pairs to a label, or to a score per class.
#pragma once

#include <span>

#include "kernel/expansion.hpp"
#include "margent/svm.hpp"

namespace margent {

/// Fills the block's rows of `labels`. A tie goes to the earlier class. If the block has error
/// bounds, a row whose label they leave in doubt gets NaN.
void elect_labels(const SvmParts& parts, const OutputBlock& block, std::span<double> labels);

/// Fills the block's rows of `scores`, which has one column per class.
void score_classes(std::size_t classes, const OutputBlock& block, std::span<double> scores);

}  // namespace margent
