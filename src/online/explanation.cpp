// An online learner's decision values, taken apart.
#include "online/core.hpp"
#include "svm/pairs.hpp"

namespace margent {
namespace {

/// Joins the votes that one sample casts through several members.
void join_by_sample(std::vector<Vote>& votes) {
  std::ranges::stable_sort(votes, {}, &Vote::index);
  std::vector<Vote> joined;
  for (const Vote& vote : votes) {
    if (joined.empty() || joined.back().index != vote.index) {
      joined.push_back({vote.index, 0, 1, vote.label, NAN, vote.age});
    }
    joined.back().weight += vote.contribution();
  }
  votes = std::move(joined);
}

}  // namespace

Tally OnlineLearner::Core::tally_for(std::size_t place, std::optional<std::size_t> rival,
                                     double value) {
  Tally tally{labels_[place], rival.transform([&](std::size_t at) { return labels_[at]; }), value};
  const std::optional<Index> other = rival.transform([&](std::size_t at) { return groups_[at]; });
  // With nothing to choose between, or for a class with no sample, the value is a convention.
  if (present_.size() < 2 || !std::ranges::contains(present_, groups_[place])) {
    tally.bias = value;
    return tally;
  }
  learner_->account(point_, groups_[place], other, {tally, *now_});
  if (options_.type == OnlineType::adaptive) {
    join_by_sample(tally.votes);
    tally.settle();
  }
  return tally;
}

Explanation OnlineLearner::Core::explain() {
  Explanation explanation{Voters::samples, predict(false)};
  std::vector<Tally>& tallies = explanation.tallies;
  const std::vector<double> values(std::from_range, decision_values());
  if (is_regression()) {
    learner_->account(point_, 1, 0, {tallies.emplace_back(Tally{.value = values[0]}), *now_});
  } else if (labels_.size() == 2) {
    tallies.push_back(tally_for(1, 0, values[0]));
  } else if (options_.type == OnlineType::svc && present_.size() > 1) {
    const Memory& memory = learner_->memory();
    for_each_pair(labels_.size(), [&](std::size_t, std::size_t first, std::size_t second) {
      const std::array pair{groups_[first], groups_[second]};
      if (memory.held_of(pair[0]) == 0 || memory.held_of(pair[1]) == 0) return;
      std::array<double, 2> scores{};
      learner_->score(point_, pair, scores);
      tallies.push_back(tally_for(second, first, scores[1]));
    });
  } else {
    for (std::size_t k = 0; k < values.size(); ++k) tallies.push_back(tally_for(k, {}, values[k]));
  }
  for (Tally& tally : tallies) tally.rank();
  return explanation;
}

}  // namespace margent
