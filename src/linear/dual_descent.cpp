// A free intercept asks for Σβ = 0, which no step on one β could keep. So the intercept is
// anchor + spring × Σβ, and the anchor follows it after every pass: the method of multipliers.
#include "linear/dual_descent.hpp"

#include "base/random.hpp"

namespace margent {

DualDescent::DualDescent(const Design& design, const Losses& losses, double l2,
                         const Vector& weights)
    : design_(design),
      ops_(design.ops()),
      task_(losses.task()),
      l2_(l2),
      unit_(losses.unit()),
      outputs_(losses.outputs()) {
  const Vector& centre = design.centre();
  centre_square_ = ops_.dot(centre.data(), centre.data(), centre.size()) / l2;
  const double spread = std::reduce(design.squares().begin(), design.squares().end() - 1) / l2;
  const Intercept intercept = design.intercept();
  // A stiff spring shortens every step, and a slack one leaves the intercept behind.
  spring_ = intercept.free ? 0.02 * spread + 1e-100 : intercept.constant * intercept.constant / l2;
  for (std::size_t k = 0; k < task_.classes; ++k) {
    sums_.push_back({Vector(design.width()), 0, 0,
                     intercept.free ? weights[design.width() * outputs_ + k] : 0});
  }
  geometry_.reserve(task_.rows.size());
  for (const Index index : task_.rows) {
    const auto [square, across] = design.row_products()[index];
    geometry_.push_back(
        {across / l2, std::max((square - 2 * across) / l2 + centre_square_, 0.0) + spring_});
  }
}

FitSummary DualDescent::run(const Goal& goal, double passes) {
  std::vector<Index> active = first_indices(task_.rows.size());
  const auto count = static_cast<double>(active.size());
  FitSummary summary{.reason = StopReason::iteration_limit};
  double work = 0;
  double aim = HUGE_VAL;  // Of a pass's gain, before the gap is worth another look.
  double checked_at = 0;
  for (std::uint64_t round = 0;; ++round) {
    shuffle_quickly(std::span(active), goal.seed + round);
    work += (static_cast<double>(active.size()) + 20) / count;
    const double gain = pass(active);
    if (round == 0) aim = 1e-3 * gain;
    if (gain > aim && work < std::min(passes, checked_at + 10)) continue;
    checked_at = work += 0.5;
    measure(summary, goal, active);
    if (summary.gap <= goal.gap) summary.reason = StopReason::converged;
    if (summary.gap <= goal.gap || work >= passes) break;
    aim = gain * std::clamp(0.5 * goal.gap / summary.gap, 1e-3, 0.5);
  }
  summary.iterations = std::min(goal.max_iterations, static_cast<std::uint64_t>(work));
  return summary;
}

Vector DualDescent::weights() const {
  Vector weights(design_.size() * outputs_);
  const double constant = design_.intercept().constant;
  for (std::size_t k = 0; k < sums_.size(); ++k) {
    const Sums& sums = sums_[k];
    const double share = sums.total / l2_;
    for (std::size_t j = 0; j < design_.width(); ++j) {
      const double weight = sums.uncentred[j] - share * design_.centre()[j];
      weights[j * outputs_ + k] = design_.squares()[j] > 0 ? weight : 0;
    }
    weights[design_.width() * outputs_ + k] =
        constant == 0 ? 0 : (sums.anchor + spring_ * sums.total) / constant;
  }
  return weights;
}

/// Returns a lower bound on the gain, and sets aside the rows that seem settled.
double DualDescent::pass(std::vector<Index>& active) {
  constexpr std::size_t ahead = 3;
  const bool is_large =
      task_.rows.size() > 30'000;  // What is kept for each row outgrows the cache.
  gain_ = 0;
  largest_force_ = 0;
  std::size_t kept = 0;
  for (std::size_t at = 0; at < active.size(); ++at) {
    if (at % 256 == 0) design_.executor().checkpoint();
    if (is_large && at + 3 * ahead < active.size()) {
      // Each stage needs what the one before has fetched.
      __builtin_prefetch(&task_.rows[active[at + 3 * ahead]]);
      const Index soon = active[at + 2 * ahead];
      design_.table().prefetch_start(task_.rows[soon]);
      __builtin_prefetch(&geometry_[soon]);
      __builtin_prefetch(&task_.targets[soon]);
      prefetch(soon);
    }
    if (at + ahead < active.size()) design_.table().prefetch(task_.rows[active[at + ahead]]);
    const Index i = active[at];
    active[kept] = i;
    kept += improve(i, row(i)) ? 1 : 0;
  }
  active.resize(kept);
  slack_ = largest_force_ * 0.1;
  for (Sums& sums : sums_) sums.anchor += design_.intercept().free ? spring_ * sums.total : 0;
  return gain_;
}

/// Finds the duality gap over all rows, and which of them are not settled.
void DualDescent::measure(FitSummary& summary, const Goal& goal, std::vector<Index>& active) {
  const Vector w = weights();
  Vector z(task_.rows.size() * outputs_);
  design_.multiply(task_.rows, w.data(), outputs_, z.data());
  Corners sum{l2_ / 2 * ops_.dot(w.data(), w.data(), design_.penalised() * outputs_), 0};
  for (const Sums& sums : sums_) {
    sum.gap += design_.intercept().free ? std::abs(sums.total) * unit_ * std::sqrt(goal.gap) : 0;
  }
  active.clear();
  for (Index i = 0; i < task_.rows.size(); ++i) {
    if (review(i, &z[i * outputs_], sum)) active.push_back(i);
  }
  summary.objective = sum.value;
  summary.gap = sum.gap <= 0 ? 0 : std::min(1.0, sum.gap / sum.value);
  design_.executor().record_round(1, summary.gap);
}

}  // namespace margent
