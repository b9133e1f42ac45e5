#include "explain/target_weights.hpp"

#include "linear/conjugate_gradients.hpp"

namespace margent {

TargetWeights::TargetWeights(const MatrixView& x, const Vector& costs, Intercept intercept,
                             double l2, Executor& executor)
    : design_(x, costs, intercept, executor), l2_(l2) {
  task_.rows = first_indices(x.rows());
  std::erase_if(task_.rows, [&](Index row) { return costs[row] == 0; });
  task_.costs = gather(costs, task_.rows);
  if (LeastSquares::suits(design_, task_.rows.size())) {
    factored_.emplace(design_, task_).prepare(l2);
  }
}

Vector TargetWeights::at(const Row& sample) const {
  Vector point = design_.columns_of(sample);
  for (std::size_t j = 0; j < point.size(); ++j) {
    point[j] = (point[j] - design_.shift(j)) - design_.centre()[j];
  }
  point.push_back(design_.intercept().constant);
  return at_point(std::move(point));
}

Vector TargetWeights::at_point(Vector point) const {
  for (std::size_t j = 0; j < design_.width(); ++j) {
    if (design_.squares()[j] == 0) point[j] = 0;
  }
  const Vector by_position = factored_ && !factored_->is_by_rows()
                                 ? through_columns(std::move(point))
                                 : through_rows(std::move(point));
  Vector weights(design_.table().rows());
  for (std::size_t i = 0; i < by_position.size(); ++i) weights[task_.rows[i]] = by_position[i];
  return weights;
}

// A factor may be in float, so it only guides the steps.
template <class Times>
Vector TargetWeights::solve(Vector goal, Times times) const {
  constexpr std::size_t guided_steps = 8;
  constexpr std::size_t plain_steps = 5000;
  const auto guide = [&](Vector residual) {
    if (factored_) {
      factored_->inverse().project(residual);
      factored_->inverse().apply(residual);
    }
    return residual;
  };
  return conjugate_gradients(std::move(goal), times, guide, 1e-13,
                             factored_ ? guided_steps : plain_steps, design_)
      .x;
}

// h = C X (XᵀCX + l2)⁺ point.
Vector TargetWeights::through_columns(Vector point) const {
  const auto weigh = [&](std::size_t first, std::size_t count, double* values) {
    for (std::size_t i = 0; i < count; ++i) values[i] *= task_.costs[first + i];
  };
  const Vector mix = solve(std::move(point), [&](const Vector& direction) {
    Vector product = design_.sweep(task_.rows, direction.data(), 1, weigh);
    design_.ops().add_scaled(l2_, direction.data(), product.data(), design_.penalised());
    return product;
  });
  Vector weights(task_.rows.size());
  design_.multiply(task_.rows, mix.data(), 1, weights.data());
  weigh(0, weights.size(), weights.data());
  return weights;
}

// With A the centred rows times the roots of their costs, h = √C (AAᵀ + l2)⁺ A point, plus what a
// free intercept takes from the mean target.
Vector TargetWeights::through_rows(Vector point) const {
  const std::size_t count = task_.rows.size();
  const bool is_free = design_.intercept().free;
  const auto times_roots = [&](Vector values) {
    for (std::size_t i = 0; i < count; ++i) values[i] *= std::sqrt(task_.costs[i]);
    return values;
  };
  const auto with_rows = [&](Vector columns) {
    if (is_free) columns.back() = 0;
    Vector values(count + 1);  // As long as the factor.
    design_.multiply(task_.rows, columns.data(), 1, values.data());
    return times_roots(std::move(values));
  };
  Vector weights = times_roots(solve(with_rows(point), [&](const Vector& direction) {
    Vector product = with_rows(design_.accumulate(task_.rows, times_roots(direction).data(), 1));
    design_.ops().add_scaled(l2_, direction.data(), product.data(), count);
    return product;
  }));
  weights.pop_back();
  if (!is_free) return weights;
  const double lacking = point.back() - std::reduce(weights.begin(), weights.end());
  design_.ops().add_scaled(lacking / std::reduce(task_.costs.begin(), task_.costs.end()),
                           task_.costs.data(), weights.data(), count);
  return weights;
}

}  // namespace margent
