// An online SVM over a dated memory, with the epochs of its scaling.
//
// A new scaling changes every kernel value. So a second engine is brought to its optimum under the
// new one, a little with each update, while the first stays exact. Then they change places.
#pragma once

#include "online/engine.hpp"
#include "online/learner.hpp"
#include "online/scaler.hpp"

namespace margent {

/// The scaler that a user's options ask for.
ScalerOptions scaler_options_for(const OnlineOptions& options);

class SvmLearner final : public Learner {
 public:
  /// `spare` samples can be learned between two calls of `work` with no other leaving the model.
  SvmLearner(const OnlineOptions& options, const ScalerOptions& scaling, std::size_t spare,
             const Shape& shape, const PortableOps& ops);

  void advance(double now, Work& work) override;
  void turn_back(double from, double to) override;
  void learn(const Record& record, const Point& x, Work& work) override;
  void forget(SampleId id) override;
  void add_class() override;
  void work(Work& work, bool pace_epochs) override;
  void report(OnlineStatus& status) const override;

  std::size_t elect(const Point& x, Indices groups) override;
  void score(const Point& x, Indices groups, std::span<double> scores) override;
  void account(const Point& x, Index group, std::optional<Index> rival,
               const Ledger& ledger) override;
  /// For each class number: the value of its machine against the likeliest other class. One with no
  /// sample is left as it is.
  void margins(const Point& x, Indices groups, std::span<double> out);
  /// Enters the parts of one of those, cut to the range from -1 to 1. Without a sample it is -1.
  void account_for_margin(const Point& x, Indices groups, Index group, const Ledger& ledger);

  [[nodiscard]] const Memory& memory() const override { return memory_; }
  [[nodiscard]] const Metric& metric() const override { return live().metric(); }
  [[nodiscard]] std::span<Engine* const> engines() const override { return {roles_.data(), 1}; }

  void reshape(const Shape& shape) override;
  void transfer(Archive& archive, const Shape& shape, std::size_t classes) override;

 private:
  [[nodiscard]] Engine& live() const { return *roles_[0]; }
  [[nodiscard]] Engine& next() const { return *roles_[1]; }
  [[nodiscard]] std::span<Engine* const> running() const {
    return {roles_.data(), rescaling_ ? 2U : 1U};
  }
  /// Positive for class `b`.
  [[nodiscard]] double value(Index a, Index b) const {
    return a < b ? live().value({a, b}) : -live().value({b, a});
  }
  /// Among the classes that are present.
  [[nodiscard]] Index find_champion() const;
  [[nodiscard]] double weight_at_age(double age) const;
  [[nodiscard]] double least_bound() const;
  void retire_one(Work& work);
  void prepare_next(Work& work, bool pace_epochs);

  OnlineOptions options_;
  const PortableOps& ops_;
  Memory memory_;
  Scaler scaler_;
  Scales wanted_;
  std::array<std::optional<Engine>, 2> engines_;
  std::array<Engine*, 2> roles_{};
  double now_ = -HUGE_VAL;
  bool rescaling_ = false;
  bool next_is_owed_ = false;  ///< The live engine left it no work last time.
  std::uint64_t epochs_ = 0;
  std::uint64_t epoch_age_ = 0;  ///< In updates.
  double usual_work_ = 0;        ///< Of the live engine, per update.
  std::vector<double> votes_;
  std::vector<Index> present_;
};

}  // namespace margent
