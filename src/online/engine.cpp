#include "online/engine.hpp"

#include "kernel/kernel_options.hpp"
#include "online/projection.hpp"

namespace margent {
namespace {

std::size_t rows_to_store(const Memory& memory, const OnlineOptions& options) {
  const auto slots = static_cast<double>(memory.slots());
  return static_cast<std::size_t>(
      std::min(slots, cache_bytes(options.cache_size) / (sizeof(double) * slots)));
}

}  // namespace

Engine::Engine(const Memory& memory, const OnlineOptions& options, Metric metric)
    : memory_(memory),
      metric_(std::move(metric)),
      rows_(memory, metric_, rows_to_store(memory, options)),
      solver_(memory, rows_,
              options.type == OnlineType::svr ? std::optional(options.epsilon) : std::nullopt,
              options.tol, metric_.ops()),
      row_(memory.slots()) {
  // A budget that covers the whole memory does not bind.
  if (!options.budget || *options.budget >= options.window) return;
  if (options.policy == BudgetPolicy::project) {
    reduction_ =
        std::make_unique<Projection>(memory, rows_, solver_, *options.budget, metric_.ops());
  } else {
    reduction_ =
        std::make_unique<NewestVectors>(memory, rows_, solver_, *options.budget, metric_.ops());
  }
}

void Engine::admit(Index slot, const Point& x, double bound, Work& work) {
  if (row_is_current_ && x == last_seen_) {
    row_[slot] = metric_.self_value(x);
  } else {
    metric_.kernel_row(x, memory_.points(), memory_.extent(), row_.data());
  }
  row_is_current_ = false;
  // Charged either way, so that making a prediction changes no later result.
  work.spend(Metric::row_cost(memory_.points(), memory_.extent()));
  rows_.add(slot, row_.data(), work);
  solver_.admit(slot, bound, row_.data(), work);
}

void Engine::retire(Index slot, Work& work) {
  if (reduction_) reduction_->retire(slot, work);
  solver_.retire(slot, work);
  rows_.remove(slot);
}

void Engine::work(Work& work) {
  if (!reduction_) return solver_.work(work);
  if (!work.remains()) return;
  // Predictions come from the reduction, so it gets its share even if the solver never catches up.
  work.lend(work.all_but_a_third(), [&](Work& part) { solver_.work(part); });
  reduction_->work(work);
}

std::size_t Engine::backlog() const {
  return solver_.backlog() + (reduction_ ? reduction_->backlog() : 0);
}

double Engine::gap() {
  double worst = 0;
  solver_.variables().for_each_active(
      [&](Pair pair) { worst = std::max(worst, solver_.gap(pair)); });
  return worst;
}

double Engine::budget_error() { return reduction_ ? reduction_->error(row_.data()) : 0; }

void Engine::look_at(const Point& x) {
  if (reduction_) {
    const Points& points = reduction_->points();
    return metric_.kernel_row(x, points, points.slots(), row_.data());
  }
  if (row_is_current_ && x == last_seen_) return;
  metric_.kernel_row(x, memory_.points(), memory_.extent(), row_.data());
  last_seen_ = x;
  row_is_current_ = true;
}

double Engine::value(Pair pair) const {
  const Variables& variables = solver_.variables();
  return solver_.bias(pair) +
         (reduction_ ? reduction_->sum(pair, row_.data())
                     : variables.dot(pair, variables.plane(pair).values, row_.data()));
}

void Engine::account(Pair pair, const Ledger& ledger) const {
  ledger.add_bias(solver_.bias(pair));
  if (reduction_) {
    return reduction_->for_each_term(pair, [&](Index slot, std::size_t place, double coefficient) {
      ledger.add(memory_.record(slot), coefficient, row_[place]);
    });
  }
  const Variables& variables = solver_.variables();
  variables.for_each_member(pair, [&](Index slot) {
    ledger.add(memory_.record(slot), variables.plane(pair).values[slot], row_[slot]);
  });
}

void Engine::clear() {
  rows_.clear();
  solver_.clear();
  if (reduction_) reduction_->clear();
  row_is_current_ = false;
}

void Engine::reshape(const Shape& shape, double new_factor) {
  metric_.widen(shape.dense, new_factor);
  rows_.reshape(shape);
  solver_.reserve(shape.classes);
  if (reduction_) reduction_->reshape(shape);
  last_seen_.dense.resize(shape.dense);
  row_is_current_ = false;
}

void Engine::transfer(Archive& archive, std::size_t classes, bool in_use) {
  metric_.transfer(archive);
  rows_.transfer(archive);
  solver_.transfer(archive, classes, in_use);
  if (reduction_) reduction_->transfer(archive);
  row_is_current_ = false;
}

}  // namespace margent
