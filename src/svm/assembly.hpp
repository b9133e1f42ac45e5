// Joins solved machines into the parts of one model.
#pragma once

#include <span>
#include <vector>

#include "base/index.hpp"
#include "margent/svm.hpp"

namespace margent {

/// The machines' vectors are rows, numbered below `rows`, and become places in `support_rows`,
/// which this fills. `groups` has each class's rows, rising, or one list if there are no classes.
void number_support_vectors(SvmParts& parts, std::span<const std::vector<Index>> groups,
                            std::size_t rows);

/// The worst stop reason and gap, and the summed iterations and objective.
FitSummary summary_of(std::span<const Machine> machines, double seconds);

}  // namespace margent
