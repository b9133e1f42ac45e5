// The step on one row's dual variables, for each kind of loss.
#include "linear/dual_descent.hpp"

namespace margent {
namespace {

class RampDescent final : public DualDescent {
 public:
  RampDescent(const Design& design, const Losses& losses, double epsilon, double l2,
              const Vector& weights, Vector& betas)
      : DualDescent(design, losses, l2, weights), epsilon_(epsilon), betas_(betas) {
    ramps_.reserve(task_.rows.size());
    for (Index i = 0; i < task_.rows.size(); ++i) {
      ramps_.emplace_back(losses.kind(), task_.targets[i], task_.costs[i]);
      if (betas[i] != 0) move(i, row(i), 0, betas[i]);
    }
  }

 private:
  bool improve(Index i, const Row& x) override {
    const double error = task_.targets[i] - value(i, x, 0);
    const double best = ramps_[i].pull(error + stiffness(i) * betas_[i], epsilon_, stiffness(i));
    if (best == betas_[i]) return may_move(i, error);
    count_step(best - betas_[i], stiffness(i) + ramps_[i].softness);
    move(i, x, 0, best - betas_[i]);
    betas_[i] = best;
    return true;
  }

  bool review(Index i, const double* z, Corners& sum) override {
    const Ramp& ramp = ramps_[i];
    const double error = task_.targets[i] - *z;
    const double loss = ramp.worth(ramp.pull(error, epsilon_), error, epsilon_);
    sum.value += loss;
    sum.gap += loss - ramp.worth(betas_[i], error, epsilon_);
    return may_move(i, error);
  }

  void prefetch(Index i) const override {
    __builtin_prefetch(&ramps_[i]);
    __builtin_prefetch(&betas_[i]);
  }

  [[nodiscard]] bool may_move(Index i, double error) const {
    const Ramp& ramp = ramps_[i];
    const double beta = betas_[i];
    const double force = error - ramp.softness * beta;
    return (beta < ramp.highest && force - (beta < 0 ? -epsilon_ : epsilon_) >= -slack_) ||
           (beta > ramp.lowest && force + (beta > 0 ? -epsilon_ : epsilon_) <= slack_);
  }

  double epsilon_;
  Vector& betas_;
  std::vector<Ramp> ramps_;
};

/// A row's β is its cost times (1 for its own class, less p), for a distribution p.
class CrammerSingerDescent final : public DualDescent {
 public:
  CrammerSingerDescent(const Design& design, const Losses& losses, double l2, const Vector& weights,
                       Vector& betas)
      : DualDescent(design, losses, l2, weights),
        outputs_(losses.outputs()),
        betas_(betas),
        in_play_(betas.size(), 1) {
    for (std::size_t at = 0; at < betas.size(); ++at) {
      const auto i = static_cast<Index>(at / outputs_);
      if (betas[at] != 0) move(i, row(i), at % outputs_, betas[at]);
    }
  }

 private:
  [[nodiscard]] double own(Index i, std::size_t k) const {
    return static_cast<double>(k) == task_.targets[i] ? 1 : 0;
  }
  [[nodiscard]] double share(Index i, std::size_t k) const {
    return own(i, k) - betas_[i * outputs_ + k] / task_.costs[i];
  }

  void prefetch(Index i) const override {
    __builtin_prefetch(&betas_[i * outputs_]);
    __builtin_prefetch(&in_play_[i * outputs_]);
    __builtin_prefetch(&task_.costs[i]);
  }

  /// Leaves in play the classes that have a share, or nearly deserve one. Returns whether two are.
  bool narrow(Index i) {
    double least = HUGE_VAL;
    for (std::size_t c = 0; c < classes_.size(); ++c) {
      if (share(i, classes_[c]) > 0) least = std::min(least, violations_[c]);
    }
    std::size_t left = 0;
    for (std::size_t c = 0; c < classes_.size(); ++c) {
      left += in_play_[i * outputs_ + classes_[c]] = violations_[c] >= least - slack_ ? 1 : 0;
    }
    return left > 1;
  }

  bool improve(Index i, const Row& x) override {
    classes_.clear();
    violations_.clear();
    shares_.clear();
    const double cost = task_.costs[i];
    const double width = std::max(stiffness(i) * cost, 1e-12);
    for (Index k = 0; k < task_.classes; ++k) {
      if (in_play_[i * outputs_ + k] == 0) continue;
      classes_.push_back(k);
      violations_.push_back(value(i, x, k) + 1 - own(i, k));
      shares_.push_back(share(i, k) + (violations_.back() - violations_[0]) / width);
    }
    const bool unsettled = narrow(i);
    if (project_on_simplex(shares_) == 1) {
      for (double& share : shares_) share = share > 0 ? 1 : 0;
    }
    for (std::size_t c = 0; c < classes_.size(); ++c) {
      double& beta = betas_[i * outputs_ + classes_[c]];
      const double best = cost * (own(i, classes_[c]) - shares_[c]);
      if (best == beta) continue;
      count_step(best - beta, stiffness(i));
      move(i, x, classes_[c], best - beta);
      beta = best;
    }
    return unsettled;
  }

  bool review(Index i, const double* z, Corners& sum) override {
    classes_.resize(task_.classes);
    std::iota(classes_.begin(), classes_.end(), 0);
    violations_.resize(task_.classes);
    const auto own_class = static_cast<std::size_t>(task_.targets[i]);
    for (const Index k : classes_) violations_[k] = z[k] + 1 - own(i, k);
    sum.add_crammer_singer(z, &betas_[i * outputs_], task_.classes, own_class, task_.costs[i]);
    return narrow(i);
  }

  std::size_t outputs_;
  Vector& betas_;
  std::vector<std::uint8_t> in_play_;
  // Of the row in hand, for its classes in play.
  std::vector<Index> classes_;
  Vector violations_;
  Vector shares_;
};

}  // namespace

std::unique_ptr<DualDescent> make_dual_descent(const Design& design, const Losses& losses,
                                               double epsilon, double l2, const Vector& weights,
                                               Vector& betas) {
  if (losses.task().classes > 1) {
    return std::make_unique<CrammerSingerDescent>(design, losses, l2, weights, betas);
  }
  return std::make_unique<RampDescent>(design, losses, epsilon, l2, weights, betas);
}

}  // namespace margent
