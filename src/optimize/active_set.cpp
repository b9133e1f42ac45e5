#include "optimize/active_set.hpp"

#include <optional>

#include "kernel/rounding.hpp"
#include "optimize/cholesky.hpp"

namespace margent {
namespace {

/// The variables that move are a basis and, for each group, an anchor that moves against the rest
/// to keep the sum. A Newton step gives all of them their anchor's score, unless one meets a bound
/// first and leaves. After a whole step the worst violator joins.
class ActiveSet {
 public:
  ActiveSet(Block<double>& block, Executor& executor)
      : block_(block),
        executor_(executor),
        ops_(ops_for(executor.execution())),
        factor_(block.size(), ops_) {}

  ActiveSetOutcome run(double tol, std::uint64_t limit) {
    // Newton steps on an unchanged basis only undo rounding, so more than a few cannot help.
    constexpr int most_repeats = 3;
    rebuild(first_indices(block_.size()));
    std::uint64_t steps = 0;
    for (int repeats = 0; steps < limit && repeats < most_repeats; ++steps) {
      executor_.checkpoint();
      if (!find_direction()) break;
      if (const std::optional<Index> blocker = move()) {
        drop(*blocker);
        continue;
      }
      if (downhill_length_ < 1) return {steps + 1, basis_.size()};
      const std::optional<Index> violator = worst_violator(tol);
      if (!violator) return {steps + 1, basis_.size()};
      repeats = enter(*violator) ? 0 : repeats + 1;
    }
    return {steps, basis_.size()};
  }

 private:
  [[nodiscard]] Index anchor_of(Index i) const { return *anchors_[block_.group[i]]; }
  [[nodiscard]] double room(Index i) const {
    return std::min(block_.upper[i] - block_.values[i], block_.values[i] - block_.lower[i]);
  }

  /// Starts again from the free ones of `candidates`. Those farthest from a bound go first, as
  /// they are the least likely to leave.
  void rebuild(std::vector<Index> candidates) {
    std::erase_if(candidates, [&](Index i) { return !(room(i) > 0); });
    std::stable_sort(candidates.begin(), candidates.end(),
                     [&](Index a, Index b) { return room(a) > room(b); });
    basis_.clear();
    factor_.clear();
    anchors_ = {};
    for (const Index i : candidates) {
      add(i, false);
      executor_.checkpoint();
    }
  }

  /// A variable that depends on the basis is left out, unless `forced`. It then gets a tiny
  /// pivot, so that the next step runs along the flat direction until something meets a bound.
  void add(Index j, bool forced) {
    std::optional<Index>& anchor = anchors_[block_.group[j]];
    if (!anchor) {
      anchor = j;
      return;
    }
    const double* own = block_.row(j);
    const double* against = block_.row(*anchor);
    const auto curvature_with = [&](Index i) {
      return (own[i] - against[i]) - (own[anchor_of(i)] - against[anchor_of(i)]);
    };
    std::vector<double> column(basis_.size());
    std::transform(basis_.begin(), basis_.end(), column.begin(), curvature_with);
    const double square = curvature_with(j) - factor_.forward(column);
    const double noise =
        16 * epsilon<double> * (std::abs(own[j]) + std::abs(against[*anchor])) + 1e-200;
    if (!forced && !(square > 1000 * noise)) return;
    factor_.append(column, std::sqrt(std::max(noise, square)));
    basis_.push_back(j);
  }

  /// Returns false if the variable was moving already.
  bool enter(Index j) {
    if (anchors_[block_.group[j]] == j ||
        std::find(basis_.begin(), basis_.end(), j) != basis_.end()) {
      return false;
    }
    add(j, true);
    return true;
  }

  void drop(Index i) {
    const auto place = std::find(basis_.begin(), basis_.end(), i);
    if (place != basis_.end()) {
      factor_.remove(place - basis_.begin());
      basis_.erase(place);
    } else {
      rebuild(movers_);  // It was an anchor, and is no longer free.
    }
  }

