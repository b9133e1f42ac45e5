#include "linear/newton.hpp"

#include <utility>

#include "linear/dual_descent.hpp"
#include "margent/error.hpp"
#include "optimize/line_search.hpp"

namespace margent {
namespace {

// At this width, every row starts on the rounded part of its loss.
constexpr double first_width = 2;

}  // namespace

Newton::Newton(const Design& design, const LinearTask& task, Loss kind, double epsilon)
    : design_(design),
      epsilon_(epsilon),
      losses_(make_losses(task, kind, epsilon, design.executor())),
      smooth_step_(design, *losses_),
      weights_(design.size() * losses_->outputs()),
      z_(losses_->size()),
      dz_(z_.size()),
      pulls_(z_.size()) {
  weights_ = cold_weights();
}

Vector Newton::cold_weights() const {
  Vector weights(weights_.size());
  const LinearTask& task = losses_->task();
  if (!is_classifier(LinearOptions{.loss = losses_->kind()})) {
    weights.back() = mean_target(design_, task.targets, task.costs);
  }
  return weights;
}

// Far from the answer a loss can be too flat for Newton's method to find the way back.
void Newton::keep_if_better(Vector weights) {
  const double before = objective(regulariser_);
  std::swap(weights_, weights);
  if (objective(regulariser_) < before) return;
  weights_ = std::move(weights);
  restart();
}

FitSummary Newton::solve(const Regulariser& regulariser, const Goal& goal) {
  regulariser_ = regulariser;
  if (!solved_before_ && !has_no_weights()) keep_if_better(std::exchange(weights_, cold_weights()));
  const bool is_cold = !solved_before_ && has_no_weights();
  width_ = solved_before_ ? std::min(first_width, 1e3 * width_) : first_width;
  if (const std::optional<FitSummary> summary = try_dual_descent(goal)) return *summary;
  if (!is_cold || !rehearse(goal)) restart();
  solved_before_ = true;
  const FitSummary summary = iterate(goal);
  pulls_ = losses_->pulls();
  return summary;
}

bool Newton::has_no_weights() const {
  return std::all_of(weights_.begin(), weights_.end() - 1,
                     [](double weight) { return weight == 0; });
}

// With far more rows than weights, a sample of them shows most of the way for little work.
// Returns whether it was tried, and then leaves z up to date.
bool Newton::rehearse(const Goal& goal) {
  const LinearTask& task = losses_->task();
  const std::size_t count = std::max<std::size_t>(task.rows.size() / 10, 10 * design_.size() + 500);
  if (3 * count > task.rows.size() || losses_->kind() == Loss::squared || losses_->has_corners() ||
      !has_no_weights()) {
    return false;
  }
  std::vector<Index> picked(count);
  for (std::size_t i = 0; i < count; ++i) {
    // One from each run of rows, at a place that no period in their order can follow.
    picked[i] = static_cast<Index>(i * task.rows.size() / count +
                                   (i * 2654435761U >> 12U) % (task.rows.size() / count));
  }
  LinearTask sample{gather(task.rows, picked), gather(task.targets, picked),
                    gather(task.costs, picked), task.classes};
  for (double& cost : sample.costs) {
    cost *= static_cast<double>(task.rows.size()) / static_cast<double>(count);
  }
  Newton small(design_, sample, losses_->kind(), epsilon_);
  small.solve(regulariser_, {.gap = 0,
                             .max_iterations = std::min<std::uint64_t>(goal.max_iterations, 15),
                             .seed = goal.seed,
                             .least_gain = 0.05});
  keep_if_better(std::move(small.weights_));
  return true;
}

void Newton::restart() {
  if (losses_->outputs() == 1 && has_no_weights()) {
    std::fill_n(z_.begin(), losses_->task().rows.size(),
                design_.intercept().constant * weights_.back());
  } else {
    design_.multiply(losses_->task().rows, weights_.data(), losses_->outputs(), z_.data());
  }
  if (losses_->has_corners()) losses_->sharpen(pulls_, width_);
  loss_ = losses_->evaluate(z_, dz_, 0).value;
}

/// How many passes of dual descent are worth a try: about the price of Newton's first steps.
double Newton::dual_passes() const {
  const std::size_t size = design_.size() * losses_->task().classes;
  const double corners = losses_->has_corners() ? 10 : 1;
  if (size <= 48) return 0;
  if (!square_fits(design_, size)) return 100 * corners;
  const double factor = gram_row_cycles(design_, size, Curvature::precision_for(size, false)) +
                        std::pow(static_cast<double>(size), 3) / 10 /
                            static_cast<double>(losses_->task().rows.size());
  const double passes = factor / (40 + 2 * design_.row_cycles(losses_->outputs()));
  return passes < 5 ? 0 : passes * corners;
}

// Where H is dear, steps on one dual variable at a time are often all that it takes. If they are
// not, they have at least found the few rows that matter.
std::optional<FitSummary> Newton::try_dual_descent(const Goal& goal) {
  if (regulariser_.has_corners() || regulariser_.l2 == 0 || losses_->kind() == Loss::logistic) {
    return std::nullopt;
  }
  const bool ends_here = goal.enough_slope > 0 && losses_->has_corners();
  const double most = goal.enough_slope == 0 ? static_cast<double>(goal.max_iterations)
                      : ends_here            ? 150
                                             : 60;
  const double passes = std::min(dual_passes(), most);
  if (passes < 5) return std::nullopt;
  const auto descent =
      make_dual_descent(design_, *losses_, epsilon_, regulariser_.l2, weights_, pulls_);
  const FitSummary summary = descent->run(goal, passes);
  weights_ = descent->weights();
  if (summary.reason == StopReason::converged || ends_here) return summary;
  is_hard_ = true;
  width_ = std::clamp(10 * std::sqrt(summary.gap), 1e-2, 1.0);
  return std::nullopt;
}

double Newton::objective(const Regulariser& regulariser) {
  restart();
  return regulariser.value(penalised(weights_)) +
         (losses_->has_corners() ? losses_->corners(z_).value : loss_);
}

std::span<const double> Newton::penalised(const Vector& all) const {
  return {all.data(), design_.penalised() * losses_->outputs()};
}

Vector Newton::gradient() const {
  const std::size_t outputs = losses_->outputs();
  const std::vector<Index> positions = losses_->rows_with(losses_->pulls());
  const double* pulls = losses_->pulls().data();
  return design_.sweep(gather(losses_->task().rows, positions), nullptr, outputs,
                       [&](std::size_t first, std::size_t count, double* values) {
                         for (const Index i : Indices(positions).subspan(first, count)) {
                           *values++ = -pulls[i * outputs];
                           for (std::size_t k = 1; k < outputs; ++k) {
                             *values++ = -pulls[i * outputs + k];
                           }
                         }
                       });
}

Newton::Standing Newton::stand(const Vector& gradient) const {
  const Corners corners = losses_->has_corners() ? losses_->corners(z_) : Corners{loss_, 0};
  Standing standing{corners.value + regulariser_.value(penalised(weights_)),
                    std::max(corners.gap, 0.0)};
  if (!std::isfinite(standing.objective)) {
    throw DataError(
        "the fit diverged: the objective overflows. Scale the features and the targets, or lower "
        "C");
  }
  standing.by_stepping =
      regulariser_.gap(penalised(weights_), penalised(gradient), standing.objective);
  // No penalty holds a free intercept, so its share is judged by how far it may still have to go.
  const double bent = std::reduce(losses_->curvatures().begin(), losses_->curvatures().end()) /
                      static_cast<double>(losses_->task().classes);
  for (std::size_t c = penalised(gradient).size(); c < gradient.size(); ++c) {
    const double slope = std::abs(gradient[c]);
    if (slope > 0) {
      standing.by_stepping +=
          slope * (losses_->has_corners() ? 0.1 * losses_->unit() : slope / bent);
    }
  }
  return standing;
}

/// The length of the objective's shortest subgradient: under an L1 penalty, by the 1-norm.
double Newton::steepness(const Vector& gradient) const {
  const std::size_t count = penalised(gradient).size();
  double sum = 0;
  for (std::size_t c = 0; c < gradient.size(); ++c) {
    const double w = weights_[c];
    const double slope =
        c >= count ? gradient[c]
        : w == 0   ? regulariser_.beyond_corner(-gradient[c])
                   : gradient[c] + regulariser_.l2 * w + std::copysign(regulariser_.l1, w);
    sum += regulariser_.l1 > 0 ? std::abs(slope) : slope * slope;
  }
  return regulariser_.l1 > 0 ? sum : std::sqrt(sum);
}

bool Newton::is_flat_enough(const Vector& gradient, const Goal& goal) {
  if (goal.enough_slope == 0 || !is_hard_ || losses_->has_corners()) return false;
  if (!first_steepness_) {
    Newton cold(design_, losses_->task(), losses_->kind(), epsilon_);
    cold.regulariser_ = regulariser_;
    cold.restart();
    first_steepness_ = cold.steepness(cold.gradient());
  }
  return steepness(gradient) <= goal.enough_slope * *first_steepness_;
}

void Newton::sharpen(double width) {
  width_ = width;
  pulls_ = losses_->pulls();
  losses_->sharpen(pulls_, width_);
  loss_ = losses_->evaluate(z_, dz_, 0).value;
}

/// Follows a search, to judge how near its end it is.
class Newton::Watch {
 public:
  Watch(double aim, double floor) : aim_(aim), floor_(floor + 1e-290) {}

