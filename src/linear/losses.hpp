// The loss of each training row as a function of its values z, for the solvers to sum.
#pragma once

#include <memory>

#include "linear/design.hpp"
#include "margent/linear_options.hpp"

namespace margent {

/// The rows of one fit.
struct LinearTask {
  std::vector<Index> rows;
  /// A target, ±1, or with several `classes` the number of the row's class.
  Vector targets;
  Vector costs;  ///< The factor on each row's loss. All positive.
  /// The number of values for each row: 1, unless the loss compares classes.
  std::size_t classes = 1;
};

/// Takes `mean_target` off a regression's targets, where it would cost their digits, and returns
/// it.
inline double centre_targets(const Design& design, LinearTask& task) {
  const double mean = mean_target(design, task.targets, task.costs);
  for (double& target : task.targets) target -= mean;
  return mean;
}

constexpr bool has_corners(Loss loss) {
  return loss == Loss::hinge || loss == Loss::crammer_singer || loss == Loss::epsilon_insensitive;
}

/// What a loss with corners really is at some z, and its share of the duality gap there.
struct Corners {
  double value = 0;
  double gap = 0;

  /// Adds one row.
  void add_crammer_singer(const double* z, const double* pulls, std::size_t classes,
                          std::size_t own, double cost);
};

/// Replaces x by the nearest distribution. Returns how many of its entries are not zero.
std::size_t project_on_simplex(std::span<double> x);

/// A loss with corners is shown to the solvers with them rounded off. `sharpen` is then a step of
/// the method of multipliers, whose minimisers reach that of the true loss.
///
/// A row's second derivative is its curvature q or, over several classes, diag(q) - qqᵀ / Σq.
class Losses {
 public:
  Losses(const LinearTask& task, Loss kind, Executor& executor);
  virtual ~Losses() = default;
  Losses(const Losses&) = delete;
  Losses& operator=(const Losses&) = delete;

  [[nodiscard]] const LinearTask& task() const { return task_; }
  [[nodiscard]] Loss kind() const { return kind_; }
  [[nodiscard]] std::size_t outputs() const { return padded_outputs(task_.classes); }
  /// The length of z, dz, the pulls and the curvatures.
  [[nodiscard]] std::size_t size() const { return pulls_.size(); }

  /// The sum at z + t × dz. It also sets the pulls and the curvatures.
  Along evaluate(const Vector& z, const Vector& dz, double t);
  /// Minus the derivatives by z. They are also the dual variables.
  [[nodiscard]] const Vector& pulls() const { return pulls_; }
  [[nodiscard]] const Vector& curvatures() const { return curvatures_; }
  /// The positions of the rows that have a value other than 0 in one of those.
  [[nodiscard]] std::vector<Index> rows_with(const Vector& values) const;

  /// Multiplies the changes in z of the rows at `positions` by their second derivatives.
  void bend(Indices positions, double* changes) const;

  /// The least curvature that a column of ones is given, so that a flat direction gets a long but
  /// finite step.
  [[nodiscard]] double flat_curvature() const;

  [[nodiscard]] bool has_corners() const { return margent::has_corners(kind_); }
  /// The scale of z.
  [[nodiscard]] double unit() const { return unit_; }
  [[nodiscard]] virtual Corners corners(const Vector& /*z*/) const { return {}; }
  /// Rounds the corners to `width` units, around these dual variables.
  virtual void sharpen(const Vector& /*multipliers*/, double /*width*/) {}

 protected:
  virtual Along evaluate_rows(const double* z, const double* dz, double t, std::size_t begin,
                              std::size_t end) = 0;

  const LinearTask& task_;
  Loss kind_;
  Executor& executor_;
  const Ops& ops_;
  double unit_ = 1;
  Vector pulls_;
  Vector curvatures_;
};

/// `task` must outlive the result.
std::unique_ptr<Losses> make_losses(const LinearTask& task, Loss kind, double epsilon,
                                    Executor& executor);
/// The same for a task of several classes.
std::unique_ptr<Losses> make_class_losses(const LinearTask& task, Loss kind, Executor& executor);

/// Every loss that is linear or quadratic in pieces is, with e = target - z, the largest of
/// β e - epsilon |β| - ½ softness β² over β from `lowest` to `highest`.
struct Ramp {
  Ramp(Loss kind, double target, double cost);

  /// The β that is best for this error, if `stiffness` is added to the softness.
  [[nodiscard]] double pull(double error, double epsilon, double stiffness = 0) const {
    const double excess = error - std::min(std::max(error, -epsilon), epsilon);
    return std::min(std::max(excess / std::max(softness + stiffness, 1e-200), lowest), highest);
  }
  [[nodiscard]] double worth(double beta, double error, double epsilon) const {
    return beta * (error - softness * beta / 2) - epsilon * std::abs(beta);
  }

  double lowest = -HUGE_VAL;
  double highest = HUGE_VAL;
  double softness = 0;
};

}  // namespace margent
