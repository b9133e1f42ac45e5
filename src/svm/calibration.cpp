#include "svm/calibration.hpp"

#include "base/random.hpp"
#include "svm/probability.hpp"

namespace margent {
namespace {

constexpr std::size_t fold_count = 5;

/// Deals each class's samples to the folds in turn, so that all have the same mix.
std::vector<std::uint8_t> deal_folds(const Task& task, std::uint64_t seed) {
  std::vector<Index> order = first_indices(task.rows.size());
  shuffle(std::span(order), seed);
  std::vector<std::uint8_t> folds(order.size());
  std::array<std::size_t, 2> dealt{};
  for (const Index i : order) folds[i] = dealt[task.targets[i] > 0 ? 1 : 0]++ % fold_count;
  return folds;
}

std::vector<double> held_out_values(const Task& task, const Solution& solution, std::uint64_t seed,
                                    SolverLimits limits, DualSolver& solver, StopReason& reason) {
  SvmOptions options;  // C-SVC also stands in for ν-SVC, whose ν may be infeasible on a fold.
  options.c = solution.c;
  limits.polish = false;
  const std::vector<std::uint8_t> folds = deal_folds(task, seed);
  std::vector<double> values = solution.fitted;
  for (std::size_t fold = 0; fold < fold_count; ++fold) {
    std::vector<Index> kept;
    std::vector<Index> held;
    for (Index i = 0; i < folds.size(); ++i) (folds[i] == fold ? held : kept).push_back(i);
    const Task part{gather(task.rows, kept), gather(task.targets, kept), gather(task.weights, kept),
                    gather(solution.coefficients, kept)};
    const bool has_both_classes =
        std::ranges::adjacent_find(part.targets, std::not_equal_to()) != part.targets.end();
    if (held.empty() || !has_both_classes) continue;

    const Solution fit = solve_task(part, options, limits, solver);
    if (fit.summary.reason == StopReason::time_limit) reason = StopReason::time_limit;
    std::vector<Index> support;
    for (Index i = 0; i < kept.size(); ++i) {
      if (fit.coefficients[i] != 0) support.push_back(i);
    }
    const std::vector<double> sums = solver.evaluate(
        gather(part.rows, support), gather(fit.coefficients, support), gather(task.rows, held));
    for (std::size_t k = 0; k < held.size(); ++k) values[held[k]] = sums[k] + fit.bias;
  }
  return values;
}

/// Weighted logistic regression on one feature, with Platt's smoothed targets. The prior
/// slope - log(slope), worth about one sample, keeps the slope positive: on a few samples the
/// held-out values can by chance run against the labels.
class CurveFit {
 public:
  CurveFit(const Task& task, std::vector<double> values, std::vector<double> weights)
      : task_(task), values_(std::move(values)), weights_(std::move(weights)) {
    // The prior counts in samples, so weights that are shares must not make the data look scarce.
    const double mean = std::accumulate(weights_.begin(), weights_.end(), 0.0) /
                        static_cast<double>(weights_.size());
    for (double& weight : weights_) weight /= std::min(1.0, mean);
    std::array<double, 2> totals{};
    for (std::size_t i = 0; i < values_.size(); ++i) {
      totals[task.targets[i] > 0 ? 1 : 0] += weights_[i];
    }
    smoothed_ = {1 / (totals[0] + 2), (totals[1] + 1) / (totals[1] + 2)};
  }

  /// Newton's method, halving each step until the loss falls.
  [[nodiscard]] Calibration solve() const {
    Calibration curve;
    double current = loss(curve);
    for (int iteration = 0; iteration < 100; ++iteration) {
      const Calibration step = newton_step(curve);
      const double before = current;
      for (int halvings = 0; halvings < 40 && current == before; ++halvings) {
        const Calibration trial{curve.slope + std::ldexp(step.slope, -halvings),
                                curve.offset + std::ldexp(step.offset, -halvings)};
        const double trial_loss = trial.slope > 0 ? loss(trial) : HUGE_VAL;
        if (trial_loss < current) std::tie(curve, current) = std::pair(trial, trial_loss);
      }
      if (before - current <= 1e-12 * std::abs(before)) break;
    }
    return curve;
  }

 private:
  [[nodiscard]] double target(std::size_t i) const {
    return smoothed_[task_.targets[i] > 0 ? 1 : 0];
  }

  [[nodiscard]] double loss(const Calibration& curve) const {
    double total = curve.slope - std::log(curve.slope);
    for (std::size_t i = 0; i < values_.size(); ++i) {
      const double z = curve.slope * values_[i] + curve.offset;
      total +=
          weights_[i] * (std::max(z, 0.0) + std::log1p(std::exp(-std::abs(z))) - target(i) * z);
    }
    return total;
  }

  [[nodiscard]] Calibration newton_step(const Calibration& curve) const {
    double by_slope = 1 - 1 / curve.slope;
    double by_offset = 0;
    double slope_slope = 1 / (curve.slope * curve.slope);
    double slope_offset = 0;
    double offset_offset = 1e-12;
    for (std::size_t i = 0; i < values_.size(); ++i) {
      const double p = probability_of(curve, values_[i]);
      const double residual = weights_[i] * (p - target(i));
      const double curvature = weights_[i] * p * (1 - p);
      by_slope += residual * values_[i];
      by_offset += residual;
      slope_slope += curvature * values_[i] * values_[i];
      slope_offset += curvature * values_[i];
      offset_offset += curvature;
    }
    const double determinant = slope_slope * offset_offset - slope_offset * slope_offset;
    return {(slope_offset * by_offset - offset_offset * by_slope) / determinant,
            (slope_offset * by_slope - slope_slope * by_offset) / determinant};
  }

  const Task& task_;
  std::vector<double> values_;
  std::vector<double> weights_;
  std::array<double, 2> smoothed_{};
};

}  // namespace

Calibration calibrate(const Task& task, const Solution& solution, std::vector<double> weights,
                      std::uint64_t seed, const SolverLimits& limits, DualSolver& solver,
                      StopReason& reason) {
  // The prior is meant for values of about unit size, and a small C gives far smaller ones.
  const auto [lowest, highest] =
      std::minmax_element(solution.fitted.begin(), solution.fitted.end());
  const double centre = std::clamp(0.0, *lowest, *highest);
  const double spread = *highest - *lowest > 1e-9 ? std::min(1.0, (*highest - *lowest) / 2) : 1;

  std::vector<double> values = held_out_values(task, solution, seed, limits, solver, reason);
  for (double& value : values) value = (value - centre) / spread;
  const Calibration curve = CurveFit(task, std::move(values), std::move(weights)).solve();
  return {curve.slope / spread, curve.offset - curve.slope * centre / spread};
}

}  // namespace margent
