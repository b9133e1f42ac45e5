#include "distributed/share.hpp"

#include "base/random.hpp"

namespace margent {
namespace {

constexpr Index elsewhere = UINT32_MAX;

/// The rows that would move one way, and how much each deserves to.
class Queue {
 public:
  void add(Index position, double violation, QuickRandom& random) {
    if (violation == -HUGE_VAL) return;
    if (violation > worst_) std::tie(worst_, worst_place_) = std::pair(violation, entries_.size());
    // The worst violators lie close together, so a block of them moves few and overshoots
    // elsewhere. Drawn by lot, violators stand for all the data, and a fit takes a fifth of the
    // rounds.
    entries_.emplace_back(violation > 0 ? 1 + random.share() : violation, position);
  }

  /// The worst is always among them, so that every round can make progress.
  void take(std::size_t count, std::vector<Index>& chosen) {
    if (entries_.empty()) return;
    entries_[worst_place_].first = HUGE_VAL;
    const auto end =
        entries_.begin() + static_cast<std::ptrdiff_t>(std::min(count, entries_.size()));
    std::ranges::nth_element(entries_, end, std::greater());
    for (auto entry = entries_.begin(); entry != end; ++entry) chosen.push_back(entry->second);
  }

 private:
  std::vector<std::pair<double, Index>> entries_;
  double worst_ = -HUGE_VAL;
  std::size_t worst_place_ = 0;
};

}  // namespace

MachineShare::MachineShare(const MatrixView& x, Task task, std::vector<Index> numbers,
                           const SharedPlan& plan)
    : x_(x),
      plan_(plan),
      task_(std::move(task)),
      numbers_(std::move(numbers)),
      problem_(problem_with_c(task_, plan.options, plan.centre)),
      sums_(x, task_.rows, plan),
      is_pooled_(numbers_.size()),
      active_(first_indices(numbers_.size())),
      pool_(plan.empty_pool()) {}

Offer MachineShare::follow(const Order& order, std::size_t quota, std::uint64_t seed,
                           Executor& executor) {
  if (plan_.options.kernel.type == KernelType::linear) {
    // Through w, starting again costs no more than a change would.
    accept(order);
    sums_.recompute(pool_.view(), betas_, active_, executor);
  } else {
    if (plan_.options.shrinking && !order.verify) park(order.band);
    const std::vector<double> earlier = betas_;
    accept(order);
    sums_.update(pool_.view(), betas_, earlier, active_, executor);
    if (order.verify) verify(executor);
  }

  RowStanding now = standing();
  const std::vector<Index> chosen = choose(now.level_or(order.level), quota, seed, now.violators);
  Offer offer{
      now, gather(numbers_, chosen), gather(task_.targets, chosen), gather(task_.weights, chosen),
      {},  plan_.empty_pool()};
  std::vector<Index> unknown;
  for (const Index i : chosen) {
    offer.sums.push_back(sums_[i]);
    if (!is_pooled_[i]) unknown.push_back(task_.rows[i]);
  }
  offer.vectors.add(x_, unknown);
  return offer;
}

Extremes MachineShare::scores_of(Index i, double doubt) const {
  Extremes scores;
  for (std::size_t v = i; v < problem_.values.size(); v += problem_.size()) {
    scores.include(problem_.linear[v] - sums_[i], problem_.can_rise(v), problem_.can_fall(v));
  }
  return {scores.highest + doubt, scores.lowest - doubt};
}

bool MachineShare::is_free(Index i) const {
  return problem_.is_free(i) || (problem_.sides == 2 && problem_.is_free(problem_.size() + i));
}

void MachineShare::park(const Extremes& band) {
  std::vector<Index> staying;
  std::vector<Index> settled;
  for (const Index i : active_) {
    const Extremes scores = scores_of(i);
    (scores.highest < band.lowest && scores.lowest > band.highest ? settled : staying).push_back(i);
  }
  // Each batch keeps a copy of β, and packs the vectors again when it returns.
  if (8 * settled.size() <= active_.size()) return;
  batches_.push_back({std::move(settled), betas_});
  active_ = std::move(staying);
}

void MachineShare::accept(const Order& order) {
  pool_.add(order.new_vectors);
  for (const Index row : order.new_rows) {
    const auto found = std::ranges::lower_bound(numbers_, row);
    const bool is_here = found != numbers_.end() && *found == row;
    positions_.push_back(is_here ? static_cast<Index>(found - numbers_.begin()) : elsewhere);
    if (is_here) is_pooled_[positions_.back()] = true;
  }
  betas_.resize(positions_.size());
  for (std::size_t k = 0; k < order.changed.size(); ++k) {
    const Index place = order.changed[k];
    betas_.at(place) = order.betas.at(k);
    if (positions_[place] != elsewhere) set_beta(problem_, positions_[place], betas_[place]);
  }
}

void MachineShare::bring_back(Executor& executor) {
  const MatrixView vectors = pool_.view();
  for (const Batch& batch : batches_) {
    sums_.update(vectors, betas_, batch.betas, batch.positions, executor);
  }
  batches_.clear();
  active_ = first_indices(problem_.size());
}

void MachineShare::verify(Executor& executor) {
  bring_back(executor);
  const MatrixView vectors = pool_.view();
  if (!sums_.recompute(vectors, betas_, suspects(), executor)) {
    sums_.recompute(vectors, betas_, active_, executor);
  }
}

/// The rows whose score could, within its error, be an extreme. The support vectors are among them
/// if their errors could show in the objective.
std::vector<Index> MachineShare::suspects() const {
  Extremes surely;
  double squares = 0;
  for (const Index i : active_) {
    const Extremes scores = scores_of(i, -sums_.error(i));
    surely = {std::max(surely.highest, scores.highest), std::min(surely.lowest, scores.lowest)};
    squares += std::pow(problem_.beta(i) * sums_.error(i), 2);
  }
  const double gain = std::inner_product(problem_.values.begin(), problem_.values.end(),
                                         problem_.linear.begin(), 0.0);
  const bool blurs_objective = std::sqrt(squares) > 1e-4 * std::abs(gain);
  std::vector<Index> found = active_;
  std::erase_if(found, [&](Index i) {
    const Extremes scores = scores_of(i, sums_.error(i));
    return (scores.highest < surely.highest || scores.highest == -HUGE_VAL) &&
           (scores.lowest > surely.lowest || scores.lowest == HUGE_VAL) &&
           !(blurs_objective && problem_.beta(i) != 0);
  });
  return found;
}

RowStanding MachineShare::standing() const {
  RowStanding standing{.extremes = {}, .noise = sums_.noise()};
  for (const Index i : active_) {
    for (std::size_t v = i; v < problem_.values.size(); v += problem_.size()) {
      const double score = problem_.linear[v] - sums_[i];
      standing.extremes.include(score, problem_.can_rise(v), problem_.can_fall(v));
      standing.objective += problem_.values[v] * (sums_[i] / 2 - problem_.linear[v]);
      if (!problem_.is_free(v)) continue;
      standing.free_scores += score;
      ++standing.free_count;
    }
  }
  return standing;
}

/// The free rows, and others from both ends: violators and, if those run out, the rows nearest to
/// becoming one. The last rounds then settle all the doubtful rows together.
std::vector<Index> MachineShare::choose(double level, std::size_t quota, std::uint64_t seed,
                                        double& violators) const {
  QuickRandom random(seed);
  std::vector<Index> chosen;
  Queue rising;
  Queue falling;
  for (const Index i : active_) {
    if (is_free(i)) {
      chosen.push_back(i);
      continue;
    }
    const Extremes scores = scores_of(i);
    rising.add(i, scores.highest - level, random);
    falling.add(i, level - scores.lowest, random);
    violators += static_cast<double>(scores.highest > level || scores.lowest < level);
  }
  rising.take(divide_up(quota, 2), chosen);
  falling.take(divide_up(quota, 2), chosen);
  std::ranges::sort(chosen);
  chosen.erase(std::ranges::unique(chosen).begin(), chosen.end());
  return chosen;
}

}  // namespace margent
