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
  const bool dropped = factor_->factor(least) <= least;
  if (dropped && (single || l2 > 0 || !probe_)) return false;
  estimate_least_eigenvalue();
  return dropped ? least_eigenvalue_ > 1e-8 && confirm_dependence() : least_eigenvalue_ > least;
}

// AᵀA cannot tell a dependent column from one that nearly is, but the rows can. One-hot columns
// then cost a pass or two, and not a QR factorisation.
bool PseudoInverse::confirm_dependence() {
  std::vector<Index> columns = first_indices(diagonal_.size());
  std::erase_if(columns, [&](Index j) { return !factor_->is_dropped(j) || diagonal_[j] == 0; });
  if (columns.empty()) return false;
  std::vector<Vector> mixes(columns.size());
  std::ranges::transform(columns, mixes.begin(), [&](Index j) { return mix_for(j); });
  const std::size_t outputs = padded_outputs(mixes.size());
  for (int pass = 0; pass < 2; ++pass) {
    Vector vectors(diagonal_.size() * outputs);
    for (std::size_t k = 0; k < mixes.size(); ++k) {
      const double error = rounding_of(mixes[k]);
      for (std::size_t j = 0; j < diagonal_.size(); ++j) {
        vectors[j * outputs + k] = mixes[k][j] / error;
      }
    }
    const bool confirmed = probe_(vectors, outputs) <= 1;
    for (std::size_t k = 0; k < mixes.size(); ++k) {
      Vector change(diagonal_.size());
      for (std::size_t j = 0; j < change.size(); ++j) change[j] = vectors[j * outputs + k];
      factor_->solve(change);
      ops_.add_scaled(-rounding_of(mixes[k]), change.data(), mixes[k].data(), change.size());
      if (confirmed) add_to_null_space(mixes[k], columns[k]);
    }
    if (confirmed) return true;
  }
  return false;
}

/// The column, less the combination of those before it that is nearest to it.
Vector PseudoInverse::mix_for(std::size_t column) const {
  Vector mix(diagonal_.size());
  for (std::size_t i = 0; i < column; ++i) mix[i] = -factor_->at(i, column);
  factor_->backward(std::span(mix).first(column));
  mix[column] = 1;
  return mix;
}

double PseudoInverse::rounding_of(const Vector& mix) const {
  double error = 0;
  for (std::size_t j = 0; j < mix.size(); ++j) {
    error += std::abs(mix[j]) * (2e-14 * std::sqrt(diagonal_[j]) + 4e-16 * offsets_[j]);
  }
  return error;
}

void PseudoInverse::add_to_null_space(Vector mix, std::size_t own) {
  // Entries that are mere rounding could, on a column of small values, spoil the projection.
  const double error = rounding_of(mix);
  for (std::size_t j = 0; j < mix.size(); ++j) {
    if (j != own &&
        (j >= penalised_ || std::abs(mix[j]) * std::sqrt(diagonal_[j]) <= error / 100)) {
      mix[j] = 0;
    }
  }
  project(mix);
  project(mix);  // Once more restores what the first lost to cancellation.
  const double length = std::sqrt(ops_.dot(mix.data(), mix.data(), mix.size()));
  for (double& entry : mix) entry /= length;
  null_space_.push_back(std::move(mix));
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
  for (std::size_t j = 0; j < diagonal_.size(); ++j) {
    executor_.checkpoint();
    Vector mix = mix_for(j);
    if (std::abs(factor_->at(j, j)) > rounding_of(mix)) continue;
    factor_->drop(j);
    if (diagonal_[j] > 0) add_to_null_space(std::move(mix), j);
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
  Vector values = large_vector(penalised_ * penalised_);
  for (std::size_t i = 0; i < penalised_; ++i) {
    if (!triangle.is_dropped(i)) {
      std::copy(triangle.row(i) + i, triangle.row(i) + penalised_, &values[i * penalised_ + i]);
    }
  }
  return Matrix::dense(std::move(values), penalised_, penalised_);
}

}  // namespace margent