  /// `decrement` is what the last step promised. Near the end it is well above what is left, but
  /// only if that step was `thorough`.
  void note(const Standing& standing, double decrement, bool thorough) {
    scale_ = std::max(standing.objective, floor_);
    const double bound = standing.by_sharpening + standing.by_stepping;
    const bool settled = decrement <= std::max(1e-2 * allowed(), 1e-15 * scale_);
    idle_ = settled && !(bound < best_bound_ / 2) ? idle_ + 1 : 0;
    best_bound_ = std::min(best_bound_, bound);
    // A weak penalty gives a loose bound or none. The decrement stands in once that stops falling.
    const bool stands_in = thorough && (std::isinf(bound) || idle_ >= 3);
    gap_ = stands_in ? std::min(bound, standing.by_sharpening + 100 * decrement) : bound;
    doubtful_ = idle_ >= (std::isinf(bound) ? 1 : 2);
    left_ = std::min({gap_, 10 * decrement, scale_}) / scale_;
  }

  [[nodiscard]] double allowed() const { return aim_ * scale_; }
  [[nodiscard]] double gap() const { return std::min(gap_ / scale_, 1.0); }
  /// Whether the next step should be thorough.
  [[nodiscard]] bool is_doubtful() const { return doubtful_; }
  [[nodiscard]] bool is_stuck() const { return idle_ >= 20; }

