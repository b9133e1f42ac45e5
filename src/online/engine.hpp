// An online SVM under one scaling: its kernel rows, its solver and its model within the budget.
#pragma once

#include <memory>

#include "online/ledger.hpp"
#include "online/reduction.hpp"

namespace margent {

class Engine {
 public:
  Engine(const Memory& memory, const OnlineOptions& options, Metric metric);
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  [[nodiscard]] Metric& metric() { return metric_; }
  [[nodiscard]] LiveSolver& solver() { return solver_; }

  /// Adds the sample that the memory has just put in this slot.
  void admit(Index slot, const Point& x, double bound, Work& work);
  void retire(Index slot, Work& work);
  void work(Work& work);
  [[nodiscard]] std::size_t backlog() const;
  /// The largest of the machines' gaps.
  [[nodiscard]] double gap();
  [[nodiscard]] double budget_error();

  /// Chooses the sample that `value` is about.
  void look_at(const Point& x);
  [[nodiscard]] double value(Pair pair) const;
  /// Enters the parts of that.
  void account(Pair pair, const Ledger& ledger) const;

  void clear();
  void reshape(const Shape& shape, double new_factor);
  void transfer(Archive& archive, std::size_t classes, bool in_use);

 private:
  const Memory& memory_;
  Metric metric_;
  RowStore rows_;
  LiveSolver solver_;
  std::unique_ptr<Reduction> reduction_;
  std::vector<double> row_;
  /// A sample is often learned just after its prediction, and then has its row already.
  Point last_seen_;
  bool row_is_current_ = false;
};

}  // namespace margent
