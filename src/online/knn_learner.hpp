// A vote of the nearest samples in a dated memory.
#pragma once

#include "online/kept_points.hpp"
#include "online/learner.hpp"
#include "online/scaler.hpp"

namespace margent {

class KnnLearner final : public Learner {
 public:
  struct Neighbor {
    double distance;
    SampleId id;
    Index slot;

    /// Of two at one distance, the one that came later is the nearer.
    bool operator<(const Neighbor& other) const {
      return distance < other.distance || (distance == other.distance && id > other.id);
    }
  };
  struct Neighborhood {
    std::span<const Neighbor> nearest;  ///< The nearest first.
    Index nearest_recent;               ///< The slot of the nearest of the latest few hundred.
  };

  KnnLearner(const OnlineOptions& options, const ScalerOptions& scaling, const Shape& shape,
             const PortableOps& ops);

  void advance(double now, Work& work) override;
  void turn_back(double from, double to) override;
  void learn(const Record& record, const Point& x, Work& work) override;
  void forget(SampleId id) override;
  void add_class() override {}
  void work(Work& work, bool pace_epochs) override;
  void report(OnlineStatus& status) const override { status.epochs += epochs_; }

  /// A tied vote goes to the class with the nearest sample.
  std::size_t elect(const Point& x, Indices groups) override;
  /// Each class's share of the vote, or for two classes the difference between their shares.
  void score(const Point& x, Indices groups, std::span<double> scores) override;
  void account(const Point& x, Index group, std::optional<Index> rival,
               const Ledger& ledger) override;

  /// The memory must hold a sample. The result is valid until the next call.
  Neighborhood find_nearest(const Point& x);
  /// Lowers the window.
  void shorten(std::size_t window);

  [[nodiscard]] const Memory& memory() const override { return memory_; }
  [[nodiscard]] const Metric& metric() const override { return metric_; }

  void reshape(const Shape& shape) override;
  void transfer(Archive& archive, const Shape& shape, std::size_t classes) override;

 private:
  void release_leaving();
  void consider(Index slot, double distance);
  [[nodiscard]] double weight_of(const Neighbor& neighbor) const;
  void vote(const Point& x);

  OnlineOptions options_;
  Memory memory_;
  Scaler scaler_;
  Metric metric_;
  Scales wanted_;
  std::optional<KeptPoints> newest_;
  double now_ = -HUGE_VAL;
  std::uint64_t epochs_ = 0;
  std::vector<double> distances_;
  std::vector<double> zeros_;
  std::vector<Index> found_;
  std::vector<Neighbor> nearest_;  ///< A heap, with the farthest on top, until the search ends.
  double reach_ = 0;               ///< A sample that is farther cannot join them.
  std::vector<double> votes_;      ///< By class number.
  /// The neighbours' latest date. Only the ratios of their weights matter, so ages count from it.
  double youngest_ = 0;
};

}  // namespace margent
