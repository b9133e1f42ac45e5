// With the linear kernel, a machine's support vectors add up to one vector w.
#pragma once

#include "margent/svm.hpp"

namespace margent {

/// machines × features, sparse.
Matrix sum_linear_weights(const SvmParts& parts);

}  // namespace margent
