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

void Committee::score(const Panel& panel, Ballot ballot, Indices groups,
                      std::span<double> scores) const {
  std::fill(scores.begin(), scores.end(), 0);
  for (std::size_t voter = 0; voter < panel.weights.size(); ++voter) {
    const double* margins = &ballot[voter * odds_.size()];
    const double weight = panel.weights[voter];
    for (std::size_t i = 0; i < groups.size(); ++i) scores[i] += weight * margins[groups[i]];
  }
}

void Committee::score(Ballot ballot, Indices groups, std::span<double> scores) const {
  score(panels_[panels_[0].loss <= panels_[1].loss ? 0 : 1], ballot, groups, scores);
}

void Committee::learn(Ballot ballot, Indices groups, Index truth) {
  const std::span odds = std::span(odds_).first(groups.size());
  const std::size_t true_place = std::find(groups.begin(), groups.end(), truth) - groups.begin();
  for (Panel& panel : panels_) {
    score(panel, ballot, groups, odds);
    const double highest = *std::max_element(odds.begin(), odds.end());
    double total = 0;
    for (double& value : odds) total += value = ops_.exp2((value - highest) * std::numbers::log2e);
    const double miss = 1 - odds[true_place] / total;
    panel.loss = panel.loss * loss_decay + miss * miss;
    for (std::size_t voter = 0; voter < panel.weights.size(); ++voter) {
      const double* margins = &ballot[voter * odds_.size()];
      double expected = 0;
      for (std::size_t i = 0; i < groups.size(); ++i) expected += odds[i] * margins[groups[i]];
      panel.weights[voter] += panel.rate * (margins[truth] - expected / total);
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
