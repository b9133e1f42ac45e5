#include "optimize/minimize.hpp"

#include <cmath>
#include <deque>

#include "base/message.hpp"
#include "base/random.hpp"
#include "data/validation.hpp"
#include "optimize/cholesky.hpp"
#include "optimize/line_search.hpp"

namespace margent {
namespace {

using Numbers = std::vector<double>;

/// Calls `take(j, above, below, distance)` with `at` on both sides of x along each variable. A
/// small start is a sign of a small scale.
template <class At, class Take>
void differentiate(std::span<const double> x, std::span<const double> start, double share,
                   const At& at, Take take) {
  Numbers moved(x.begin(), x.end());
  for (std::size_t j = 0; j < x.size(); ++j) {
    const double reach =
        share *
        std::max(std::abs(x[j]), start[j] == 0 ? 1 : std::clamp(std::abs(start[j]), 1e-3, 1.0));
    moved[j] = x[j] + reach;
    const auto above = at(moved);
    moved[j] = x[j] - reach;
    take(j, above, at(moved), (x[j] + reach) - moved[j]);
    moved[j] = x[j];
  }
}

class Descent {
 public:
  Descent(const Evaluate& evaluate, const Objective& extras, const MinimizeOptions& options,
          Executor& executor)
      : evaluate_(evaluate),
        extras_(extras),
        options_(options),
        executor_(executor),
        ops_(ops_for(executor.execution())) {}

  Minimum run(std::span<const double> start) {
    start_ = start;
    now_ = place_at({start.begin(), start.end()});
    if (!is_finite(now_)) {
      throw DataError("the function and its gradient must be finite at the start");
    }
    first_value_ = now_.value;
    Minimum minimum{{}, {.reason = StopReason::iteration_limit, .gap = HUGE_VAL}, {}};
    FitSummary& summary = minimum.summary;
    for (;; ++summary.iterations) {
      const double slope = length_of(now_.gradient);
      if (options_.trace) minimum.trace.push_back({now_.x, now_.value, slope});
      if (options_.stop == StopRule::gradient || (slope == 0 && searches())) summary.gap = slope;
      executor_.record_round(1, summary.gap);
      if (summary.gap <= options_.tol) summary.reason = StopReason::converged;
      if (summary.gap <= options_.tol || summary.iterations >= options_.max_iterations) break;

      Place next = searches() ? search_along(direction()) : take_fixed_steps(summary.iterations);
      check_bounded(next);
      Numbers step = difference(next.x, now_.x);
      if (misled_ || (searches() && length_of(step) == 0 && options_.stop == StopRule::gradient)) {
        summary.reason = StopReason::precision_limit;
        break;
      }
      summary.gap =
          options_.stop == StopRule::step ? length_of(step) : std::abs(next.value - now_.value);
      if (options_.method == Optimizer::lbfgs) {
        remember(std::move(step), difference(next.gradient, now_.gradient));
      }
      now_ = std::move(next);
    }
    const double noise = options_.method == Optimizer::stochastic ? 100 : 1e-9;
    if (!searches() && now_.value > first_value_ + noise * std::abs(first_value_)) {
      throw divergence();
    }
    minimum.x = std::move(now_.x);
    summary.objective = now_.value;
    summary.seconds = executor_.seconds();
    return minimum;
  }

 private:
  struct Place {
    Numbers x;
    double value = 0;
    Numbers gradient;
  };
  /// A step, and the change in the gradient over it.
  struct Secant {
    Numbers step;
    Numbers change;
    double product;
  };

  [[nodiscard]] bool searches() const {
    return options_.method != Optimizer::gradient && options_.method != Optimizer::stochastic;
  }
  [[nodiscard]] double dot(const Numbers& a, const Numbers& b) const {
    return ops_.dot(a.data(), b.data(), a.size());
  }
  [[nodiscard]] double length_of(const Numbers& a) const { return std::sqrt(dot(a, a)); }
  [[nodiscard]] Numbers moved(Numbers from, double t, const Numbers& direction) const {
    ops_.add_scaled(t, direction.data(), from.data(), from.size());
    return from;
  }
  [[nodiscard]] Numbers difference(const Numbers& a, const Numbers& b) const {
    return moved(a, -1, b);
  }
  [[nodiscard]] bool is_finite(const Place& place) const {
    return std::isfinite(place.value) && std::isfinite(length_of(place.gradient));
  }

