// Coordinate descent on a matrix, with Newton steps on the weights that are not zero when it
// crawls.
#include "linear/corner_step.hpp"

namespace margent {
namespace {

class MatrixDescent {
 public:
  MatrixDescent(const CornerProblem& problem, const Square& hessian, const Design& design)
      : problem_(problem),
        hessian_(hessian),
        design_(design),
        weights_(problem.weights),
        gradient_(problem.gradient),
        floors_(problem.floors) {
    // A flat direction, as among dependent columns, then gets a finite step.
    for (std::size_t c = 0; c < size(); ++c) floors_[c] += 1e-12 * hessian.at(c, c);
  }

  Vector run() && {
    constexpr std::size_t most_passes = 2000;
    constexpr std::size_t most_jumps = 30;
    // A pass here costs far less than the outer step that would make up for it.
    const double share = 1e-4 * problem_.share;
    double total = 0;
    std::size_t jumps = 0;
    for (std::size_t passes = 0, since = 0; passes < most_passes && jumps < most_jumps; ++passes) {
      design_.executor().checkpoint();
      const double gain = pass();
      total += gain;
      const double used =
          static_cast<double>(size()) - static_cast<double>(std::ranges::count(weights_, 0.0));
      const bool due =
          static_cast<double>(++since) > 2 + used * used / static_cast<double>(4 * size());
      if (gain <= share * total && (since == 1 || gain <= 1e-4 * share * total)) break;
      if (!due) continue;
      total += jump();
      since = 0;
      ++jumps;
    }
    return std::move(weights_);
  }

 private:
  [[nodiscard]] std::size_t size() const { return weights_.size(); }
  [[nodiscard]] Regulariser penalty_of(std::size_t c) const {
    return c < problem_.penalised ? problem_.regulariser : Regulariser();
  }

  void move(std::size_t c, double weight) {
    const double change = weight - weights_[c];
    weights_[c] = weight;
    design_.ops().add_scaled(change, hessian_.row(c), gradient_.data(), size());
    gradient_[c] += change * floors_[c];
  }

  /// Returns a lower bound on the fall in the objective.
  double pass() {
    double gain = 0;
    for (std::size_t c = 0; c < size(); ++c) {
      const double curvature = hessian_.at(c, c) + floors_[c];
      const double best =
          penalty_of(c).best_weight(curvature * weights_[c] - gradient_[c], curvature);
      if (best == weights_[c] || !std::isfinite(best)) continue;
      gain += curvature / 2 * (best - weights_[c]) * (best - weights_[c]);
      move(c, best);
    }
    return gain;
  }

  [[nodiscard]] Square factor_over(Indices used) const {
    Square factor(used.size(), design_.executor());
    for (std::size_t i = 0; i < used.size(); ++i) {
      for (std::size_t j = i; j < used.size(); ++j) factor.at(i, j) = hessian_.at(used[i], used[j]);
      factor.at(i, i) += floors_[used[i]] + penalty_of(used[i]).l2;
    }
    return factor;
  }

  /// Goes to the minimum with the present signs. A weight that reaches zero on the way stays there.
  double jump() {
    std::vector<Index> used = first_indices(size());
    std::erase_if(used, [&](Index c) { return weights_[c] == 0 && c < problem_.penalised; });
    Square factor = factor_over(used);
    if (factor.factor(1e-15) <= 1e-15) {
      // Rounding has made H indefinite. More damping keeps the steps downhill.
      for (std::size_t c = 0; c < size(); ++c) floors_[c] *= 1000;
      return 0;
    }
    double gain = 0;
    while (!used.empty()) {
      design_.executor().checkpoint();
      Vector pull(used.size());
      for (std::size_t i = 0; i < used.size(); ++i) {
        const Regulariser penalty = penalty_of(used[i]);
        const double w = weights_[used[i]];
        pull[i] = -gradient_[used[i]] - std::copysign(penalty.l1, w) - penalty.l2 * w;
      }
      Vector step = pull;
      factor.solve(step);
      double length = 1;
      std::size_t blocker = used.size();
      for (std::size_t i = 0; i < used.size() && used[i] < problem_.penalised; ++i) {
        const double w = weights_[used[i]];
        if (w * step[i] > 0 || std::abs(w) >= length * std::abs(step[i])) continue;
        length = std::abs(w / step[i]);
        blocker = i;
      }
      gain += length * (1 - length / 2) * design_.ops().dot(pull.data(), step.data(), used.size());
      for (std::size_t i = 0; i < used.size(); ++i) {
        move(used[i], i == blocker ? 0 : weights_[used[i]] + length * step[i]);
      }
      if (blocker == used.size()) break;
      factor.remove(blocker);
      used.erase(used.begin() + static_cast<std::ptrdiff_t>(blocker));
    }
    return gain;
  }

  const CornerProblem& problem_;
  const Square& hessian_;
  const Design& design_;
  Vector weights_;
  Vector gradient_;  ///< Of the quadratic model.
  Vector floors_;
};

}  // namespace

Vector descend_on_matrix(const CornerProblem& problem, const Square& hessian,
                         const Design& design) {
  return MatrixDescent(problem, hessian, design).run();
}

}  // namespace margent
