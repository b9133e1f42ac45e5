#include "distributed/lead.hpp"

#include "kernel/packer.hpp"

namespace margent {
namespace {

// A block is solved until its gap is this share of the whole one. Less saves few rounds, and the
// shards wait for it.
constexpr double block_share_of_gap = 0.05;

// A block takes in as many rows as there are support vectors, which can thus nearly double in a
// round. More would save a round or two, and double the coordinator's time.
double intake_for(double support, std::size_t classes) {
  return std::max({support, 256.0, 4096 / std::max(2.0, static_cast<double>(classes))});
}

constexpr int most_idle_rounds = 20;

}  // namespace

/// The rows of one block.
struct MachineLead::Candidates {
  RowPool vectors;
  Task task;  ///< Its rows are those of `vectors`.
  std::vector<Index> rows;
  std::vector<double> betas;
  std::vector<double> sums;
};

MachineLead::MachineLead(const SharedPlan& plan, Index first_class, Index second_class,
                         std::span<const double> shard_rows)
    : plan_(plan), pool_(plan.empty_pool()) {
  order_.first_class = first_class;
  order_.second_class = second_class;
  order_.new_vectors = pool_;
  share_out(shard_rows);
}

Order MachineLead::whole_order() const {
  Order order = order_;
  order.new_rows = rows_;
  order.new_vectors = pool_;
  order.changed = first_indices(rows_.size());
  order.betas = betas_;
  order.band = Order().band;
  return order;
}

void MachineLead::advance(std::span<const Offer> offers, SolverLimits limits, Executor& executor) {
  RowStanding standing;
  std::vector<double> violators;
  for (const Offer& offer : offers) {
    standing.join(offer.standing);
    violators.push_back(offer.standing.violators);
  }
  summary_.gap = standing.extremes.gap();
  summary_.objective = standing.objective;
  const bool verified = order_.verify;
  order_.new_rows.clear();
  order_.new_vectors = plan_.empty_pool();
  order_.changed.clear();
  order_.betas.clear();
  order_.band = standing.extremes;
  order_.level = standing.level_or(standing.extremes.middle());

  const std::optional<StopReason> reason = reason_to_stop(standing, verified, limits, executor);
  order_.verify = reason.has_value();
  if (reason) {
    is_done_ = verified;
    summary_.reason = *reason;
    bias_ = plan_.centre + order_.level;
    return;
  }
  const Candidates candidates = collect(offers);
  adopt(candidates, solve(candidates, standing, limits, executor));
  share_out(violators);
}

/// Unless the standing is `verified`, this is only a reason to verify it.
std::optional<StopReason> MachineLead::reason_to_stop(const RowStanding& standing, bool verified,
                                                      const SolverLimits& limits,
                                                      Executor& executor) const {
  const double gap = standing.extremes.gap();
  // The aim leaves room for the error of float, so that one verification is usually enough.
  const double target = (verified ? 1 : 0.9) * limits.tol;
  if (std::max(gap, standing.noise / 16) <= target) return StopReason::converged;
  if (summary_.iterations >= limits.max_iterations) return StopReason::iteration_limit;
  if (summary_.iterations > 0 && executor.seconds() > limits.deadline) {
    return StopReason::time_limit;
  }
  if (gap <= standing.noise || idle_rounds_ > most_idle_rounds) return StopReason::precision_limit;
  return std::nullopt;
}

MachineLead::Candidates MachineLead::collect(std::span<const Offer> offers) const {
  Candidates all{plan_.empty_pool(), {}, {}, {}, {}};
  const MatrixView pooled = pool_.view();
  for (const Offer& offer : offers) {
    const MatrixView sent = offer.vectors.view();
    Index next = 0;
    for (const Index row : offer.rows) {
      const auto found = places_.find(row);
      const bool is_known = found != places_.end();
      const Index source = is_known ? found->second : next++;
      all.vectors.add(is_known ? pooled : sent, Indices(&source, 1));
      all.betas.push_back(is_known ? betas_[source] : 0);
    }
    all.rows.append_range(offer.rows);
    all.sums.append_range(offer.sums);
    all.task.targets.append_range(offer.targets);
    all.task.weights.append_range(offer.weights);
  }
  all.task.rows = first_indices(all.rows.size());
  return all;
}

// The variables of the block are the changes, so the rows outside it enter only through the scores,
// and the rounding error shrinks with the steps.
std::vector<double> MachineLead::solve(const Candidates& candidates, const RowStanding& standing,
                                       SolverLimits limits, Executor& executor) {
  DualProblem whole = problem_with_c(candidates.task, plan_.options, plan_.centre);
  DualProblem change = whole;
  for (std::size_t i = 0; i < whole.size(); ++i) set_beta(whole, i, candidates.betas[i]);
  change.for_each_variable([&](std::size_t v, std::size_t i, std::size_t /*group*/) {
    change.linear[v] -= candidates.sums[i] + order_.level;
    change.lower[v] -= whole.values[v];
    change.upper[v] -= whole.values[v];
  });

  const MatrixView x = candidates.vectors.view();
  const Packer packer(x, change.samples, plan_.kernel(),
                      plan_.options.kernel.type == KernelType::linear, executor);
  const std::unique_ptr<KernelSource> source = make_packed_source(x, packer);
  const double gap = standing.extremes.gap();
  limits.tol = std::max(0.8 * limits.tol, block_share_of_gap * gap);
  limits.max_iterations -= summary_.iterations;
  const DualSolution solution = DualSolver(*source, executor).solve(change, limits);
  check_bounded(solution, plan_.options);

  summary_.iterations += solution.summary.iterations;
  order_.level += solution.levels[0];
  const double fall = -solution.summary.objective;
  idle_rounds_ = gap < least_gap_ / 2 || fall > 1e-14 * descent_ ? 0 : idle_rounds_ + 1;
  least_gap_ = std::min(least_gap_, gap);
  descent_ += fall;

  change.for_each_variable([&](std::size_t v, std::size_t /*i*/, std::size_t /*group*/) {
    // The sum could miss a bound by a rounding.
    const double moved = whole.values[v] + change.values[v];
    whole.values[v] = !change.can_rise(v)   ? whole.upper[v]
                      : !change.can_fall(v) ? whole.lower[v]
                                            : std::clamp(moved, whole.lower[v], whole.upper[v]);
  });
  std::vector<double> betas(whole.size());
  for (std::size_t i = 0; i < betas.size(); ++i) betas[i] = whole.beta(i);
  return betas;
}

void MachineLead::adopt(const Candidates& candidates, std::span<const double> betas) {
  std::vector<Index> newcomers;
  for (Index i = 0; i < betas.size(); ++i) {
    if (betas[i] == candidates.betas[i]) continue;
    const auto [entry, is_new] =
        places_.try_emplace(candidates.rows[i], static_cast<Index>(places_.size()));
    if (is_new) newcomers.push_back(i);
    betas_.resize(places_.size());
    betas_[entry->second] = betas[i];
    order_.changed.push_back(entry->second);
    order_.betas.push_back(betas[i]);
  }
  order_.new_rows = gather(candidates.rows, newcomers);
  order_.new_vectors.add(candidates.vectors.view(), newcomers);
  rows_.append_range(order_.new_rows);
  pool_.add(order_.new_vectors);
}

/// Gives each shard a part of the next block, mostly by its claim.
void MachineLead::share_out(std::span<const double> claims) {
  const auto support = static_cast<double>(std::ssize(betas_) - std::ranges::count(betas_, 0));
  const double quota = intake_for(support, plan_.labels.size());
  const double total = std::accumulate(claims.begin(), claims.end(), 0.0);
  const auto shards = static_cast<double>(claims.size());
  order_.quotas.clear();
  for (const double claim : claims) {
    const double part = 0.75 * (claim + 1) / (total + shards) + 0.25 / shards;
    order_.quotas.push_back(static_cast<Index>(std::ceil(quota * part)));
  }
}

}  // namespace margent