  [[nodiscard]] Place place_at(Numbers x) const {
    executor_.checkpoint();
    Place place{std::move(x), 0, {}};
    place.gradient.resize(place.x.size());
    place.value = evaluate_(place.x, place.gradient);
    return place;
  }

  [[nodiscard]] DataError divergence() const {
    if (searches() || now_.value < first_value_ - 1e12 * (1 + std::abs(first_value_))) {
      return DataError("the search diverged: the function seems to have no minimum");
    }
    return DataError(message("the descent diverged: the step ", options_.step.value_or(usual_step),
                             " is too large for this function"));
  }

  void check_bounded(const Place& place) const {
    if (!is_finite(place) || !std::ranges::all_of(place.x, is_usable) ||
        place.value > first_value_ + 1e12 * (1 + std::abs(first_value_))) {
      throw divergence();
    }
    if (place.value < first_value_ - 1e50 * (1 + std::abs(first_value_))) throw divergence();
  }

  Place take_fixed_steps(std::uint64_t pass) {
    const double step =
        options_.step.value_or(usual_step) / (1 + options_.decay * static_cast<double>(pass));
    if (options_.method == Optimizer::gradient) {
      return place_at(moved(now_.x, -step, now_.gradient));
    }
    std::vector<Index> order = first_indices(extras_.samples);
    shuffle_quickly(std::span(order), options_.seed * 0x10001 + pass);
    Numbers x = now_.x;
    Numbers gradient(x.size());
    for (std::size_t batch = 0; batch * options_.batch_size < order.size(); ++batch) {
      executor_.checkpoint();
      extras_.batch_gradient(x, piece_of(Indices(order), batch, options_.batch_size), gradient);
      x = moved(std::move(x), -step, gradient);
      if (!std::ranges::all_of(x, is_usable)) throw divergence();
    }
    return place_at(std::move(x));
  }

  Place search_along(const Numbers& direction) {
    const double initial = dot(now_.gradient, direction);
    if (!(initial < 0)) return now_;
    const double share = options_.method == Optimizer::steepest ? 1e-6 : 0.9;
    Place place;
    const double t = find_flat(initial, share, 1e30, [&](double at) {
      place = place_at(moved(now_.x, at, direction));
      if (place.value == -HUGE_VAL) throw divergence();
      const double rise =
          is_finite(place) ? place.value - now_.value - 1e-14 * std::abs(now_.value) : HUGE_VAL;
      const double slope = dot(place.gradient, direction);
      return Slope{rise <= 0 || (slope > 0 && std::isfinite(rise)) ? slope : HUGE_VAL, 0, rise};
    });
    if (t >= 1e30) throw divergence();
    const double scale = std::abs(now_.value) + (first_value_ - now_.value);
    misled_ = place.value >= now_.value - 1e-14 * scale &&
              dot(place.gradient, direction) < 0.95 * initial &&
              (options_.stop == StopRule::gradient || -initial > 1e-4 * scale);
    last_length_ = t * length_of(direction);
    return place;
  }

  Numbers direction() {
    if (options_.method == Optimizer::newton) return newton_direction();
    Numbers direction = moved(Numbers(now_.x.size()), -1, now_.gradient);
    Numbers shares(secants_.size());
    for (std::size_t i = secants_.size(); i-- > 0;) {
      shares[i] = dot(secants_[i].step, direction) / secants_[i].product;
      direction = moved(std::move(direction), -shares[i], secants_[i].change);
    }
    const double scale = secants_.empty() ? last_length_ / length_of(direction)
                                          : secants_.back().product /
                                                dot(secants_.back().change, secants_.back().change);
    for (double& entry : direction) entry *= scale;
    for (std::size_t i = 0; i < secants_.size(); ++i) {
      const double back = dot(secants_[i].change, direction) / secants_[i].product;
      direction = moved(std::move(direction), shares[i] - back, secants_[i].step);
    }
    return direction;
  }

  void remember(Numbers step, Numbers change) {
    constexpr std::size_t memory = 10;
    const double product = dot(step, change);
    if (!(product > 1e-12 * length_of(step) * length_of(change))) return;
    if (secants_.size() == memory) secants_.pop_front();
    secants_.push_back({std::move(step), std::move(change), product});
  }

