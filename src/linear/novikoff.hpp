// Novikoff's bound on the perceptron's updates.
#pragma once

#include "linear/forms.hpp"

namespace margent {

/// Nothing if the rows are not separable. `design`, of `x`, has its intercept penalised, or none.
/// With `kernel`, the vectors are those of the kernel's feature space.
std::optional<Novikoff> novikoff_bound(const MatrixView& x, const Design& design,
                                       const LinearTask& task, KernelRows* kernel);

}  // namespace margent
