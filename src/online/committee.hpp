// Learns how far to trust each of several voters. A voter gives each class a margin from -1 to 1,
// and the classes' probabilities are the softmax of the weighted sums of those. The weights follow
// the gradient of the log loss. They may be negative, which lets one voter correct another.
//
// No one learning rate suits both sudden drift and noisy labels. So there are two panels of
// weights, and the one that has lately predicted better decides. Each is judged by the verdict that
// it gave at the time: when labels come late, the quick panel would win by hindsight.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "compute/ops.hpp"
#include "online/archive.hpp"

namespace margent {

/// Rows with a value for each class number: each voter's margins, and then each panel's verdict.
using Ballot = std::span<double>;

class Committee {
 public:
  static constexpr std::size_t panels = 2;

  Committee(std::size_t voters, const PortableOps& ops);

  /// Sets the length of a ballot's rows.
  void reserve(std::size_t classes) { odds_.resize(classes); }

  /// Fills in the verdicts: the log odds of each class, up to a constant.
  void deliberate(Ballot ballot) const;
  /// The verdict that decides.
  [[nodiscard]] std::span<const double> verdict(Ballot ballot) const;
  /// What each voter's margins are multiplied by in it.
  [[nodiscard]] std::span<const double> weights() const { return panels_[leader()].weights; }
  /// `truth` must be among `groups`.
  void learn(Ballot ballot, Indices groups, Index truth);

  void transfer(Archive& archive);

 private:
  struct Panel {
    double rate;
    std::vector<double> weights;
    double loss = 0;  ///< A fading sum of squared errors in the true class's probability.
  };

  [[nodiscard]] std::size_t leader() const { return panels_[0].loss <= panels_[1].loss ? 0 : 1; }
  [[nodiscard]] std::span<double> row_of(Ballot ballot, std::size_t row) const {
    return ballot.subspan(row * odds_.size(), odds_.size());
  }
  [[nodiscard]] std::span<double> verdict_of(Ballot ballot, std::size_t panel) const {
    return row_of(ballot, panels_[panel].weights.size() + panel);
  }
  void find_probabilities(std::span<const double> verdict, Indices groups);

  const PortableOps& ops_;
  std::array<Panel, panels> panels_;
  std::vector<double> odds_;  ///< By class number.
};

}  // namespace margent