  /// Far from the end, or near enough to it, a rough direction is as good as an exact one.
  [[nodiscard]] double residual_share() const {
    return std::clamp(std::max(std::sqrt(left_), 0.3 * std::sqrt(aim_ / left_)), 1e-3, 0.2);
  }

 private:
  double aim_;
  double floor_;  ///< An objective that can reach zero is not chased below this.
  double scale_ = 0;
  double gap_ = 0;
  double left_ = 0;
  double best_bound_ = HUGE_VAL;
  int idle_ = 0;
  bool doubtful_ = false;
};

FitSummary Newton::iterate(const Goal& goal) {
  FitSummary summary;
  std::optional<Watch> watch;
  bool thorough = false;
  std::uint64_t sharpened_at = 0;
  double last_by_sharpening = HUGE_VAL;
  for (double decrement = HUGE_VAL;; ++summary.iterations) {
    Vector slope = gradient();
    const Standing standing = stand(slope);
    if (!watch) {
      watch.emplace(goal.gap,
                    (regulariser_.l1 + regulariser_.l2 > 0 ? 1e-14 : 1e-3) * standing.objective);
    }
    watch->note(standing, decrement, thorough);
    summary.objective = standing.objective;
    summary.gap = watch->gap();
    is_hard_ |= summary.iterations >= 6;
    design_.executor().record_round(1, summary.gap);
    if (summary.gap <= goal.gap || decrement < goal.least_gain * standing.objective ||
        is_flat_enough(slope, goal) || (goal.is_enough && goal.is_enough(z_))) {
      break;
    }
    if (watch->is_stuck() || summary.iterations >= goal.max_iterations) {
      summary.reason =
          watch->is_stuck() ? StopReason::precision_limit : StopReason::iteration_limit;
      break;
    }
    const bool rounded = standing.by_sharpening > watch->allowed() / 2;
    const bool spent = rounded && 1e4 * decrement <= standing.by_sharpening;
    const bool sharpens =
        rounded && (standing.by_stepping <= standing.by_sharpening || (spent && thorough));
    if (sharpens) {
      // A narrower rounding takes fewer rounds, and more steps in each.
      const bool was_easy = summary.iterations - sharpened_at <= 4;
      const bool is_slow = standing.by_sharpening > last_by_sharpening / 10 || sharpened_at == 0;
      sharpen(std::max(1e-7, width_ * (!is_slow ? 1 : was_easy ? 0.25 : 0.7)));
      sharpened_at = summary.iterations;
      last_by_sharpening = standing.by_sharpening;
      slope = gradient();
    }
    thorough = !sharpens && (spent || watch->is_doubtful());
    if (thorough) smooth_step_.renew();
    const double share = thorough ? 1e-3 : losses_->has_corners() ? 0.1 : watch->residual_share();
    decrement = advance(direction_for(slope, share), slope);
    thorough |= !regulariser_.has_corners() && smooth_step_.was_exact();
  }
  summary.iterations = std::max<std::uint64_t>(summary.iterations, 1);
  return summary;
}

Vector Newton::direction_for(Vector gradient, double share) {
  if (regulariser_.has_corners()) {
    if (!corner_step_) corner_step_.emplace(design_, *losses_);
    return corner_step_->direction(weights_, gradient, regulariser_, share);
  }
  design_.ops().add_scaled(regulariser_.l2, weights_.data(), gradient.data(),
                           penalised(weights_).size());
  return smooth_step_.direction(gradient, regulariser_.l2, share);
}

/// Its value is the change from t = 0. At a corner, its slope is the one on the way there.
Along Newton::penalty_along(const Vector& direction, double t) const {
  const std::size_t count = penalised(weights_).size();
  const double squares =
      regulariser_.l2 * design_.ops().dot(direction.data(), direction.data(), count);
  const double across =
      regulariser_.l2 * design_.ops().dot(direction.data(), weights_.data(), count);
  Along along{t * (across + t * squares / 2), across + t * squares, squares};
  for (std::size_t c = 0; regulariser_.l1 > 0 && c < count; ++c) {
    if (direction[c] == 0) continue;
    const double w = weights_[c];
    const double moved = w + t * direction[c];
    const double side = std::copysign(1.0, moved != 0 ? moved : w != 0 ? w : direction[c]);
    along.value +=
        regulariser_.l1 * (w * side >= 0 ? side * t * direction[c] : std::abs(moved) - std::abs(w));
    along.slope += regulariser_.l1 * side * direction[c];
  }
  return along;
}

/// Moves to about the minimum along the direction. Returns an estimate of the gain.
double Newton::advance(const Vector& direction, const Vector& gradient) {
  const double promised = -design_.ops().dot(gradient.data(), direction.data(), gradient.size()) -
                          (regulariser_.has_corners() ? penalty_along(direction, 1).value
                                                      : penalty_along(direction, 0).slope);
  if (!std::isfinite(promised)) {
    smooth_step_.renew();
    return HUGE_VAL;
  }
  if (promised <= 0) return -promised;
  design_.multiply(losses_->task().rows, direction.data(), losses_->outputs(), dz_.data());
  // Past 1, the weights that the step makes zero would not be.
  const double longest = regulariser_.has_corners()          ? 1
                         : losses_->kind() == Loss::logistic ? 8
                                                             : 1e6;
  const double before = loss_;
  const double t = find_flat(-promised, 0.1, longest, [&](double at) {
    const Along loss = losses_->evaluate(z_, dz_, at);
    const Along penalty = penalty_along(direction, at);
    loss_ = loss.value;
    return Slope{loss.slope + penalty.slope, loss.curvature + penalty.curvature,
                 loss.value + penalty.value - before - 1e-12 * std::abs(before)};
  });
  // Rows have begun to bend that the factor knows nothing of, and it could lead straight back.
  if (t < 0.01) smooth_step_.renew();
  design_.ops().add_scaled(t, direction.data(), weights_.data(), weights_.size());
  design_.ops().add_scaled(t, dz_.data(), z_.data(), z_.size());
  return promised * std::max(t, 1.0) / 2;
}

}  // namespace margent
