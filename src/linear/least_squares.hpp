// Least squares and ridge regression to the last digit: a factorisation, and then corrections from
// the true residuals. Where many weights fit equally well, it gives the shortest.
#pragma once

#include "linear/pseudo_inverse.hpp"
#include "linear/training.hpp"

namespace margent {

class LeastSquares {
 public:
  /// Whether there is room for the factor, and time to make it.
  static bool suits(const Design& design, std::size_t rows);

  /// Takes the rows and the costs of `task`.
  LeastSquares(const Design& design, const LinearTask& task);
  LeastSquares(const LeastSquares&) = delete;
  LeastSquares& operator=(const LeastSquares&) = delete;

  Fitted solve(const Vector& targets, double l2);

  [[nodiscard]] const PseudoInverse& inverse() const { return *inverse_; }
  /// Factors for this l2.
  void prepare(double l2);
  /// Whether the factor is of the products between rows.
  [[nodiscard]] bool is_by_rows() const { return wide_; }

 private:
  using Extended = std::vector<long double>;

  /// One correction of the weights.
  struct Correction {
    Vector change;
    double loss = 0;  ///< Before it.
    double gain = 0;
  };

  void set_up_tall();
  void set_up_wide();
  [[nodiscard]] double first_error() const;
  [[nodiscard]] bool needs_no_correction(const Correction& first) const;
  std::optional<Fitted> refine(const Vector& targets, double l2, bool must_end);
  Correction correct_tall(const Extended& weights, const Vector& targets, double l2) const;
  Correction correct_wide(const Extended& weights, const Vector& targets, double l2,
                          Vector& duals) const;
  Vector extended_pulls(const Extended& weights, const Vector& targets, double l2,
                        double* losses) const;

  const Design& design_;
  std::vector<Index> rows_;
  Vector costs_;
  double total_;
  std::vector<Index> columns_;
  /// With fewer rows than columns, the factor is of the products between rows.
  bool wide_;
  bool small_;
  std::optional<RowTable> transposed_;
  Vector ones_;  ///< The weights of its rows.
  std::optional<PseudoInverse> inverse_;
};

/// The same with no penalty, by conjugate gradients, until the gradient has fallen by `share`.
Fitted iterate_least_squares(const Design& design, const LinearTask& task, double share,
                             std::uint64_t max_iterations);

}  // namespace margent
