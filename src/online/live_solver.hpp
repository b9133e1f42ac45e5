// Keeps the machines of an online SVM at their optimum as samples come and go.
//
// A change leaves the values feasible, and queues the machines that it may have moved off their
// optimum. `work` then takes the batch solver's three steps in rounds: select the variables at or
// near the margin, solve them as a block, and apply the change to every sum. It can stop after any
// step, and within the last.
#pragma once

#include "online/live_block.hpp"
#include "online/variables.hpp"
#include "optimize/block_solver.hpp"

namespace margent {

class LiveSolver {
 public:
  LiveSolver(const Memory& memory, RowStore& rows, std::optional<double> epsilon, double tol,
             const PortableOps& ops);

  void reserve(std::size_t classes);
  void add_class() { variables_.add_class(); }

  /// `row` is the sample's kernel row, and `bound` its weight times C.
  void admit(Index slot, double bound, const double* row, Work& work);
  void retire(Index slot, Work& work);
  /// Multiplies every weight by `factor`. One whose bound falls below `least` counts for nothing.
  void fade(double factor, double least, Work& work);
  /// Starts from the other's values, under this one's kernel. This one must be clear.
  void start_from(const LiveSolver& other, Work& work);
  void clear();

  void work(Work& work);
  [[nodiscard]] std::size_t backlog() const { return unsolved_.size(); }
  [[nodiscard]] std::optional<Pair> longest_waiting() const {
    return unsolved_.empty() ? std::nullopt : std::optional(unsolved_.front());
  }
  /// A bound on the machine's gap over the samples that the memory holds.
  [[nodiscard]] double gap(Pair pair);

  [[nodiscard]] const Variables& variables() const { return variables_; }
  [[nodiscard]] double bias(Pair pair) const { return machines_[pair.number()].bias; }
  /// Σ β k(·, x) for the sample x in this slot, which may be of any class.
  double sum_at(Pair pair, Index slot, Work& work);
  /// The machines whose values have changed, for the caller to take.
  [[nodiscard]] PairQueue& changed() { return changed_; }
  [[nodiscard]] const PairQueue& changed() const { return changed_; }

  void transfer(Archive& archive, std::size_t classes, bool in_use);

 private:
  /// What is left of a sum of values at this share of their size is rounding. Placing it would make
  /// a support vector out of nothing.
  static constexpr double crumb_share = 1e-13;

  struct Machine {
    double bias = 0;
    Extremes ends;             ///< When it was last found solved.
    double churn = 0;          ///< Σ |change| k(x, x) in its sums, which measures their rounding.
    std::uint64_t rounds = 0;  ///< Since the last change to its samples.
    bool stale = false;        ///< Some values may not be applied.
  };

  void disturb(Pair pair);
  void touch(Pair pair);
  void touch_all();
  void rebalance(Pair pair, Work& work);
  void apply(Pair pair, Work& work);
  bool refresh_if_noisy(Pair pair);
  void take_round(Pair pair, Work& work);
  double select(Pair pair, const MachineView& view, const Extremes& ends, double bias, Work& work);
  bool solve_block(Pair pair, double level, double gap, Work& work);
  [[nodiscard]] double mass(Pair pair) const;

  const Memory& memory_;
  RowStore& rows_;
  double tol_;
  const PortableOps& ops_;
  Variables variables_;
  std::vector<Machine> machines_;
  PairQueue unsolved_;
  PairQueue changed_;
  LiveBlock working_;
  BlockSolver<double> block_solver_;
  double usual_gap_ = 0;  ///< At the start of a round.
  std::vector<Index> found_;
  std::vector<double> scratch_;
};

}  // namespace margent
