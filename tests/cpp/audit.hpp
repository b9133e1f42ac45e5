// An online SVM's problem, rebuilt from the definition out of what its public interface reports.
#pragma once

#include "script.hpp"
#include "support.hpp"

namespace margent::test {

/// The samples must be those of the script's plain memory.
void expect_same_samples(const OnlineLearner& learner, const Script& script);

/// A dense copy under the scaling.
Matrix scaled(const MatrixView& x, const Scaling& scaling);
Matrix scaled(const std::vector<double>& x, const Scaling& scaling);

/// One machine. Its arrays have an element for each held sample, and 0 for those of other classes.
struct MachineAudit {
  std::size_t first = 0;  ///< With `second`, its places in `classes()`.
  std::size_t second = 1;
  std::vector<std::uint32_t> members = {};
  std::vector<double> targets = {};  ///< For a classifier, 1 or -1.
  std::vector<double> beta = {};
  double bias = 0;
};

class Audit {
 public:
  explicit Audit(const OnlineLearner& learner);

  /// Those that have something to tell apart.
  [[nodiscard]] const std::vector<MachineAudit>& machines() const { return machines_; }
  /// The largest of their gaps.
  [[nodiscard]] double gap() const;
  /// Σ β k(·, x), without the bias.
  [[nodiscard]] double sum_at(const std::vector<double>& beta, const std::vector<double>& x) const;

  void expect_within_bounds() const;
  void expect_balanced() const;
  /// Both of those, and the conditions on the gap and the bias.
  void expect_optimal() const;
  /// The objective, and the values at these points, must be those of `fit_svm`.
  void expect_like_batch(const std::vector<std::vector<double>>& probes) const;
  /// The learner's answers must be those that the coefficients give.
  void expect_answers(OnlineLearner& learner, const std::vector<double>& x) const;

 private:
  /// The highest score that can rise, and the lowest that can fall.
  [[nodiscard]] std::pair<double, double> ends(const MachineAudit& machine) const;
  [[nodiscard]] double sum_at(const MachineAudit& machine, std::size_t sample) const;
  [[nodiscard]] double objective(const MachineAudit& machine) const;
  [[nodiscard]] MachineAudit batch_fit(const MachineAudit& machine) const;
  [[nodiscard]] bool is_regression() const { return options_.type == OnlineType::svr; }

  OnlineOptions options_;
  Scaling scaling_;
  Matrix x_;
  std::vector<double> labels_;
  std::vector<double> bounds_;
  std::vector<MachineAudit> machines_;
};

}  // namespace margent::test
