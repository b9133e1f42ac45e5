#include "linear/newton.hpp"

#include <cstdio>
#include "linear/dual_descent.hpp"
#include "margent/error.hpp"
#include "optimize/line_search.hpp"

namespace margent {

Newton::Newton(const Design& design, const LinearTask& task, Loss kind, double epsilon)
    : design_(design),
      epsilon_(epsilon),
      losses_(make_losses(task, kind, epsilon, design.executor())),
      smooth_step_(design, *losses_),
      weights_(design.size() * losses_->outputs()),
      z_(losses_->size()),
      dz_(z_.size()),
      pulls_(z_.size()) {
  if (!is_classifier(LinearOptions{.loss = kind})) weights_.back() = mean_target(design, task.targets, task.costs);
}

FitSummary Newton::solve(const Regulariser& regulariser, const Goal& goal) {
  regulariser_ = regulariser;
  width_ = solved_before_ ? std::min(1.0, 1e3 * width_) : 1;
  if (const std::optional<FitSummary> summary = try_dual_descent(goal)) return *summary;
  restart();
  solved_before_ = true;
  const FitSummary summary = iterate(goal);
  pulls_ = losses_->pulls();
  return summary;
}

void Newton::restart() {
  const auto is_zero = [](double weight) { return weight == 0; };
  if (losses_->outputs() == 1 && std::all_of(weights_.begin(), weights_.end() - 1, is_zero)) {
    std::fill_n(z_.begin(), losses_->task().rows.size(), design_.intercept().constant * weights_.back());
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
  if (!square_fits(design_, size)) return 100 * corners;
  const double factor = gram_row_cycles(design_, size, Curvature::precision_for(size, false)) +
                        std::pow(static_cast<double>(size), 3) / 10 / static_cast<double>(losses_->task().rows.size());
  const double passes = factor / (40 + 2 * design_.row_cycles(losses_->outputs()));
  return passes < 5 ? 0 : passes * corners;
}

// Where H is dear, steps on one dual variable at a time are often all that it takes. If they are
// not, they have at least found the few rows that matter.
std::optional<FitSummary> Newton::try_dual_descent(const Goal& goal) {
  if (regulariser_.has_corners() || regulariser_.l2 == 0 || losses_->kind() == Loss::logistic) return std::nullopt;
  const double passes = std::min(dual_passes(), static_cast<double>(goal.max_iterations));
  if (passes < 5) return std::nullopt;
  const auto descent = make_dual_descent(design_, *losses_, epsilon_, regulariser_.l2, weights_, pulls_);
  const FitSummary summary = descent->run(goal, passes);
  weights_ = descent->weights();
  if (std::getenv("TRACE")) std::fprintf(stderr, "dual passes %g used %d gap %g obj %.10g t %.4f\n", passes, int(summary.iterations), summary.gap, summary.objective, design_.executor().seconds());
  if (summary.reason == StopReason::converged) return summary;
  width_ = std::clamp(10 * std::sqrt(summary.gap), 1e-2, 1.0);
  return std::nullopt;
}

double Newton::objective(const Regulariser& regulariser) {
  restart();
  return regulariser.value(penalised(weights_)) + (losses_->has_corners() ? losses_->corners(z_).value : loss_);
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
                           for (std::size_t k = 1; k < outputs; ++k) *values++ = -pulls[i * outputs + k];
                         }
                       });
}

Newton::Standing Newton::stand(const Vector& gradient) const {
  const Corners corners = losses_->has_corners() ? losses_->corners(z_) : Corners{loss_, 0};
  Standing standing{corners.value + regulariser_.value(penalised(weights_)), std::max(corners.gap, 0.0)};
  if (!std::isfinite(standing.objective)) {
    throw DataError("the fit diverged: the objective overflows. Scale the features and the targets, or lower C");
  }
  standing.by_stepping = regulariser_.gap(penalised(weights_), penalised(gradient), standing.objective);
  // No penalty holds a free intercept, so its share is judged by how far it may still have to go.
  const double bent = std::reduce(losses_->curvatures().begin(), losses_->curvatures().end()) / static_cast<double>(losses_->task().classes);
  for (std::size_t c = penalised(gradient).size(); c < gradient.size(); ++c) {
    const double slope = std::abs(gradient[c]);
    if (slope > 0) standing.by_stepping += slope * (losses_->has_corners() ? 0.1 * losses_->unit() : slope / bent);
  }
  return standing;
}

void Newton::sharpen(double width) {
  width_ = width;
  pulls_ = losses_->pulls();
  losses_->sharpen(pulls_, width_);
  loss_ = losses_->evaluate(z_, dz_, 0).value;
}

