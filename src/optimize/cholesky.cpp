#include "optimize/cholesky.hpp"

#include <algorithm>
#include <cmath>

namespace margent {

Cholesky::Cholesky(std::size_t capacity, const ArrayOps& ops)
    : ops_(ops), stride_(spread_stride<double>(capacity)) {
  upper_.reserve(capacity * stride_);
}

double Cholesky::forward(std::span<double> x) const {
  for (std::size_t i = 0; i < size_; ++i) {
    x[i] /= row(i)[i];
    ops_.add_scaled(-x[i], row(i) + i + 1, x.data() + i + 1, size_ - i - 1);
  }
  return ops_.dot(x.data(), x.data(), size_);
}

void Cholesky::append(std::span<const double> column, double pivot) {
  for (std::size_t i = 0; i < size_; ++i) row(i)[size_] = column[i];
  row(size_)[size_] = pivot;
  ++size_;
}

void Cholesky::remove(std::size_t variable) {
  // Closing the column leaves one entry below the diagonal in each later row. Rotations clear them.
  for (std::size_t i = 0; i < size_; ++i) {
    const std::size_t from = std::max(i, variable + 1);
    std::copy(row(i) + from, row(i) + size_, row(i) + from - 1);
  }
  --size_;
  for (std::size_t i = variable; i < size_; ++i) {
    double* above = row(i);
    double* below = row(i + 1);
    const double length = std::sqrt(above[i] * above[i] + below[i] * below[i]);
    rotate_rows(above[i] / length, below[i] / length, above + i, below + i, size_ - i);
  }
}

void Cholesky::solve(std::span<double> x) const {
  forward(x);
  backward(x.first(size_));
}

void Cholesky::backward(std::span<double> x) const {
  for (std::size_t i = x.size(); i-- > 0;) {
    x[i] = (x[i] - ops_.dot(row(i) + i + 1, x.data() + i + 1, x.size() - i - 1)) / row(i)[i];
  }
}

}  // namespace margent
