// How many components the data supports, by Minka's "Automatic choice of dimensionality for PCA"
// (2000): the Laplace approximation to the evidence for probabilistic PCA.
#pragma once

#include <cstddef>
#include <span>

namespace margent {

/// `variances` has one for each feature, falling, in any unit.
std::size_t likeliest_rank(std::span<const double> variances, double rows);

}  // namespace margent
