// What the online learners have in common. They are given only input that has been checked.
#pragma once

#include <memory>
#include <span>

#include "online/ledger.hpp"
#include "online/metric.hpp"
#include "online/work.hpp"

namespace margent {

class Engine;

/// Two scores become their difference and its opposite.
inline void oppose_if_two(std::span<double> scores) {
  if (scores.size() != 2) return;
  scores[1] -= scores[0];
  scores[0] = -scores[1];
}

class Learner {
 public:
  Learner() = default;
  Learner(const Learner&) = delete;
  Learner& operator=(const Learner&) = delete;
  virtual ~Learner() = default;

  // Changes. Each does only what cannot wait for `work`.
  virtual void advance(double now, Work& work) = 0;
  /// Renames the time `from` as `to`. Every sample keeps its age.
  virtual void turn_back(double from, double to) = 0;
  /// The clock has been advanced to the sample's date, if that was ahead.
  virtual void learn(const Record& record, const Point& x, Work& work) = 0;
  virtual void forget(SampleId id) = 0;
  /// For the third class and each later one.
  virtual void add_class() = 0;

  /// With `pace_epochs`, the next scaling gets only a share of an unlimited allowance.
  virtual void work(Work& work, bool pace_epochs) = 0;
  /// Adds its backlog and its epochs.
  virtual void report(OnlineStatus& status) const = 0;

  // Predictions. `groups` lists the classes that have samples, by rising label.
  /// The winner's place in `groups`.
  virtual std::size_t elect(const Point& x, Indices groups) = 0;
  /// A score for each of `groups`. If there are two, they are opposites.
  virtual void score(const Point& x, Indices groups, std::span<double> scores) = 0;
  /// Enters the parts of one class's score, less those of its rival's. An SVM needs a rival.
  virtual void account(const Point& x, Index group, std::optional<Index> rival,
                       const Ledger& ledger) = 0;
  /// Follows `elect`, for a sample whose label will come.
  virtual void expect_label(const Point& /*x*/) {}

  /// The longest, if there are several.
  [[nodiscard]] virtual const Memory& memory() const = 0;
  [[nodiscard]] virtual const Metric& metric() const = 0;
  /// The SVMs in force.
  [[nodiscard]] virtual std::span<Engine* const> engines() const { return {}; }

  virtual void reshape(const Shape& shape) = 0;
  /// `classes` is how many have appeared.
  virtual void transfer(Archive& archive, const Shape& shape, std::size_t classes) = 0;
};

}  // namespace margent
