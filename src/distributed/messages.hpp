// What the shards and the coordinator tell each other. Rows go by their number in the whole data.
#pragma once

#include <tuple>
#include <vector>

#include "data/spread.hpp"
#include "distributed/row_pool.hpp"
#include "margent/svm.hpp"
#include "optimize/dual_problem.hpp"

namespace margent {

/// A shard's rows in sum.
struct ShardSurvey {
  std::size_t rows = 0;
  std::size_t features = 0;
  bool sparse = false;
  Spread values;
  Spread targets;
  /// A classifier's labels, and the weight of each.
  std::vector<double> labels;
  std::vector<double> totals;

  auto fields(this auto& self) {
    return std::tie(self.rows, self.features, self.sparse, self.values, self.targets, self.labels,
                    self.totals);
  }
};

/// What holds for the whole fit.
struct SharedPlan {
  SvmOptions options;  ///< Only those that a shard needs are sent.
  double gamma = 1;
  std::size_t features = 0;
  bool sparse = false;
  double centre = 0;  ///< Of a regression's targets.
  std::vector<double> labels;
  std::vector<double> factors;

  [[nodiscard]] Kernel kernel() const {
    return {options.kernel.type, gamma, options.kernel.degree, options.kernel.coef0};
  }
  [[nodiscard]] RowPool empty_pool() const { return {features, sparse}; }

  auto fields(this auto& self) {
    auto& options = self.options;
    return std::tie(options.type, options.kernel.type, options.kernel.degree, options.kernel.coef0,
                    options.c, options.epsilon, options.tol, options.shrinking, self.gamma,
                    self.features, self.sparse, self.centre, self.labels, self.factors);
  }
};

/// One machine's round. Every shard keeps a pool of the rows that have ever had a coefficient, in
/// the coordinator's order, so each is sent once.
struct Order {
  Index first_class = 0;
  Index second_class = 0;
  std::vector<Index> new_rows;
  RowPool new_vectors;
  /// Places in the pool, and their coefficients from now on.
  std::vector<Index> changed;
  std::vector<double> betas;

  /// The extremes before this change. Rows that are settled beyond them may be parked.
  Extremes band{HUGE_VAL, -HUGE_VAL};
  double level = 0;  ///< The score that the free variables share after it.
  /// Bring back the parked rows, and give the extremes and the objective as double would.
  bool verify = false;
  /// For each shard, how many rows to put forward beside its free ones.
  std::vector<Index> quotas;

  auto fields(this auto& self) {
    return std::tie(self.first_class, self.second_class, self.new_rows, self.new_vectors,
                    self.changed, self.betas, self.band, self.level, self.verify, self.quotas);
  }
};

struct Orders {
  std::size_t round = 0;
  std::vector<SharedPlan> plan;  ///< Present in a briefing, which starts from nothing.
  std::vector<Order> machines;   ///< Those that are not finished.

  auto fields(this auto& self) { return std::tie(self.round, self.plan, self.machines); }
};

/// How some rows stand.
struct RowStanding {
  Extremes extremes;
  double objective = 0;
  double noise = 0;  ///< The rounding error of a score in double.
  double free_count = 0;
  double free_scores = 0;  ///< Their sum.
  double violators = 0;    ///< The rows at a bound that want to leave it.

  void join(const RowStanding& other) {
    extremes = {std::max(extremes.highest, other.extremes.highest),
                std::min(extremes.lowest, other.extremes.lowest)};
    objective += other.objective;
    noise = std::max(noise, other.noise);
    free_count += other.free_count;
    free_scores += other.free_scores;
    violators += other.violators;
  }

  /// The mean score of the free variables.
  [[nodiscard]] double level_or(double otherwise) const {
    return free_count > 0 ? free_scores / free_count : otherwise;
  }
};

/// A shard's answer to an order: its candidates for the next block.
struct Offer {
  RowStanding standing;
  std::vector<Index> rows;
  std::vector<double> targets;
  std::vector<double> weights;
  std::vector<double> sums;  ///< Kβ
  RowPool vectors;           ///< Of those that are not in the pool.

  auto fields(this auto& self) {
    return std::tie(self.standing, self.rows, self.targets, self.weights, self.sums, self.vectors);
  }
};

/// An offer for each order.
using Offers = std::vector<Offer>;

/// Gives sample i this coefficient, on the side that has its sign.
inline void set_beta(DualProblem& problem, std::size_t i, double beta) {
  for (std::size_t v = i; v < problem.values.size(); v += problem.size()) {
    problem.values[v] = std::clamp(beta, problem.lower[v], problem.upper[v]);
  }
}

}  // namespace margent
