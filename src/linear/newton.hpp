// Minimises any of the convex losses plus any of the convex penalties, by Newton's method.
#pragma once

#include <functional>

#include "linear/corner_step.hpp"
#include "linear/smooth_step.hpp"
#include "margent/summary.hpp"

namespace margent {

struct Goal {
  double gap = 0;  ///< As a share of the objective.
  std::uint64_t max_iterations = 0;
  std::uint64_t seed = 0;
  /// Once the search proves hard, it may end at this share of the gradient at zero.
  double enough_slope = 0;
  /// A step that gains less than this share of the objective also ends the search.
  double least_gain = 0;
  /// May end the search early, given the values of the rows.
  std::function<bool(const Vector& z)> is_enough = {};
};

/// It keeps its weights and factors, so each solve starts where the last one ended.
class Newton {
 public:
  Newton(const Design& design, const LinearTask& task, Loss kind, double epsilon);

  FitSummary solve(const Regulariser& regulariser, const Goal& goal);

  [[nodiscard]] Vector& weights() { return weights_; }
  /// The dual variables, by position in the task.
  [[nodiscard]] const Vector& pulls() const { return pulls_; }
  /// The objective at the present weights.
  double objective(const Regulariser& regulariser);
  /// The loss's gradient there.
  [[nodiscard]] Vector gradient() const;

 private:
  /// The duality gap, by what it would take to close it.
  struct Standing {
    double objective = 0;
    double by_sharpening = 0;
    double by_stepping = 0;
  };

  class Watch;

  [[nodiscard]] double dual_passes() const;
  std::optional<FitSummary> try_dual_descent(const Goal& goal);
  FitSummary iterate(const Goal& goal);
  [[nodiscard]] double steepness(const Vector& gradient) const;
  bool is_flat_enough(const Vector& gradient, const Goal& goal);
  [[nodiscard]] bool has_no_weights() const;
  [[nodiscard]] Vector cold_weights() const;
  void keep_if_better(Vector weights);
  bool rehearse(const Goal& goal);
  void restart();
  void sharpen(double width);
  [[nodiscard]] std::span<const double> penalised(const Vector& all) const;
  [[nodiscard]] Standing stand(const Vector& gradient) const;
  Vector direction_for(Vector gradient, double share);
  [[nodiscard]] Along penalty_along(const Vector& direction, double t) const;
  double advance(const Vector& direction, const Vector& gradient);

  const Design& design_;
  double epsilon_;
  std::unique_ptr<Losses> losses_;
  SmoothStep smooth_step_;
  std::optional<CornerStep> corner_step_;
  Regulariser regulariser_;
  Vector weights_;
  Vector z_;
  Vector dz_;
  Vector pulls_;
  double loss_ = 0;   ///< The rounded loss at z.
  double width_ = 1;  ///< Of the rounding.
  bool solved_before_ = false;
  bool is_hard_ = false;
  std::optional<double> first_steepness_;
};

}  // namespace margent
