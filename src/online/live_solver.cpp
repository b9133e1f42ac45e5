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
/// Variables this near the margin, as a share of the gap, join the block, which saves rounds. Those
/// in it already are cheaper, and stay while they are within the second share of the usual gap.
constexpr double joining_reach = 0.02;
constexpr double staying_reach = 0.06;
/// A score this near the bias, as a share of `tol`, needs no mending. It must be under a half.
constexpr double calm_share = 0.4;
/// The variables outside the block will move its optimum, so a round cuts the gap only this far.
constexpr double round_factor = 0.02;

/// What is left of a sum of values at this share of their size is rounding. Placing it would make
/// a support vector out of nothing.
constexpr double crumb_share = 1e-13;

/// What a round counts towards giving up. A small allowance can need any number of rounds, so one
/// that it cut short counts 1, and only if the gap is within this many roundings of the sums.
constexpr std::uint64_t whole_round = 64;
constexpr double rounding_reach = 1024;

/// `find` lists the scores above a threshold, and returns how many. If there are far more than
/// `wanted` above `low`, a few bisections towards `high` are cheaper than sorting them all.
template <class Find>
std::size_t find_about(std::size_t wanted, double low, double high, Find find) {
  constexpr int most_bisections = 6;
  std::size_t count = find(low);
  if (2 * count <= 3 * wanted) return count;
  for (int bisection = 0; bisection < most_bisections; ++bisection) {
    const double middle = (low + high) / 2;
    count = find(middle);
    if (count >= wanted && 2 * count <= 3 * wanted) return count;
    (count < wanted ? high : low) = middle;
  }
  return find(low);
}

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
    const Plane plane = variables_.plane(pair);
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
    const Plane plane = variables_.plane(pair);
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
  const Plane plane = variables_.plane(pair);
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
  std::fill(machines_.begin(), machines_.end(), Machine());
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
  const Plane plane = variables_.plane(pair);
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

/// Σ |β| k(x, x). Fresh sums carry about this many roundings.
double LiveSolver::mass(Pair pair) const {
  const double* values = variables_.plane(pair).values;
  double sum = 0;
  variables_.for_each_member(
      pair, [&](Index slot) { sum += std::abs(values[slot]) * rows_.diagonal(slot); });
  return sum;
}

/// Starts the sums again from nothing, if their rounding nears `tol` and fresh ones would be
/// better.
bool LiveSolver::refresh_if_noisy(Pair pair) {
  Machine& machine = machines_[pair.number()];
  // Sums that have overflowed must not count as noisy, or they would start again for ever.
  const bool noisy = 16 * epsilon<double> * machine.churn > tol_ && machine.churn > 16 * mass(pair);
  if (!noisy) return false;
  const Plane plane = variables_.plane(pair);
  variables_.for_each_member(pair, [&](Index slot) { plane.applied[slot] = plane.sums[slot] = 0; });
  machine.churn = 0;
  machine.stale = true;
  return true;
}

void LiveSolver::take_round(Pair pair, Work& work) {
  if (refresh_if_noisy(pair)) return;
  Machine& machine = machines_[pair.number()];
  const MachineView view = variables_.view(pair);
  const Extremes ends = machine.ends = variables_.extremes(view);
  work.spend(3 * variables_.pass_cost(pair));
  // Only rounding can make a solution take this long.
  const std::uint64_t most_rounds = whole_round * (200 + view.count);
  if (ends.gap() > tol_ && machine.rounds < most_rounds) {
    usual_gap_ += (std::min(ends.gap(), 16 * (usual_gap_ + tol_)) - usual_gap_) / 32;
    const double level = select(pair, view, ends, machine.bias, work);
    if (solve_block(pair, level, ends.gap(), work)) return;
  } else if (std::isfinite(ends.highest) || std::isfinite(ends.lowest)) {
    machine.bias = ends.middle();
  }
  unsolved_.pop();
}

