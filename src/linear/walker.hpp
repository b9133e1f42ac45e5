// One output of a stepwise rule, as it meets the samples one at a time.
#pragma once

#include "linear/forms.hpp"
#include "linear/regulariser.hpp"

namespace margent {

class Walker {
 public:
  /// `options` has its eta. With `kernel`, it takes the dual form.
  Walker(const Design& design, const StepwiseOptions& options, LinearTask task, Plane start,
         KernelRows* kernel);

  [[nodiscard]] const LinearTask& task() const { return task_; }
  [[nodiscard]] bool is_walking() const { return walking_; }

  /// Before the first visit: makes the result have its pulls.
  void keep_pulls() {
    keeps_pulls_ = true;
    votes_.resize(task_.rows.size());
  }

  /// Starts loading what `visit` will read about the position.
  void prefetch(Index position) const {
    __builtin_prefetch(&task_.targets[position]);
    __builtin_prefetch(&task_.costs[position]);
  }
  void visit(Index position, const Row& x);
  /// Decides whether to stop. `held_out` is the positions that judge that, if any do.
  void end_pass(Indices held_out);

  /// With a kernel other than the linear, the weights are each position's α y.
  [[nodiscard]] Fitted result() const;

 private:
  /// w = start_share × the start + Σ votes[i] x[i], and b likewise.
  struct Votes {
    Vector votes;
    double start_share = 1;
  };

  [[nodiscard]] bool is_mistake(Index position, const Row& x, double value) const;
  void correct(Index position, const Row& x, double step);
  void follow(Index position, const Row& x, double step);
  void normalise(double factor);
  void scale_votes(double factor);
  void record(Index position, const Row& x, double step, double factor);
  [[nodiscard]] double weigh_mistakes(Indices positions, double enough) const;
  void consider_for_pocket();
  [[nodiscard]] Votes kept_votes() const;

  const Design& design_;
  const StepwiseOptions& options_;
  LinearTask task_;
  Plane start_;
  double constant_;
  Regulariser shrinking_;
  std::unique_ptr<HeldPlane> plane_;
  PrimalPlane* primal_ = nullptr;
  double bias_;

  LinearOutput output_;
  bool walking_ = true;
  bool keeps_pulls_ = false;
  std::uint64_t visits_ = 0;
  std::uint64_t updates_before_pass_ = 0;
  double pass_loss_ = 0;
  double pass_weight_ = 0;
  double best_loss_ = HUGE_VAL;
  std::uint64_t idle_passes_ = 0;

  Vector votes_;  ///< Over `vote_scale_`. Only PLA always has them.
  double vote_scale_ = 1;

  // For PLA.
  double start_share_ = 1;
  double longest_ = 0;  ///< The longest (x, 1) among the updates.
  double reach_ = 0;    ///< The longest update.
  double slack_ = 0;    ///< The rounding error of a margin, for each unit of its row's length.
  Vector lagged_;       ///< Each vote times the visits before it.
  Vector pocket_;
  double pocket_mistakes_ = HUGE_VAL;
  std::uint64_t last_mistake_ = 0;
  std::uint64_t longest_run_ = 0;
  std::vector<Index> positions_;
};

}  // namespace margent
