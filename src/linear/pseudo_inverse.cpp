#include "linear/pseudo_inverse.hpp"

#include <cmath>

namespace margent {

PseudoInverse::PseudoInverse(TallMatrix matrix, std::function<Square(Precision)> make_gram,
                             Vector offsets, std::size_t penalised, Method first,
                             Executor& executor)
    : matrix_(std::move(matrix)),
      make_gram_(std::move(make_gram)),
      offsets_(std::move(offsets)),
      penalised_(penalised),
      method_(first),
      executor_(executor),
      ops_(ops_for(executor.execution())) {}

void PseudoInverse::prepare(double l2) {
  if (l2_ == l2) return;
  null_space_.clear();
  while (method_ != Method::householder && !try_cholesky(l2)) distrust();
  if (method_ == Method::householder) reflect(l2);
  l2_ = l2;
}

bool PseudoInverse::distrust() {
  if (method_ == Method::householder) return false;
  method_ = method_ == Method::cholesky ? Method::householder : Method::cholesky;
  base_.reset();
  l2_.reset();
  return true;
}

// Refinement gains about as many digits in a pass as the least eigenvalue has over the rounding
// error of AᵀA. Well above that error, no dependence between columns can hide in it either.
bool PseudoInverse::try_cholesky(double l2) {
  const bool single = method_ == Method::float_cholesky;
  const double least = single ? 1e-4 : 1e-11;
  factor_.reset();
  if (!base_) base_.emplace(make_gram_(single ? Precision::single : Precision::full));
  factor_.emplace(base_->size(), executor_).add(*base_);
  for (std::size_t j = 0; j < penalised_; ++j) factor_->at(j, j) += l2;
  diagonal_ = factor_->diagonal();
  if (factor_->factor(least) <= least) return false;
  estimate_least_eigenvalue();
  return least_eigenvalue_ > least;
}

void PseudoInverse::reflect(double l2) {
  factor_.reset();
  if (!base_) base_.emplace(triangle_of(matrix_, executor_));
  const std::size_t size = base_->size();
  factor_.emplace(size, executor_).add(*base_);
  constexpr std::size_t depth = 120;
  for (std::size_t first = 0; l2 > 0 && first < penalised_; first += depth) {
    const std::size_t count = std::min(depth, penalised_ - first);
    Vector columns(count * size);
    for (std::size_t i = 0; i < count; ++i) columns[(first + i) * count + i] = std::sqrt(l2);
    factor_->absorb(columns.data(), count, first);
  }
  diagonal_.assign(size, 0);
  for (std::size_t i = 0; i < size; ++i) {
    for (std::size_t j = i; j < size; ++j) diagonal_[j] += factor_->at(i, j) * factor_->at(i, j);
  }
  drop_dependent_columns();
  estimate_least_eigenvalue();
}

// A column depends on those before it if what they leave of it is within the rounding error of the
// combination. Unlike a threshold on the singular values, that does not change with the units.
void PseudoInverse::drop_dependent_columns() {
  const std::size_t size = diagonal_.size();
  Vector noise(size);
  for (std::size_t j = 0; j < size; ++j) {
    noise[j] = 2e-14 * std::sqrt(diagonal_[j]) + 4e-16 * offsets_[j];
  }
  for (std::size_t j = 0; j < size; ++j) {
    executor_.checkpoint();
    Vector mix(size);
    for (std::size_t i = 0; i < j; ++i) mix[i] = -factor_->at(i, j);
    factor_->backward(std::span(mix).first(j));
    double error = noise[j];
    for (std::size_t i = 0; i < j; ++i) error += std::abs(mix[i]) * noise[i];
    if (std::abs(factor_->at(j, j)) > error) continue;
    factor_->drop(j);
    if (diagonal_[j] == 0) continue;

    for (std::size_t i = 0; i < j; ++i) {
      if (i >= penalised_ || std::abs(mix[i]) * std::sqrt(diagonal_[i]) <= error / 100) mix[i] = 0;
    }
    mix[j] = 1;
    project(mix);
    project(mix);  // Once more restores what the first lost to cancellation.
    const double length = std::sqrt(ops_.dot(mix.data(), mix.data(), size));
    for (double& entry : mix) entry /= length;
    null_space_.push_back(std::move(mix));
  }
}

void PseudoInverse::estimate_least_eigenvalue() {
  constexpr int rounds = 3;
  Vector x(diagonal_.size());
  for (std::size_t j = 0; j < x.size(); ++j) x[j] = std::sin(static_cast<double>(1 + j * j));
  double length = 1;
  for (int round = 0; round < rounds && length > 0; ++round) {
    for (std::size_t j = 0; j < x.size(); ++j) x[j] *= std::sqrt(diagonal_[j]) / length;
    factor_->solve(x);
    for (std::size_t j = 0; j < x.size(); ++j) x[j] *= std::sqrt(diagonal_[j]);
    length = std::sqrt(ops_.dot(x.data(), x.data(), x.size()));
  }
  least_eigenvalue_ = 1 / length;
}

void PseudoInverse::project(Vector& x) const {
  for (const Vector& null : null_space_) {
    ops_.add_scaled(-ops_.dot(null.data(), x.data(), x.size()), null.data(), x.data(), x.size());
  }
}

void PseudoInverse::apply(Vector& x) const {
  factor_->solve(x);
  project(x);
}

std::size_t PseudoInverse::rank() const {
  std::size_t count = 0;
  for (std::size_t j = 0; j < penalised_; ++j) count += factor_->is_dropped(j) ? 0 : 1;
  return count;
}

Matrix PseudoInverse::factor() const {
  const Square& triangle = method_ == Method::householder ? *base_ : *factor_;
  Vector values;
  values.reserve(penalised_ * penalised_);
  prefer_huge_pages(values.data(), values.capacity() * sizeof(double));
  values.resize(penalised_ * penalised_);
  for (std::size_t i = 0; i < penalised_; ++i) {
    if (!triangle.is_dropped(i)) {
      std::copy(triangle.row(i) + i, triangle.row(i) + penalised_, &values[i * penalised_ + i]);
    }
  }
  return Matrix::dense(std::move(values), penalised_, penalised_);
}

}  // namespace margent
