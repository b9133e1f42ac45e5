#include "linear/residuals.hpp"

namespace margent {
namespace {

Vector shares_of(const LinearTask& task) {
  Vector shares = task.costs;
  const double total = std::reduce(shares.begin(), shares.end());
  for (double& share : shares) share /= total;
  return shares;
}

}  // namespace

Residuals::Residuals(const Design& design, const LinearTask& task, const Vector& errors) {
  const Vector shares = shares_of(task);
  const double mean = design.intercept().constant *
                      design.ops().dot(shares.data(), task.targets.data(), shares.size());
  for (std::size_t i = 0; i < shares.size(); ++i) {
    error += shares[i] * errors[i] * errors[i];
    baseline += shares[i] * (task.targets[i] - mean) * (task.targets[i] - mean);
  }
}

double easy_gain(const Design& design, const LinearTask& task, const Vector& errors) {
  Vector shares = shares_of(task);
  const Vector means = design.accumulate(task.rows, shares.data(), 1);
  const double constant = design.intercept().constant;
  const double mean = constant * design.ops().dot(shares.data(), errors.data(), shares.size());
  for (std::size_t i = 0; i < shares.size(); ++i) shares[i] *= errors[i] - mean;
  const Vector shared = design.accumulate(task.rows, shares.data(), 1);
  double best = 0;
  for (std::size_t j = 0; j < design.width(); ++j) {
    const double square = design.squares()[j];
    const double variance = std::max(square - constant * means[j] * means[j], 1e-14 * square);
    if (variance > 0) best = std::max(best, shared[j] * shared[j] / variance);
  }
  return mean * mean + best;
}

}  // namespace margent
