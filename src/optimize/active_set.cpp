#include "optimize/active_set.hpp"

#include "kernel/rounding.hpp"

namespace margent {

ActiveSet::ActiveSet(std::size_t capacity, const ArrayOps& ops, Executor* executor)
    : capacity_(capacity),
      ops_(ops),
      executor_(executor),
      basis_(capacity),
      factor_(capacity, ops),
      movers_(capacity),
      rows_(capacity),
      column_(capacity),
      direction_(capacity),
      response_(round_up(capacity, column_padding)) {}

ActiveSetOutcome ActiveSet::solve(Block<double>& block, double tol, std::uint64_t limit) {
  // Newton steps on an unchanged basis only undo rounding, so more than a few cannot help.
  constexpr int most_repeats = 3;
  // Each variable enters and leaves a few times at most, unless rounding makes the method cycle.
  limit = std::min<std::uint64_t>(limit, 8 * block.size() + 64);
  block_ = &block;
  movers_.resize(block.size());
  std::iota(movers_.begin(), movers_.end(), Index{0});
  rebuild();
  std::uint64_t steps = 0;
  for (int repeats = 0; steps < limit && repeats < most_repeats; ++steps) {
    checkpoint();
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

double ActiveSet::room(Index i) const {
  return std::min(block_->upper[i] - block_->values[i], block_->values[i] - block_->lower[i]);
}

void ActiveSet::checkpoint() const {
  if (executor_ != nullptr) executor_->checkpoint();
}

// Starts again from those of the movers that are free. Those farthest from a bound go first, as
// they are the least likely to leave.
void ActiveSet::rebuild() {
  std::erase_if(movers_, [&](Index i) { return !(room(i) > 0); });
  std::ranges::sort(
      movers_, [&](Index a, Index b) { return std::pair(room(a), b) > std::pair(room(b), a); });
  basis_.clear();
  factor_.clear();
  anchors_ = {};
  for (const Index i : movers_) {
    add(i, false);
    checkpoint();
  }
}

// A variable that depends on the basis is left out, unless `forced`. It then gets a tiny
// pivot, so that the next step runs along the flat direction until something meets a bound.
void ActiveSet::add(Index j, bool forced) {
  std::optional<Index>& anchor = anchors_[block_->group[j]];
  if (!anchor) {
    anchor = j;
    return;
  }
  const double* own = block_->row(j);
  const double* against = block_->row(*anchor);
  const auto curvature_with = [&](Index i) {
    return (own[i] - against[i]) - (own[anchor_of(i)] - against[anchor_of(i)]);
  };
  std::ranges::transform(basis_, column_.begin(), curvature_with);
  const double square = curvature_with(j) - factor_.forward(column_);
  const double noise =
      16 * epsilon<double> * (std::abs(own[j]) + std::abs(against[*anchor])) + 1e-200;
  if (!forced && !(square > 1000 * noise)) return;
  factor_.append(column_, std::sqrt(std::max(noise, square)));
  basis_.push_back(j);
}

// Returns false if the variable was moving already.
bool ActiveSet::enter(Index j) {
  if (anchors_[block_->group[j]] == j || std::ranges::contains(basis_, j)) {
    return false;
  }
  add(j, true);
  return true;
}

void ActiveSet::drop(Index i) {
  const auto place = std::ranges::find(basis_, i);
  if (place != basis_.end()) {
    factor_.remove(place - basis_.begin());
    basis_.erase(place);
  } else {
    rebuild();  // It was an anchor, and is no longer free.
  }
}

// Returns false if rounding has ruined the factor.
bool ActiveSet::find_direction() {
  direction_.resize(basis_.size());
  for (std::size_t k = 0; k < basis_.size(); ++k) {
    direction_[k] = block_->scores[basis_[k]] - block_->scores[anchor_of(basis_[k])];
  }
  std::ranges::copy(direction_, column_.begin());
  factor_.solve(direction_);
  const double slope = ops_.dot(column_.data(), direction_.data(), direction_.size());
  std::array<double, 2> sums{};
  for (std::size_t k = 0; k < basis_.size(); ++k) sums[block_->group[basis_[k]]] += direction_[k];
  movers_ = basis_;
  for (std::size_t group = 0; group < anchors_.size(); ++group) {
    if (!anchors_[group]) continue;
    movers_.push_back(*anchors_[group]);
    direction_.push_back(-sums[group]);
  }

  for (std::size_t k = 0; k < movers_.size(); ++k) rows_[k] = block_->row(movers_[k]);
  response_.assign(round_up(block_->size(), column_padding), 0);
  ops_.sum_rows(rows_.data(), direction_.data(), movers_.size(), 0, response_.size(),
                response_.data());
  double curvature = 0;
  for (std::size_t k = 0; k < movers_.size(); ++k) {
    curvature += direction_[k] * response_[movers_[k]];
  }
  downhill_length_ = curvature > 2 * slope ? slope / curvature : 1;
  return slope >= 0 && std::isfinite(curvature);
}

// Goes as far along the direction as the bounds allow. Returns the variable that stopped it.
std::optional<Index> ActiveSet::move() {
  const auto bound_ahead = [&](std::size_t k) {
    return direction_[k] > 0 ? block_->upper[movers_[k]] : block_->lower[movers_[k]];
  };
  double length = downhill_length_;
  std::optional<Index> blocker;
  for (std::size_t k = 0; k < movers_.size(); ++k) {
    if (direction_[k] == 0) continue;
    const double allowed = (bound_ahead(k) - block_->values[movers_[k]]) / direction_[k];
    if (allowed < length) {
      length = allowed;
      blocker = movers_[k];
    }
  }
  for (std::size_t k = 0; k < movers_.size(); ++k) {
    const Index i = movers_[k];
    block_->values[i] = i == blocker ? bound_ahead(k)
                                     : std::clamp(block_->values[i] + length * direction_[k],
                                                  block_->lower[i], block_->upper[i]);
  }
  ops_.add_scaled(-length, response_.data(), block_->scores.data(), block_->size());
  return blocker;
}

// In the group with the widest gap, the variable at the end that is farther from the anchor.
std::optional<Index> ActiveSet::worst_violator(double tol) const {
  const GroupExtremes extremes = block_->extremes();
  const std::size_t group = extremes[1].gap() > extremes[0].gap() ? 1 : 0;
  const Extremes& ends = extremes[group];
  if (!(ends.gap() > tol)) return std::nullopt;
  const bool rising = !anchors_[group] || block_->scores[*anchors_[group]] < ends.middle();
  for (Index i = 0; i < block_->size(); ++i) {
    if (block_->group[i] == group && block_->scores[i] == (rising ? ends.highest : ends.lowest) &&
        (rising ? block_->can_rise(i) : block_->can_fall(i))) {
      return i;
    }
  }
  return std::nullopt;
}

}  // namespace margent
