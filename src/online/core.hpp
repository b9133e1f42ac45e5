// An online learner with its clock, its ids and its labels. Every interface calls this. Checking is
// apart from doing, and neither throws nor allocates, so that the C interface need not either.
#pragma once

#include <memory>
#include <vector>

#include "online/learner.hpp"

namespace margent {

/// Why input cannot be used.
enum class Fault { none, width, feature, kernel_overflow, target, label, classes, date };

/// Throws `OptionError` if a learner of this shape would be too large.
void check_shape(const OnlineOptions& options, const Shape& shape);

/// The options as they are saved.
void transfer(Archive& archive, OnlineOptions& options, Shape& shape);

class OnlineLearner::Core {
 public:
  Core(const OnlineOptions& options, const Shape& shape, const PortableOps& ops);

  [[nodiscard]] const OnlineOptions& options() const { return options_; }
  [[nodiscard]] const Shape& shape() const { return shape_; }
  [[nodiscard]] const Learner& learner() const { return *learner_; }
  /// Rising.
  [[nodiscard]] std::span<const double> labels() const { return labels_; }
  /// The class number of each label. Classes are numbered as they appear.
  [[nodiscard]] Indices groups() const { return groups_; }
  [[nodiscard]] bool is_empty() const { return learner_->memory().held().empty(); }
  [[nodiscard]] OnlineStatus status() const;

  /// Makes `x` the sample that the next calls are about.
  [[nodiscard]] Fault take(const Row& x);
  /// Whether that sample can be learned with this target and date.
  [[nodiscard]] Fault check(double y, std::optional<double> date) const;
  [[nodiscard]] static Fault check_date(double date);

  /// The label's class number. A new label must have passed `check`.
  Index group_of(double label);
  SampleId learn(double y, std::optional<double> date);
  void forget(SampleId id);
  void advance(double time);
  bool step(std::uint64_t work);

  /// These need a sample in the memory.
  double predict(bool label_follows);
  std::span<const double> decision_values();
  Explanation explain();

  void reshape(const Shape& shape);
  /// All but the options and the shape.
  void transfer(Archive& archive);

 private:
  [[nodiscard]] bool is_regression() const { return options_.type == OnlineType::svr; }
  void move_clock(double time, bool given);
  void list_present();
  /// For a place in `labels()`, perhaps against another.
  Tally tally_for(std::size_t place, std::optional<std::size_t> rival, double value);
  template <class Change>
  void update(Change change);

  OnlineOptions options_;
  Shape shape_;
  std::unique_ptr<Learner> learner_;
  std::vector<double> labels_;
  std::vector<Index> groups_;
  std::optional<double> now_;
  bool clock_is_set_ = false;  ///< By the caller. Until then it counts samples.
  SampleId next_id_ = 0;
  std::uint64_t work_spent_ = 0;

  Point point_;
  std::vector<Index> present_;  ///< The numbers of the classes that have samples, by label.
  std::vector<double> scores_;
  std::vector<double> decisions_;
};

}  // namespace margent
