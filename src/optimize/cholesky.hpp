// The factor R of a matrix H = RᵀR that gains and loses one variable at a time.
#pragma once

#include <cstddef>
#include <span>

#include "base/buffer.hpp"
#include "compute/ops.hpp"

namespace margent {

/// A Givens rotation.
inline void rotate_rows(double cosine, double sine, double* above, double* below,
                        std::size_t count) {
  for (std::size_t j = 0; j < count; ++j) {
    const double rotated = cosine * above[j] + sine * below[j];
    below[j] = cosine * below[j] - sine * above[j];
    above[j] = rotated;
  }
}

class Cholesky {
 public:
  Cholesky(std::size_t capacity, const ArrayOps& ops);

  [[nodiscard]] std::size_t size() const { return size_; }
  void clear() { size_ = 0; }

  /// Replaces x by R⁻ᵀx, and returns its squared length. For a new column of H, its diagonal
  /// entry less that length is the square of its pivot.
  double forward(std::span<double> x) const;

  /// Adds a variable, given its column after `forward`.
  void append(std::span<const double> column, double pivot);

  void remove(std::size_t variable);

  /// Replaces x by H⁻¹x.
  void solve(std::span<double> x) const;

  /// Replaces x by R⁻¹x, over the first `x.size()` variables.
  void backward(std::span<double> x) const;

  /// For saving and restoring: the entries of R from the diagonal on, and the number of variables.
  [[nodiscard]] std::span<double> entries(std::size_t i) { return {row(i) + i, size_ - i}; }
  void resize(std::size_t size) { size_ = size; }

  [[nodiscard]] double* row(std::size_t i) const { return upper_.data() + i * stride_; }
  [[nodiscard]] std::size_t stride() const { return stride_; }

 private:
  const ArrayOps& ops_;
  std::size_t stride_;
  std::size_t size_ = 0;
  Buffer<double> upper_;
};

}  // namespace margent
