// The leading eigenpairs of a positive semidefinite matrix that is known only by its products.
//
// This is the block Lanczos method with full reorthogonalisation, and the thick restarts of Wu and
// Simon (2000).
#pragma once

#include <functional>

#include "decompose/basis.hpp"
#include "margent/summary.hpp"

namespace margent {

/// An eigenvalue is known to rounding error times the largest one that it was found with. Below
/// this share of that, it is left for another search, which has the larger ones taken out.
inline constexpr double trusted_share = 1e-6;

/// How many of the first `count` of some falling eigenvalues are above that share.
std::size_t count_trusted(const Vector& values, std::size_t count);

struct LanczosSearch {
  /// The matrix, whose trace is 1, times a block of columns.
  std::function<Sheet(const Sheet&)> times;
  /// Roughly, the processor cycles of that for each column.
  double column_cycles = 0;
  std::size_t wanted = 0;
  /// How many vectors are multiplied at once. The search doubles it if it proves too few.
  std::size_t block = 0;
  double tol = 0;
};

/// Appends eigenvectors to `basis`, orthogonal to those that it has, and returns their eigenvalues.
/// They may be fewer than are wanted, and are none only if all that remain are 0.
Vector extend_by_lanczos(LanczosSearch& search, Basis& basis, FitSummary& summary,
                         Executor& executor);

/// Roughly how many vectors a search multiplies.
constexpr double lanczos_vectors(std::size_t wanted, std::size_t block) {
  return static_cast<double>(3 * wanted + 20 * block);
}

}  // namespace margent
