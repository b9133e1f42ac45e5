#include "online/live_solver.hpp"

#include "kernel/rounding.hpp"

namespace margent {
namespace {

/// A larger block needs fewer rounds when many variables are free, and costs more to fill.
constexpr std::size_t largest_block = 512;
constexpr std::size_t least_block = 64;
/// From this `tol` on, a round takes so few steps that filling a large block is most of its cost.
constexpr double rough_tol = 0.25;
/// From a warm start, pair steps this much too long take a tenth fewer than exact ones.
constexpr double overshoot = 1.3;
}  // namespace

LiveSolver::LiveSolver(const Memory& memory, RowStore& rows, std::optional<double> epsilon,
                       double tol, const PortableOps& ops)
    : memory_(memory),
      rows_(rows),
      tol_(tol),
      ops_(ops),
      variables_(memory, epsilon, ops),
      working_(memory.slots(),
               std::min({tol < rough_tol ? largest_block : least_block, memory.slots(),
                         std::max(least_block, rows.capacity())}),
               rows),
      block_solver_(working_.capacity(), ops, ops.optimize_pairs, overshoot),
      scratch_(memory.slots()) {}

void LiveSolver::reserve(std::size_t classes) {
  variables_.reserve(classes);
  found_.resize(3 * memory_.slots() + classes);
  machines_.resize(pair_count(classes));
  unsolved_.reserve(classes);
  changed_.reserve(classes);
}

void LiveSolver::disturb(Pair pair) {
  machines_[pair.number()].rounds = 0;
  unsolved_.push(pair);
}

/// Notes that the machine's values have changed.
void LiveSolver::touch(Pair pair) {
  machines_[pair.number()].stale = true;
  changed_.push(pair);
}

void LiveSolver::touch_all() {
  variables_.for_each_active([&](Pair pair) {
    touch(pair);
    disturb(pair);
  });
}

void LiveSolver::admit(Index slot, double bound, const double* row, Work& work) {
  const Index group = memory_.record(slot).group;
  const bool first_of_class = variables_.members_of(group).empty();
  variables_.insert(slot, bound);
  variables_.for_each_machine_of(group, [&](Pair pair) {
    Machine& machine = machines_[pair.number()];
    if (!variables_.is_active(pair) && !machine.stale) return;
    const VariablePlane plane = variables_.plane(pair);
    const double sum = plane.sums[slot] = variables_.dot(pair, plane.applied, row) + 0.0;
    work.spend(variables_.pass_cost(pair));
    machine.ends.highest = std::max(machine.ends.highest, plane.rise[slot] - sum);
    machine.ends.lowest = std::min(machine.ends.lowest, plane.fall[slot] - sum);
    if (first_of_class || unsolved_.has(pair) || machine.ends.gap() > tol_) return disturb(pair);
    machine.bias = machine.ends.middle();
  });
}

void LiveSolver::retire(Index slot, Work& work) {
  const Index group = memory_.record(slot).group;
  // Which machines the sample had a value in must outlast its variables.
  std::size_t unbalanced = 0;
  variables_.for_each_machine_of(group, [&](Pair pair) {
    Machine& machine = machines_[pair.number()];
    const VariablePlane plane = variables_.plane(pair);
    const double change = -plane.applied[slot];
    if (plane.values[slot] != 0) found_[unbalanced++] = pair.first ^ pair.second ^ group;
    if (change != 0 || plane.values[slot] != 0 ||
        plane.rise[slot] - plane.sums[slot] == machine.ends.highest ||
        plane.fall[slot] - plane.sums[slot] == machine.ends.lowest) {
      disturb(pair);
    }
    if (change == 0) return;
    const double* row = rows_.get(slot, work);
    work.spend(variables_.add_to_sums(pair, {&row, 1}, &change));
    machine.churn += std::abs(change) * rows_.diagonal(slot);
  });
  work.spend(cost::call + 4 * cost::scattered * variables_.classes());
  variables_.erase(slot);
  working_.remove(slot);
  for (std::size_t i = 0; i < unbalanced; ++i) rebalance(Pair::of(group, found_[i]), work);
}

/// Brings the sum of the values back to 0. The variables with the most extreme scores are the ones
/// nearest to the sample that left, so the first few moves go to them.
void LiveSolver::rebalance(Pair pair, Work& work) {
  constexpr int chosen_moves = 3;
  const VariablePlane plane = variables_.plane(pair);
  touch(pair);
  work.spend(2 * variables_.pass_cost(pair));
  if (!variables_.is_active(pair)) {
    return variables_.for_each_member(pair,
                                      [&](Index slot) { variables_.set_value(pair, slot, 0); });
  }
  std::fill_n(scratch_.begin(), memory_.extent(), 1);
  double lack = -variables_.dot(pair, plane.values, scratch_.data());
  const double crumb = 1000 * crumb_share * std::abs(lack);
  const auto move = [&](Index slot) {
    const double value = plane.values[slot];
    const Segment segment = variables_.segment(pair, slot, lack > 0 ? value >= 0 : value > 0);
    const double end = lack > 0 ? segment.upper : segment.lower;
    variables_.set_value(pair, slot,
                         std::abs(end - value) <= std::abs(lack) + crumb ? end : value + lack);
    lack -= plane.values[slot] - value;
  };
  Index* candidates = found_.data() + variables_.classes();
  for (int moves = 0; moves < chosen_moves + 2 && std::abs(lack) > crumb; ++moves) {
    const MachineView view = variables_.view(pair);
    const double sign = lack > 0 ? 1 : -1;
    const double* linear = lack > 0 ? view.rise : view.fall;
    const double best = ops_.max_difference(linear, view.sums, sign, view.count);
    const double threshold = moves < chosen_moves ? std::nextafter(best, -HUGE_VAL) : -HUGE_VAL;
    const std::size_t count =
        ops_.find_above(linear, view.sums, sign, threshold, view.count, candidates);
    std::size_t i = 0;
    for (; i < count && sign * lack > crumb; ++i) move(view.slot(candidates[i]));
    work.spend(3 * variables_.pass_cost(pair) + 4 * cost::scattered * i);
  }
}

void LiveSolver::fade(double factor, double least, Work& work) {
  variables_.shrink(factor);
  for (const Index slot : variables_.members()) {
    if (variables_.bound(slot) < least && (variables_.bound(slot) > 0 || factor < 1e-50)) {
      variables_.clear_bound(slot);
    }
  }
  touch_all();
  work.spend(memory_.extent() * (6 * variables_.classes() + cost::scattered));
}

void LiveSolver::start_from(const LiveSolver& other, Work& work) {
  variables_.start_from(other.variables_);
  for (std::size_t i = 0; i < machines_.size(); ++i) machines_[i].bias = other.machines_[i].bias;
  touch_all();
  work.spend(6 * memory_.slots() * variables_.classes());
}

void LiveSolver::clear() {
  variables_.clear();
  std::ranges::fill(machines_, Machine());
  unsolved_.clear();
  changed_.clear();
  working_.clear();
}

void LiveSolver::work(Work& work) {
  if (!work.remains()) return;
  while (!unsolved_.empty() && work.remains()) {
    const Pair pair = unsolved_.front();
    if (machines_[pair.number()].stale) {
      apply(pair, work);
    } else {
      take_round(pair, work);
    }
  }
  // A machine that is disturbed as fast as it is solved must not starve the others.
  if (!unsolved_.empty()) unsolved_.push(unsolved_.pop());
}

void LiveSolver::apply(Pair pair, Work& work) {
  Machine& machine = machines_[pair.number()];
  const VariablePlane plane = variables_.plane(pair);
  const std::size_t count = variables_.find_unapplied(pair, found_.data());
  work.spend(variables_.pass_cost(pair));
  std::size_t done = 0;
  while (done < count && (done == 0 || work.remains())) {
    std::array<const double*, RowStore::least_rows> rows{};
    std::array<double, RowStore::least_rows> changes{};
    std::size_t size = 0;
    while (size < rows.size() && done < count && (size == 0 || work.remains())) {
      const Index slot = found_[done++];
      rows[size] = rows_.get(slot, work);
      changes[size] = plane.values[slot] - std::exchange(plane.applied[slot], plane.values[slot]);
      machine.churn += std::abs(changes[size++]) * rows_.diagonal(slot);
    }
    work.spend(variables_.add_to_sums(pair, std::span(rows).first(size), changes.data()));
  }
  machine.stale = done < count;
}

double LiveSolver::sum_at(Pair pair, Index slot, Work& work) {
  const VariablePlane plane = variables_.plane(pair);
  if (pair.has(memory_.record(slot).group) && !machines_[pair.number()].stale) {
    return plane.sums[slot];
  }
  work.spend(variables_.pass_cost(pair));
  return variables_.dot(pair, plane.values, rows_.get(slot, work));
}

// No kernel value is above the largest k(x, x), which bounds what the work still to do can change.
double LiveSolver::gap(Pair pair) {
  const VariablePlane plane = variables_.plane(pair);
  double largest = 0;
  double pending = 0;
  variables_.for_each_member(pair, [&](Index slot) {
    largest = std::max(largest, rows_.diagonal(slot));
    pending += std::abs(plane.values[slot] - plane.applied[slot]);
  });
  for (const Index slot : memory_.leaving()) {
    if (pair.has(memory_.record(slot).group)) pending += 2 * std::abs(plane.values[slot]);
  }
  return std::max(variables_.extremes(variables_.view(pair)).gap() + 2 * pending * largest,
                  epsilon<double> * mass(pair));
}

void LiveSolver::transfer(Archive& archive, std::size_t classes, bool in_use) {
  variables_.transfer(archive, classes, in_use);
  for (Machine& machine : machines_) {
    archive(machine.bias, machine.ends.highest, machine.ends.lowest, machine.churn, machine.rounds,
            machine.stale);
  }
  unsolved_.transfer(archive, classes);
  changed_.transfer(archive, classes);
  working_.transfer(archive, scratch_.data());
  archive(usual_gap_, block_solver_.rank());
}

}  // namespace margent
