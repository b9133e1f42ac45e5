#include "linear/norm_bound.hpp"

#include <cmath>

namespace margent {
namespace {

struct Attempt {
  double log_alpha = 0;
  std::vector<Fitted> fitted;
  double penalty = 0;
};

/// (1 - share) × a + share × b, with the alphas and the losses mixed alike.
std::vector<Fitted> mix(std::vector<Fitted> a, const std::vector<Fitted>& b, double share) {
  const auto move = [&](double& from, double to) { from += share * (to - from); };
  for (std::size_t k = 0; k < a.size(); ++k) {
    for (std::size_t j = 0; j < a[k].weights.size(); ++j) move(a[k].weights[j], b[k].weights[j]);
    move(a[k].output.bias, b[k].output.bias);
    move(a[k].output.alpha, b[k].output.alpha);
    FitSummary& summary = a[k].output.summary;
    move(summary.objective, b[k].output.summary.objective);
    summary.reason = std::max(summary.reason, b[k].output.summary.reason);
  }
  return a;
}

/// Whether a weaker penalty than the last has nothing to gain, after so many trials.
bool is_unbounded(const Attempt& last, const Attempt& before, int trials) {
  const LinearOutput& output = last.fitted[0].output;
  if (output.summary.objective <= 1e-8 * output.alpha * last.penalty) return true;
  // Under a loss with corners the weights can rest for a while, and then move on.
  return trials >= (last.penalty > 0 && last.penalty <= before.penalty * (1 + 1e-9) ? 8 : 100);
}

}  // namespace

std::vector<Fitted> solve_within(double allowed,
                                 const std::function<std::vector<Fitted>(double)>& solve,
                                 const std::function<double(const std::vector<Fitted>&)>& penalty) {
  constexpr int most_trials = 100;
  constexpr double stride = 2.5;  // Of log alpha, until the bound lies between two trials.
  const auto attempt = [&](double log_alpha) {
    Attempt trial{log_alpha, solve(std::exp(log_alpha))};
    trial.penalty = penalty(trial.fitted);
    for (Fitted& one : trial.fitted) {
      one.output.summary.objective -=
          one.output.alpha * trial.penalty / static_cast<double>(trial.fitted.size());
    }
    return trial;
  };

  Attempt inside = attempt(0);
  Attempt outside = inside;
  while (inside.penalty > allowed) {
    outside = std::move(inside);
    inside = attempt(outside.log_alpha + stride);
  }
  for (int trials = 0; outside.penalty <= allowed; ++trials) {
    if (is_unbounded(outside, inside, trials)) {
      for (Fitted& one : outside.fitted) one.output.alpha = 0;
      return outside.fitted;
    }
    inside = std::move(outside);
    outside = attempt(inside.log_alpha - stride);
  }

  for (int trial = 0; trial < most_trials && inside.log_alpha - outside.log_alpha > 1e-7 &&
                      outside.penalty - inside.penalty > 1e-7 * allowed;
       ++trial) {
    const double share = (allowed - inside.penalty) / (outside.penalty - inside.penalty);
    // Overshooting the interpolated point a little brings the far end in too.
    const double aim =
        trial % 3 == 2 ? 0.5 : std::clamp(share + (share < 0.5 ? 0.01 : -0.01), 0.01, 0.99);
    Attempt middle = attempt(std::lerp(inside.log_alpha, outside.log_alpha, aim));
    (middle.penalty <= allowed ? inside : outside) = std::move(middle);
  }
  // Where the penalty jumps at one alpha, all the points between are optimal too. The penalty is
  // convex, so this one is within the bound.
  return mix(std::move(inside.fitted), outside.fitted,
             (allowed * (1 - 1e-14) - inside.penalty) / (outside.penalty - inside.penalty));
}

}  // namespace margent