  [[nodiscard]] Numbers hessian() const {
    const std::size_t size = now_.x.size();
    Numbers hessian(size * size);
    if (extras_.hessian) {
      extras_.hessian(now_.x, hessian);
    } else {
      differentiate(
          now_.x, start_, 1e-4, [&](const Numbers& x) { return place_at(x).gradient; },
          [&](std::size_t j, const Numbers& above, const Numbers& below, double distance) {
            ops_.add_scaled(1 / distance, difference(above, below).data(), &hessian[j * size],
                            size);
          });
    }
    if (!std::isfinite(length_of(hessian))) {
      throw DataError("the search diverged: the second derivatives are not finite");
    }
    return hessian;
  }

  [[nodiscard]] Numbers newton_direction() const {
    const std::size_t size = now_.x.size();
    const Numbers second = hessian();
    Cholesky factor(size, ops_);
    for (double damping = 0; factor.size() < size;
         damping =
             std::max(10 * damping, 1e-6 * length_of(second) + 1e-12 * length_of(now_.gradient))) {
      factor.clear();
      for (std::size_t j = 0; j == factor.size() && j < size; ++j) {
        executor_.checkpoint();
        Numbers column(&second[j * size], &second[j * size + j]);
        const double pivot = second[j * size + j] + damping - factor.forward(column);
        if (pivot > 1e-14 * std::abs(second[j * size + j])) factor.append(column, std::sqrt(pivot));
      }
    }
    Numbers direction = moved(Numbers(size), -1, now_.gradient);
    factor.solve(direction);
    return direction;
  }

  static constexpr double usual_step = 0.01;

  const Evaluate& evaluate_;
  const Objective& extras_;
  const MinimizeOptions& options_;
  Executor& executor_;
  const Ops& ops_;
  std::span<const double> start_;
  Place now_;
  bool misled_ = false;  ///< The gradient promised a fall that the last search could not find.
  double first_value_ = 0;
  double last_length_ = 1;
  std::deque<Secant> secants_;
};

}  // namespace

void MinimizeOptions::validate() const {
  const bool fixed = method == Optimizer::gradient || method == Optimizer::stochastic;
  if (step) require_positive("step", *step);
  require_not_negative("decay", decay);
  require_not_negative("tol", tol);
  require(batch_size > 0, "batch_size", "positive", 0);
  if (!fixed && (step || decay > 0)) {
    throw OptionError("step and decay apply only to the gradient and stochastic methods");
  }
  if (method != Optimizer::stochastic && batch_size > 1) {
    throw OptionError("batch_size applies only to the stochastic method");
  }
}

Minimum minimize_with(const Evaluate& evaluate, const Objective& extras,
                      std::span<const double> start, const MinimizeOptions& options,
                      Executor& executor) {
  return Descent(evaluate, extras, options, executor).run(start);
}

Minimum minimize(const Objective& objective, std::span<const double> start,
                 const MinimizeOptions& options, const Execution& execution) {
  options.validate();
  const bool stochastic = options.method == Optimizer::stochastic;
  if (!objective.value || start.empty()) {
    throw OptionError("minimize needs a function, and a start with at least one variable");
  }
  if (stochastic != static_cast<bool>(objective.batch_gradient) ||
      (stochastic && (objective.samples == 0 || objective.samples > max_rows))) {
    throw OptionError(
        "the stochastic method, and no other, takes a batch gradient and the number of samples");
  }
  if (objective.hessian && options.method != Optimizer::newton) {
    throw OptionError("only Newton's method takes second derivatives");
  }
  if (options.method == Optimizer::newton && start.size() > max_newton_variables) {
    throw OptionError(message("Newton's method takes at most ", max_newton_variables,
                              " variables, got ", start.size()));
  }
  const std::vector<Index> everyone = first_indices(stochastic ? objective.samples : 0);
  const auto evaluate = [&](std::span<const double> x, Numbers& gradient) {
    if (objective.gradient) {
      objective.gradient(x, gradient);
    } else if (stochastic) {
      objective.batch_gradient(x, everyone, gradient);
    } else {
      differentiate(x, start, 6e-6, objective.value,
                    [&](std::size_t j, double above, double below, double distance) {
                      gradient[j] = (above - below) / distance;
                    });
    }
    return objective.value(x);
  };
  Executor executor(execution);
  return minimize_with(evaluate, objective, start, options, executor);
}

}  // namespace margent
