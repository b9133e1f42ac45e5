// Sums the products of columns over rows: as a Gram matrix, or as its factor.
#pragma once

#include <functional>

#include "linear/square.hpp"

namespace margent {

/// A tall matrix that is read a block at a time. Its row i is √weights[i] × (x - origin, constant).
struct TallMatrix {
  /// Gives the dense rows x from `first` on. Called from several threads.
  std::function<RowList(std::size_t first, std::size_t count, RowTable::Scratch&)> read;
  std::span<const double> weights;
  Vector origin;
  double constant = 0;
  /// Roughly each column's mean square, and last the constant's, to keep floats in range.
  Vector squares;

  [[nodiscard]] std::size_t size() const { return origin.size() + 1; }
};

enum class Precision { single, full };

/// AᵀA.
Square gram_of(const TallMatrix& matrix, Precision precision, Executor& executor);

/// R in A = QR, which takes several times longer but keeps twice the digits.
Square triangle_of(const TallMatrix& matrix, Executor& executor);

/// The design's `rows`, each times the root of its weight. Of the columns it has only `columns`,
/// which rise, and the constant. The design and the three lists must outlive the result.
TallMatrix tall_matrix(const Design& design, Indices rows, std::span<const double> weights,
                       Indices columns);

/// Its Gram matrix, by the quicker of the dense and the sparse product.
Square gram_of(const Design& design, Indices rows, std::span<const double> weights, Indices columns,
               Precision precision);

/// Roughly, the processor cycles that this takes for one row and that many columns.
double gram_row_cycles(const Design& design, std::size_t columns, Precision precision);
double dense_gram_row_cycles(std::size_t columns, Precision precision);

/// Whether square matrices of this size are small, or at least small beside the data.
bool square_fits(const Design& design, std::size_t size, std::size_t count = 1);

}  // namespace margent
