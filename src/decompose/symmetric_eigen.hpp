// All the eigenvalues of a symmetric matrix, and as many of its eigenvectors as are wanted.
//
// Householder reflections make it tridiagonal, and the implicit QR method diagonal (Golub and Van
// Loan, "Matrix Computations", §8.3). The rotations are kept and later applied to just the wanted
// vectors, a strip at a time, so each vector costs O(n²) and threads can share them.
#pragma once

#include "decompose/sheet.hpp"
#include "linear/square.hpp"

namespace margent {

class SymmetricEigen {
 public:
  /// Of the first `size` rows and columns. Their largest entry must be within 1e±40, or 0.
  SymmetricEigen(Square matrix, std::size_t size, Executor& executor);

  /// Falling.
  [[nodiscard]] const Vector& values() const { return values_; }
  /// The first `count`, as columns.
  [[nodiscard]] Sheet vectors(std::size_t count) const;

 private:
  /// The rotations of rows from `row` on, which end at `end` in `rotations_`.
  struct Sweep {
    std::size_t row;
    std::size_t end;
  };

  Vector make_tridiagonal();
  void make_diagonal(Vector beside);
  void sweep(std::size_t top, std::size_t bottom, Vector& beside);

  Executor& executor_;
  const Ops& ops_;
  Square reflectors_;
  Vector values_;
  std::vector<Index> order_;
  std::vector<Givens> rotations_;
  std::vector<Sweep> sweeps_;
};

}  // namespace margent
