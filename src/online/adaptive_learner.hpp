// A classifier with nothing to tune: a committee of online SVMs that differ in their windows and
// kernels, linear classifiers, and the nearest samples in a long memory, which knows the
// situations that return.
#pragma once

#include "online/ballot_box.hpp"
#include "online/committee.hpp"
#include "online/knn_learner.hpp"
#include "online/linear_voter.hpp"
#include "online/svm_learner.hpp"

namespace margent {

class AdaptiveLearner final : public Learner {
 public:
  AdaptiveLearner(const Shape& shape, const PortableOps& ops);

  void advance(double now, Work& work) override;
  void turn_back(double from, double to) override;
  void learn(const Record& record, const Point& x, Work& work) override;
  void forget(SampleId id) override;
  void add_class() override;
  void work(Work& work, bool pace_epochs) override;
  void report(OnlineStatus& status) const override;

  std::size_t elect(const Point& x, Indices groups) override;
  /// Log odds, up to a constant.
  void score(const Point& x, Indices groups, std::span<double> scores) override;
  void account(const Point& x, Index group, std::optional<Index> rival,
               const Ledger& ledger) override;
  void expect_label(const Point& x) override { box_.put(x, ballot_); }

  [[nodiscard]] const Memory& memory() const override { return recall_.memory(); }
  [[nodiscard]] const Metric& metric() const override { return recall_.metric(); }
  [[nodiscard]] std::span<Engine* const> engines() const override;

  void reshape(const Shape& shape) override;
  void transfer(Archive& archive, const Shape& shape, std::size_t classes) override;

 private:
  struct Member {
    std::unique_ptr<SvmLearner> svm;
    std::size_t period;       ///< It solves once for this many samples.
    std::size_t waiting = 0;  ///< Samples since it was last solved.

    [[nodiscard]] bool is_due() const { return waiting >= period; }
  };

  void list_present();
  /// Calls `visit(voter, sample, rise)` for each sample of the long memory that lifts its class's
  /// margin from -1.
  template <class Visit>
  void for_each_recalled(const Point& x, Visit visit);
  void consult(const Point& x);
  [[nodiscard]] std::span<double> margins_of(std::size_t voter) {
    return std::span(ballot_).subspan(voter * scores_.size(), scores_.size());
  }

  std::vector<Member> members_;
  mutable std::vector<Engine*> engines_;
  KnnLearner recall_;
  std::array<LinearVoter, 2> linears_;
  Committee committee_;
  BallotBox box_;
  std::vector<Index> present_;  ///< The classes in the long memory.
  std::vector<double> ballot_;
  std::vector<double> scores_;
};

}  // namespace margent
