// A shard: its rows by class, and its share of each machine that is still being solved.
#include <map>

#include "data/classes.hpp"
#include "distributed/share.hpp"
#include "distributed/survey.hpp"
#include "distributed/wire.hpp"
#include "margent/distributed.hpp"

namespace margent {

struct Shard::State {
  using ClassPair = std::pair<Index, Index>;

  void start(const SharedPlan& new_plan) {
    shares.clear();
    plan = new_plan;
    weights.assign(data.weights.begin(), data.weights.end());
    weights.resize(data.x.rows(), 1);
    if (plan.labels.empty()) return;
    std::map<double, double> factors;
    for (std::size_t c = 0; c < plan.labels.size(); ++c) factors[plan.labels[c]] = plan.factors[c];
    classes = find_classes(data.y, weights, factors, false, plan.labels);
  }

  [[nodiscard]] Task task_for(const Order& order) const {
    Task task;
    if (plan.labels.empty()) {
      task.rows = first_indices(data.x.rows());
      std::erase_if(task.rows, [&](Index row) { return weights[row] == 0; });
    } else {
      std::ranges::merge(classes.rows.at(order.first_class), classes.rows.at(order.second_class),
                         std::back_inserter(task.rows));
    }
    task.targets = gather(data.y, task.rows);
    if (!plan.labels.empty()) {
      for (double& target : task.targets) {
        target = target == plan.labels[order.first_class] ? -1 : 1;
      }
    }
    task.weights = gather(weights, task.rows);
    return task;
  }

  Offers follow(const Orders& orders, Executor& executor) {
    // Those that have no order are finished.
    auto earlier = std::exchange(shares, {});
    std::vector<std::unique_ptr<MachineShare>*> running;
    for (const Order& order : orders.machines) {
      const ClassPair pair{order.first_class, order.second_class};
      running.push_back(&(shares[pair] = std::move(earlier[pair])));
    }
    earlier.clear();

    Offers offers(running.size());
    const std::size_t threads = executor.threads_for(1e3 * static_cast<double>(data.x.rows()));
    executor.for_each(running.size(), threads, [&](std::size_t m) {
      const Order& order = orders.machines[m];
      std::unique_ptr<MachineShare>& share = *running[m];
      if (!share) {
        Task task = task_for(order);
        std::vector<Index> numbers = gather(rows, task.rows);
        share = std::make_unique<MachineShare>(data.x, std::move(task), std::move(numbers), plan);
      }
      offers[m] =
          share->follow(order, order.quotas.at(number), (orders.round << 32U) + number, executor);
    });
    return offers;
  }

  TrainingData data;
  std::vector<Index> rows;
  std::size_t number;

  SharedPlan plan = {};
  std::vector<double> weights = {};  ///< Each row's own, times its class's.
  Classes classes = {};
  std::map<ClassPair, std::unique_ptr<MachineShare>> shares = {};
  /// The last round that it finished, unless it has begun another, and its report then.
  std::optional<std::size_t> round = {};
  std::string report = {};
};

Shard::Shard(const TrainingData& data, std::vector<std::uint32_t> rows, std::size_t number)
    : state_(std::make_unique<State>(data, std::move(rows), number)) {
  const std::vector<Index>& numbers = state_->rows;
  if (numbers.size() != data.x.rows() ||
      std::ranges::adjacent_find(numbers, std::greater_equal()) != numbers.end()) {
    throw DataError("each row of a shard needs a number, and those must rise");
  }
}

Shard::~Shard() = default;

std::string Shard::survey(bool classifies, const Execution& execution) const {
  Executor executor(execution);
  try {
    return wire::encode(survey_rows(state_->data, classifies, executor));
  } catch (const DataError& error) {
    const std::optional<std::size_t> row = error.row();
    if (!row) throw;
    throw DataError(state_->rows[*row], error.cause());
  }
}

std::optional<std::string> Shard::follow(std::string_view orders, const Execution& execution) {
  const auto given = wire::decode<Orders>(orders);
  State& state = *state_;
  if (given.plan.empty()) {
    if (state.round == given.round) return state.report;
    if (state.round != given.round - 1) return std::nullopt;
  }
  state.round.reset();
  if (!given.plan.empty()) state.start(given.plan[0]);
  Executor executor(execution);
  state.report = wire::encode(state.follow(given, executor));
  state.round = given.round;
  return state.report;
}

}  // namespace margent
