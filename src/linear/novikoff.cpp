#include "linear/novikoff.hpp"

#include "base/message.hpp"
#include "linear/newton.hpp"
#include "margent/separable.hpp"

namespace margent {
namespace {

constexpr std::size_t most_kernel_rows = 2000;

/// Vectors whose products are the kernel's values: the columns of its Cholesky factor.
Matrix vectors_of(KernelRows& kernel, std::size_t count, Executor& executor) {
  if (count > most_kernel_rows) {
    throw DataError(message("with a kernel, Novikoff's bound takes at most ", most_kernel_rows,
                            " rows, got ", count));
  }
  Square factor(count, executor);
  for (Index i = 0; i < count; ++i) std::copy_n(kernel.row(i) + i, count - i, factor.row(i) + i);
  const Vector diagonal = factor.diagonal();
  if (*std::ranges::min_element(diagonal) < 0 || factor.factor(1e-12) < -1e-3) {
    throw DataError(
        "Novikoff's bound needs a kernel that is positive semi-definite on these samples");
  }
  Vector values(count * count);
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t j = i; !factor.is_dropped(i) && j < count; ++j) {
      values[j * count + i] = factor.at(i, j);
    }
  }
  return Matrix::dense(std::move(values), count, count);
}

/// The squared hinge's solution becomes the hard margin's as its penalty fades. Each plane on the
/// way has a true margin, so stopping short could only loosen the bound.
double widest_margin(const Design& design, const LinearTask& task, double radius) {
  Newton newton(design, task, Loss::squared_hinge, 0);
  Vector values(task.rows.size());
  double widest = 0;
  double l2 = radius * radius;
  for (int round = 0; round < 14; ++round) {
    newton.solve({.l2 = l2 /= 100}, {.gap = 1e-16, .max_iterations = 200});
    const Vector& w = newton.weights();
    design.multiply(task.rows, w.data(), 1, values.data());
    double least = HUGE_VAL;
    double pulls = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
      least = std::min(least, task.targets[i] * values[i]);
      pulls += 2 * std::max(0.0, 1 - task.targets[i] * values[i]);
    }
    const double length = std::sqrt(design.ops().dot(w.data(), w.data(), w.size()));
    if (least > 0) widest = std::max(widest, least / length);
    // The dual shows that no margin is wider than l2 ‖w‖ / Σ pulls.
    if (least > 1 - 1e-9 || l2 * length < 1e-12 * radius * pulls) break;
  }
  return widest;
}

/// The margin of some separating plane, or 0. Centring finds one where the vectors (x, 1) are too
/// nearly parallel for the search above.
double some_margin(const MatrixView& x, const LinearTask& task, const Execution& execution) {
  Vector sides(x.rows(), 1);
  Vector weights(x.rows());
  for (std::size_t i = 0; i < task.rows.size(); ++i) {
    sides[task.rows[i]] = task.targets[i];
    weights[task.rows[i]] = 1;
  }
  const Separation verdict = separate({x, sides, weights}, execution).front();
  const std::span<const double> w = verdict.weights.values();
  return verdict.separable
             ? verdict.margin / std::sqrt(std::inner_product(w.begin(), w.end(), w.begin(),
                                                             verdict.bias * verdict.bias))
             : 0;
}

}  // namespace

std::optional<Novikoff> novikoff_bound(const MatrixView& x, const Design& design,
                                       const LinearTask& task, KernelRows* kernel) {
  const std::size_t count = task.rows.size();
  if (kernel != nullptr) {
    const Matrix vectors = vectors_of(*kernel, count, design.executor());
    return novikoff_bound(vectors.view(),
                          Design(vectors.view(), task.costs, design.intercept(), design.executor()),
                          {first_indices(count), task.targets, task.costs}, nullptr);
  }
  double square = 0;
  for (const Index row : task.rows) {
    square = std::max(square, design.row_products()[row].square + design.squares().back());
  }
  if (square == 0) return std::nullopt;
  double margin =
      widest_margin(design, {task.rows, task.targets, Vector(count, 1)}, std::sqrt(square));
  if (margin == 0 && design.intercept().constant != 0) {
    margin = some_margin(x, task, design.executor().execution());
  }
  if (margin == 0) return std::nullopt;
  const auto [lightest, heaviest] = std::minmax_element(task.costs.begin(), task.costs.end());
  // A bound that is a whole number must not be rounded to below it.
  return Novikoff{std::sqrt(square), margin,
                  (1 + 1e-12) * square / (margin * margin) * *heaviest / *lightest};
}

}  // namespace margent
