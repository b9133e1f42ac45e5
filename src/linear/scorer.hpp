// Computes a fitted linear model's values w·x + b.
#pragma once

#include <functional>
#include <optional>

#include "kernel/expansion.hpp"
#include "linear/design.hpp"
#include "margent/linear.hpp"

namespace margent {

class Scorer {
 public:
  /// `parts` must outlive the scorer.
  explicit Scorer(const LinearParts& parts);

  /// The distance between the values of two rows, or the weights of two features.
  [[nodiscard]] std::size_t stride() const { return biases_.size(); }
  /// For each feature in use, or each kernel vector, its weight in every output.
  [[nodiscard]] std::span<const double> weights() const {
    return stride() == 1 ? parts_.weights.values() : transposed_;
  }

  /// Takes the values of `count` rows from `first` on, and may change them. Called from several
  /// threads.
  using Consumer = std::function<void(std::size_t first, std::size_t count, double* values)>;
  /// Throws `DataError` if x has the wrong width or a value that is not finite.
  void score(const MatrixView& x, Executor& executor, const Consumer& consume) const;

 private:
  void score_features(const MatrixView& x, Executor& executor, const Consumer& consume) const;

  const LinearParts& parts_;
  Vector biases_;
  Vector transposed_;
  std::optional<KernelExpansion> expansion_;
};

/// Throws `DataError` unless the parts fit together and are finite.
void check_linear_parts(const LinearParts& parts);

}  // namespace margent
