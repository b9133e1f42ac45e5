#include "online/committee.hpp"

#include <numbers>

namespace margent {
namespace {

constexpr double quick_rate = 0.05;
constexpr double slow_rate = 0.003;
/// The panels are compared over about 500 samples.
constexpr double loss_decay = 0.998;
/// At the start, voters that all agree give these log odds.
constexpr double first_total = 3;

}  // namespace

Committee::Committee(std::size_t voters, const PortableOps& ops) : ops_(ops) {
  const std::vector<double> weights(voters, first_total / static_cast<double>(voters));
  panels_ = {Panel{quick_rate, weights}, Panel{slow_rate, weights}};
}

void Committee::deliberate(Ballot ballot) const {
  for (std::size_t panel = 0; panel < panels; ++panel) {
    const std::vector<double>& weights = panels_[panel].weights;
    const std::span<double> sums = verdict_of(ballot, panel);
    std::ranges::fill(sums, 0);
    for (std::size_t voter = 0; voter < weights.size(); ++voter) {
      const std::span<double> margins = row_of(ballot, voter);
      for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += weights[voter] * margins[i];
    }
  }
}

std::span<const double> Committee::verdict(Ballot ballot) const {
  return verdict_of(ballot, leader());
}

void Committee::find_probabilities(std::span<const double> verdict, Indices groups) {
  double highest = -HUGE_VAL;
  for (const Index group : groups) highest = std::max(highest, verdict[group]);
  double total = 0;
  for (const Index group : groups) {
    total += odds_[group] = ops_.exp2((verdict[group] - highest) * std::numbers::log2e);
  }
  for (const Index group : groups) odds_[group] /= total;
}

void Committee::learn(Ballot ballot, Indices groups, Index truth) {
  for (std::size_t panel = 0; panel < panels; ++panel) {
    find_probabilities(verdict_of(ballot, panel), groups);
    const double miss = 1 - odds_[truth];
    panels_[panel].loss = panels_[panel].loss * loss_decay + miss * miss;
  }
  // A gradient at the weights of that time would overshoot.
  deliberate(ballot);
  for (std::size_t panel = 0; panel < panels; ++panel) {
    find_probabilities(verdict_of(ballot, panel), groups);
    std::vector<double>& weights = panels_[panel].weights;
    for (std::size_t voter = 0; voter < weights.size(); ++voter) {
      const std::span<double> margins = row_of(ballot, voter);
      double expected = 0;
      for (const Index group : groups) expected += odds_[group] * margins[group];
      weights[voter] += panels_[panel].rate * (margins[truth] - expected);
    }
  }
}

void Committee::transfer(Archive& archive) {
  for (Panel& panel : panels_) {
    archive.array(panel.weights);
    archive(panel.loss);
  }
}

}  // namespace margent
