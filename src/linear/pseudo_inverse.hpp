// Applies (AᵀA + l2)⁺ for a tall matrix A, by the cheapest factorisation that is accurate enough.
#pragma once

#include "linear/gram.hpp"

namespace margent {

class PseudoInverse {
 public:
  /// From the fastest to the surest.
  enum class Method { float_cholesky, cholesky, householder };

  /// l2 applies to the first `penalised` columns. `offsets` is the length of what centring took off
  /// each column, whose rounding may be all that keeps the column from depending on others.
  /// `make_gram` may know a quicker way than `matrix` offers.
  PseudoInverse(TallMatrix matrix, std::function<Square(Precision)> make_gram, Vector offsets,
                std::size_t penalised, Method first, Executor& executor);

  /// For some vectors v side by side, replaces them by AᵀAv and returns the sum of all ‖Av‖².
  using Probe = std::function<double(Vector& vectors, std::size_t outputs)>;
  /// With one, Cholesky's factor can also serve where columns are plainly dependent.
  void set_probe(Probe probe) { probe_ = std::move(probe); }

  /// Factors for this l2, by surer methods until one is fit for the condition number.
  void prepare(double l2);
  /// Turns to a surer method, if there is one.
  bool distrust();

  /// x must have no part in the null space.
  void apply(Vector& x) const;
  /// Takes off that part.
  void project(Vector& x) const;

  /// The diagonal of AᵀA + l2.
  [[nodiscard]] const Vector& diagonal() const { return diagonal_; }
  /// About the least eigenvalue, with that diagonal scaled to 1.
  [[nodiscard]] double least_eigenvalue() const { return least_eigenvalue_; }

  // Of the first `penalised` columns, when l2 is 0.
  [[nodiscard]] std::size_t rank() const;
  /// A matrix with their singular values.
  [[nodiscard]] Matrix factor() const;

 private:
  bool try_cholesky(double l2);
  bool confirm_dependence();
  [[nodiscard]] Vector mix_for(std::size_t column) const;
  [[nodiscard]] double rounding_of(const Vector& mix) const;
  void add_to_null_space(Vector mix, std::size_t own);
  void reflect(double l2);
  void drop_dependent_columns();
  void estimate_least_eigenvalue();

  TallMatrix matrix_;
  std::function<Square(Precision)> make_gram_;
  Probe probe_;
  Vector offsets_;
  std::size_t penalised_;
  Method method_;
  Executor& executor_;
  const Ops& ops_;
  std::optional<Square> base_;  ///< AᵀA or, from Householder, its factor.
  std::optional<Square> factor_;
  std::optional<double> l2_;
  Vector diagonal_;
  std::vector<Vector> null_space_;  ///< Orthonormal.
  double least_eigenvalue_ = 0;
};

}  // namespace margent
