// A symmetric matrix H, by its upper triangle, that can become the factor R of H = RᵀR.
#pragma once

#include "linear/design.hpp"
#include "optimize/cholesky.hpp"

namespace margent {

/// A variable that depends on those before it can be dropped. `solve` then gives it 0.
class Square : public Cholesky {
 public:
  /// All zero.
  Square(std::size_t size, Executor& executor);

  [[nodiscard]] double& at(std::size_t i, std::size_t j) const { return row(i)[j]; }
  [[nodiscard]] Gram<double> matrix() const { return {row(0), stride()}; }
  [[nodiscard]] Vector diagonal() const;

  /// The entries that a matrix of this size takes.
  static constexpr double entries_for(std::size_t size) {
    return static_cast<double>(size + 2 * gram_padding) * static_cast<double>(size + gram_padding);
  }

  void add(const Square& other, double factor = 1);
  /// Fills the lower triangle from the upper.
  void mirror();

  /// Cholesky's factorisation. A variable is dropped if its squared pivot is at most `floor` times
  /// its diagonal entry. Returns the least such ratio among those with a diagonal entry.
  double factor(double floor);

  /// With this as R: adds `depth` rows to the matrix that R stands for, by Householder reflections.
  /// `columns` has them column after column, and is overwritten.
  void absorb(double* columns, std::size_t depth, std::size_t first_column = 0);

  /// With this as R: drops a variable, and hands what its row held to the later ones.
  void drop(std::size_t variable);
  [[nodiscard]] bool is_dropped(std::size_t variable) const {
    return std::isinf(at(variable, variable));
  }

 private:
  void update_trailing(std::size_t first, std::size_t end, Buffer<double>& panels);

  Executor& executor_;
  const Ops& all_ops_;
};

}  // namespace margent
