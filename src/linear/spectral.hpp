// The spectral norm of a matrix of weights, by power iteration on all directions at once.
#pragma once

#include "linear/design.hpp"

namespace margent {

/// With G = WᵀW and p = 2^squarings, this is (trace G^p)^(1/p). It falls to the square of the
/// spectral norm from above, so it is always a bound, and it is smooth where the norm is not.
/// W is rows × `outputs`, which are padded. Half the result's gradient goes to `gradient`, if
/// given.
double squared_spectral_norm(const double* weights, std::size_t rows, std::size_t outputs,
                             int squarings, Executor& executor, double* gradient = nullptr);

}  // namespace margent
