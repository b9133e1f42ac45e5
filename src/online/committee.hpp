// Learns how far to trust each of several voters. A voter gives each class a margin from -1 to 1,
// and the classes' probabilities are the softmax of the weighted sums of those. The weights follow
// the gradient of the log loss. They may be negative, which lets one voter correct another.
//
// No one learning rate suits both sudden drift and noisy labels. So there are two sets of weights,
// and the one that has lately predicted better decides.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "compute/ops.hpp"
#include "online/archive.hpp"

namespace margent {

/// For each voter in turn, a margin for each class number.
using Ballot = std::span<const double>;

class Committee {
 public:
  Committee(std::size_t voters, const PortableOps& ops);

  /// Sets the number of margins that each voter has in a ballot.
  void reserve(std::size_t classes) { odds_.resize(classes); }

  /// The log odds of each of `groups`, up to a constant.
  void score(Ballot ballot, Indices groups, std::span<double> scores) const;
  /// `truth` must be among `groups`.
  void learn(Ballot ballot, Indices groups, Index truth);

  void transfer(Archive& archive);

 private:
  struct Panel {
    double rate;
    std::vector<double> weights;
    double loss = 0;  ///< A fading sum of squared errors in the true class's probability.
  };

  void score(const Panel& panel, Ballot ballot, Indices groups, std::span<double> scores) const;

  const PortableOps& ops_;
  std::array<Panel, 2> panels_;
  std::vector<double> odds_;
};

}  // namespace margent