FitSummary Newton::iterate(const Goal& goal) {
  // A narrower rounding takes fewer rounds, and more steps in each.
  constexpr double narrowing = 0.25;
  constexpr std::uint64_t easy_steps = 4;
  constexpr double least_width = 1e-7;
  FitSummary summary{.reason = StopReason::iteration_limit};
  double decrement = HUGE_VAL;  // What the last step promised. Near the end it is above what is left.
  std::uint64_t sharpened_at = 0;
  double best_gap = HUGE_VAL;
  double floor = 0;  // An objective that can reach zero is not chased below this.
  for (int idle = 0;; ++summary.iterations) {
    Vector slope = gradient();
    const Standing standing = stand(slope);
    if (summary.iterations == 0) floor = 1e-10 * standing.objective + 1e-290;
    const double scale = std::max(standing.objective, floor);
    const double allowed = goal.gap * scale;
    double gap = standing.by_sharpening + standing.by_stepping;
    // A weak penalty gives a loose bound or none. The decrement stands in once that stops falling.
    idle = decrement <= 1e-2 * allowed && !(gap < best_gap / 2) ? idle + 1 : 0;
    best_gap = std::min(best_gap, gap);
    if (idle >= (std::isinf(gap) ? 1 : 3)) gap = standing.by_sharpening + decrement;
    summary.objective = standing.objective;
    summary.gap = std::min(gap / scale, 1.0);
    design_.executor().record_round(1, summary.gap);
    if (std::getenv("TRACE")) std::fprintf(stderr, "it %d obj %.10g sharp %.2g step %.2g dec %.2g width %.2g bent %zu t %.4f\n", int(summary.iterations), standing.objective, standing.by_sharpening/scale, standing.by_stepping/scale, decrement/scale, width_, losses_->rows_with(losses_->curvatures()).size(), design_.executor().seconds());
    if (gap <= allowed || (goal.is_enough && goal.is_enough(z_))) {
      summary.reason = StopReason::converged;
    } else if (idle >= 30) {
      summary.reason = StopReason::precision_limit;
    }
    if (summary.reason != StopReason::iteration_limit || summary.iterations >= goal.max_iterations) break;

    if (standing.by_sharpening > allowed / 2 &&
        std::min(standing.by_stepping * 0.1, 50 * decrement) <= standing.by_sharpening) {
      const bool easy = summary.iterations - sharpened_at <= easy_steps;
      sharpen(std::max(least_width, (easy ? narrowing : 0.7) * width_));
      sharpened_at = summary.iterations;
      slope = gradient();
    }
    // Far from the end, or near enough to it, a rough direction is as good as an exact one.
    const double left = std::min({gap, 10 * decrement, scale}) / scale;
    const double share = losses_->has_corners() ? 0.1 : std::clamp(std::max(std::sqrt(left), 0.3 * std::sqrt(goal.gap / left)), 1e-3, 0.2);
    decrement = advance(direction_for(slope, share), slope);
  }
  summary.iterations = std::max<std::uint64_t>(summary.iterations, 1);
  return summary;
}

Vector Newton::direction_for(Vector gradient, double share) {
  if (regulariser_.has_corners()) {
    if (!corner_step_) corner_step_.emplace(design_, *losses_);
    return corner_step_->direction(weights_, gradient, regulariser_, share);
  }
  design_.ops().add_scaled(regulariser_.l2, weights_.data(), gradient.data(), penalised(weights_).size());
  return smooth_step_.direction(gradient, regulariser_.l2, share);
}

/// Its value is the change from t = 0. At a corner, its slope is the one on the way there.
Along Newton::penalty_along(const Vector& direction, double t) const {
  const std::size_t count = penalised(weights_).size();
  const double squares = regulariser_.l2 * design_.ops().dot(direction.data(), direction.data(), count);
  const double across = regulariser_.l2 * design_.ops().dot(direction.data(), weights_.data(), count);
  Along along{t * (across + t * squares / 2), across + t * squares, squares};
  for (std::size_t c = 0; regulariser_.l1 > 0 && c < count; ++c) {
    if (direction[c] == 0) continue;
    const double w = weights_[c];
    const double moved = w + t * direction[c];
    const double side = std::copysign(1.0, moved != 0 ? moved : w != 0 ? w : direction[c]);
    along.value += regulariser_.l1 * (w * side >= 0 ? side * t * direction[c] : std::abs(moved) - std::abs(w));
    along.slope += regulariser_.l1 * side * direction[c];
  }
  return along;
}

/// Moves to about the minimum along the direction. Returns an estimate of the gain.
double Newton::advance(const Vector& direction, const Vector& gradient) {
  const double promised = -design_.ops().dot(gradient.data(), direction.data(), gradient.size()) -
                          (regulariser_.has_corners() ? penalty_along(direction, 1).value : penalty_along(direction, 0).slope);
  if (!(promised > 0)) return 0;
  design_.multiply(losses_->task().rows, direction.data(), losses_->outputs(), dz_.data());
  // Past 1, the weights that the step makes zero would not be.
  const double longest = regulariser_.has_corners() ? 1 : losses_->kind() == Loss::logistic ? 8 : 1e6;
  const double t = find_flat(-promised, 0.1, longest, [&](double at) {
    const Along loss = losses_->evaluate(z_, dz_, at);
    const Along penalty = penalty_along(direction, at);
    loss_ = loss.value;
    return Slope{loss.slope + penalty.slope, loss.curvature + penalty.curvature};
  });
  design_.ops().add_scaled(t, direction.data(), weights_.data(), weights_.size());
  design_.ops().add_scaled(t, dz_.data(), z_.data(), z_.size());
  return promised * std::max(t, 1.0) / 2;
}

}  // namespace margent