/// Fills the block with the variables whose scores are on the wrong side of the bias, or nearly.
/// Returns the bias that it used.
double LiveSolver::select(Pair pair, const MachineView& view, const Extremes& ends, double bias,
                          Work& work) {
  const double inset = tol_ / 2;
  const double level = std::min(std::max(bias, ends.lowest + inset), ends.highest - inset);
  const double slack = joining_reach * std::min(ends.gap(), 2 * usual_gap_) - calm_share * tol_;

  // The first two places are for the worst at each end.
  std::size_t total = 2;
  for (const double sign : {1.0, -1.0}) {
    const double* linear = sign > 0 ? view.rise : view.fall;
    Index* found = found_.data() + total;
    const std::size_t room =
        view.count > working_.capacity() ? working_.capacity() / 2 : view.count;
    const auto find = [&](double threshold) {
      work.spend(2 * view.count);
      return ops_.find_above(linear, view.sums, sign, threshold, view.count, found);
    };
    std::size_t count =
        find_about(room, sign * level - slack, sign > 0 ? ends.highest : -ends.lowest, find);
    const auto is_worse = [&](Index a, Index b) {
      const double first = sign * (linear[a] - view.sums[a]);
      const double second = sign * (linear[b] - view.sums[b]);
      return first > second || (first == second && a < b);
    };
    if (count > room) {
      std::nth_element(found, found + room, found + count, is_worse);
      std::sort(found, found + room);  // Standard libraries differ in the order that they leave.
      work.spend(20 * cost::scattered * count);
      count = room;
    }
    found_[sign > 0 ? 0 : 1] = count == 0 ? 0 : *std::min_element(found, found + count, is_worse);
    total += count;
  }
  for (std::size_t i = 0; i < total; ++i) found_[i] = view.slot(found_[i]);
  const Plane plane = variables_.plane(pair);
  for (const Index slot : working_.slots()) {
    if (slot == no_slot || !pair.has(memory_.record(slot).group)) continue;
    const double threshold = plane.sums[slot] + level;
    found_[total] = slot;
    total += std::max(plane.rise[slot] - threshold, threshold - plane.fall[slot]) >
             calm_share * tol_ - staying_reach * usual_gap_;
  }
  work.spend(2 * cost::scattered * total);
  working_.assign(Indices(found_).first(total), work);
  return level;
}

/// Returns false if rounding allows no progress.
bool LiveSolver::solve_block(Pair pair, double level, double gap, Work& work) {
  const Plane plane = variables_.plane(pair);
  const Indices slots = working_.slots();
  Block<double>& block = working_.block();
  double total = 0;
  for (std::size_t i = 0; i < slots.size(); ++i) {
    const Index slot = slots[i];
    const double value = block.values[i] = plane.values[slot];
    const bool wants_to_rise = memory_.record(slot).target - plane.sums[slot] > level;
    const bool positive = (value > 0) | ((value == 0) & wants_to_rise);
    const Segment segment = variables_.segment(pair, slot, positive);
    block.lower[i] = segment.lower;
    block.upper[i] = segment.upper;
    block.scores[i] = segment.linear - plane.sums[slot];
    total += std::abs(value);
  }

  const double target =
      std::max({0.98 * tol_, round_factor * gap, 4 * epsilon<double> * std::abs(level)});
  const std::uint64_t step_cost = cost::pair_step(slots.size());
  const std::uint64_t effort = work.is_limited() ? 4 + work.left() / step_cost : UINT64_MAX;
  const BlockOutcome outcome = block_solver_.solve(block, target, UINT64_MAX, effort);
  work.spend(outcome.effort * step_cost + 16 * cost::scattered * slots.size() + 4 * cost::call);

  bool moved = false;
  double free_scores = 0;
  double free = 0;
  for (std::size_t i = 0; i < slots.size(); ++i) {
    double value = block.values[i];
    const double room = std::min(value - block.lower[i], block.upper[i] - value);
    const double crumb = crumb_share * (total + std::abs(value));
    const double is_free = room > crumb;
    free += is_free;
    free_scores += is_free * block.scores[i];
    if ((room > 0) & (room <= crumb) && 100 * room * block.row(i)[i] <= tol_) {
      value = room == value - block.lower[i] ? block.lower[i] : block.upper[i];
    }
    moved |= value != plane.values[slots[i]];
    variables_.set_value(pair, slots[i], value);
  }
  // Until the machine is solved, this bias suits the new values best.
  Machine& machine = machines_[pair.number()];
  machine.bias = free > 0 ? free_scores / free : block.extremes()[0].middle();
  if (!working_.is_cut_short() && outcome.effort < effort && work.remains()) {
    machine.rounds += whole_round;
  } else if (gap <= rounding_reach * epsilon<double> * (machine.churn + std::abs(level))) {
    ++machine.rounds;
  }
  if (moved) touch(pair);
  return moved;
}

double LiveSolver::sum_at(Pair pair, Index slot, Work& work) {
  const Plane plane = variables_.plane(pair);
  if (pair.has(memory_.record(slot).group) && !machines_[pair.number()].stale) {
    return plane.sums[slot];
  }
  work.spend(variables_.pass_cost(pair));
  return variables_.dot(pair, plane.values, rows_.get(slot, work));
}

// No kernel value is above the largest k(x, x), which bounds what the work still to do can change.
double LiveSolver::gap(Pair pair) {
  const Plane plane = variables_.plane(pair);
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