  /// Returns false if rounding has ruined the factor.
  bool find_direction() {
    direction_.resize(basis_.size());
    for (std::size_t k = 0; k < basis_.size(); ++k) {
      direction_[k] = block_.scores[basis_[k]] - block_.scores[anchor_of(basis_[k])];
    }
    const std::vector<double> residuals = direction_;
    factor_.solve(direction_);
    const double slope = ops_.dot(residuals.data(), direction_.data(), residuals.size());
    std::array<double, 2> sums{};
    for (std::size_t k = 0; k < basis_.size(); ++k) sums[block_.group[basis_[k]]] += direction_[k];
    movers_ = basis_;
    for (std::size_t group = 0; group < anchors_.size(); ++group) {
      if (!anchors_[group]) continue;
      movers_.push_back(*anchors_[group]);
      direction_.push_back(-sums[group]);
    }

    std::vector<const double*> rows(movers_.size());
    for (std::size_t k = 0; k < movers_.size(); ++k) rows[k] = block_.row(movers_[k]);
    response_.assign(round_up(block_.size(), column_padding), 0);
    ops_.doubles.sum_rows(rows.data(), direction_.data(), rows.size(), 0, response_.size(),
                          response_.data());
    double curvature = 0;
    for (std::size_t k = 0; k < movers_.size(); ++k) {
      curvature += direction_[k] * response_[movers_[k]];
    }
    downhill_length_ = curvature > 2 * slope ? slope / curvature : 1;
    return slope >= 0 && std::isfinite(curvature);
  }

  /// Goes as far along the direction as the bounds allow. Returns the variable that stopped it.
  std::optional<Index> move() {
    const auto bound_ahead = [&](std::size_t k) {
      return direction_[k] > 0 ? block_.upper[movers_[k]] : block_.lower[movers_[k]];
    };
    double length = downhill_length_;
    std::optional<Index> blocker;
    for (std::size_t k = 0; k < movers_.size(); ++k) {
      if (direction_[k] == 0) continue;
      const double allowed = (bound_ahead(k) - block_.values[movers_[k]]) / direction_[k];
      if (allowed < length) {
        length = allowed;
        blocker = movers_[k];
      }
    }
    for (std::size_t k = 0; k < movers_.size(); ++k) {
      const Index i = movers_[k];
      block_.values[i] = i == blocker ? bound_ahead(k)
                                      : std::clamp(block_.values[i] + length * direction_[k],
                                                   block_.lower[i], block_.upper[i]);
    }
    ops_.add_scaled(-length, response_.data(), block_.scores.data(), block_.size());
    return blocker;
  }

  /// In the group with the widest gap, the variable at the end that is farther from the anchor.
  [[nodiscard]] std::optional<Index> worst_violator(double tol) const {
    const GroupExtremes extremes = block_.extremes();
    const std::size_t group = extremes[1].gap() > extremes[0].gap() ? 1 : 0;
    const Extremes& ends = extremes[group];
    if (!(ends.gap() > tol)) return std::nullopt;
    const bool rising = !anchors_[group] || block_.scores[*anchors_[group]] < ends.middle();
    for (Index i = 0; i < block_.size(); ++i) {
      if (block_.group[i] == group && block_.scores[i] == (rising ? ends.highest : ends.lowest) &&
          (rising ? block_.can_rise(i) : block_.can_fall(i))) {
        return i;
      }
    }
    return std::nullopt;
  }

  Block<double>& block_;
  Executor& executor_;
  const Ops& ops_;
  std::array<std::optional<Index>, 2> anchors_;
  std::vector<Index> basis_;
  Cholesky factor_;  ///< Of the curvature between the basis variables, each against its anchor.
  std::vector<Index> movers_;  ///< The basis and then the anchors.
  std::vector<double> direction_;
  std::vector<double> response_;  ///< K times the direction.
  double downhill_length_ = 1;    ///< Less than 1 if the factor has understated the curvature.
};

}  // namespace

ActiveSetOutcome solve_by_active_set(Block<double>& block, double tol, std::uint64_t limit,
                                     Executor& executor) {
  // Each variable enters and leaves a few times at most, unless rounding makes the method cycle.
  return ActiveSet(block, executor).run(tol, std::min<std::uint64_t>(limit, 8 * block.size() + 64));
}

}  // namespace margent
