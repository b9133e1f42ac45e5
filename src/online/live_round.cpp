// One round of the online solver: it chooses a block of one machine's variables, and solves it.
#include "kernel/rounding.hpp"
#include "online/live_solver.hpp"

namespace margent {
namespace {

/// Variables this near the margin, as a share of the gap, join the block, which saves rounds. Those
/// in it already are cheaper, and stay while they are within the second share of the usual gap.
constexpr double joining_reach = 0.02;
constexpr double staying_reach = 0.06;
/// A score this near the bias, as a share of `tol`, needs no mending. It must be under a half.
constexpr double calm_share = 0.4;
/// The variables outside the block will move its optimum, so a round cuts the gap only this far.
constexpr double round_factor = 0.02;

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
  const VariablePlane plane = variables_.plane(pair);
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
  const VariablePlane plane = variables_.plane(pair);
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
  const VariablePlane plane = variables_.plane(pair);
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

}  // namespace margent
