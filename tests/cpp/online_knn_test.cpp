// The vote of the nearest samples, against brute force.
#include <map>

#include "audit.hpp"

namespace margent::test {
namespace {

struct Neighbor {
  double distance;
  const Event* sample;
};

/// All that a decision may look at, the nearest first. Of two as near, the later comes first.
std::vector<Neighbor> ranking(const OnlineLearner& learner, const Script& script,
                              const std::vector<double>& x) {
  const std::span<const Event> held = script.held();
  const std::vector<double> divisors = learner.scaling().divisors;
  std::vector<Neighbor> ranked;
  for (const Event& sample :
       held.last(std::min(held.size(), learner.options().budget.value_or(SIZE_MAX)))) {
    double distance = 0;
    for (std::size_t j = 0; j < x.size(); ++j) {
      const double step = (x[j] - (j < sample.x.size() ? sample.x[j] : 0)) / divisors[j];
      distance += step * step;
    }
    ranked.push_back({distance, &sample});
  }
  std::ranges::sort(ranked, [](const Neighbor& a, const Neighbor& b) {
    return std::pair(a.distance, b.sample->id) < std::pair(b.distance, a.sample->id);
  });
  return ranked;
}

void expect_vote(OnlineLearner& learner, const Script& script, const std::vector<double>& x) {
  std::vector<Neighbor> nearest = ranking(learner, script, x);
  nearest.resize(std::min(nearest.size(), learner.options().neighbors));
  ASSERT_EQ(learner.predict({x}).has_value(), !nearest.empty());
  if (nearest.empty()) return;
  std::map<double, double> votes;
  double total = 0;
  for (const auto& [distance, sample] : nearest) {
    const double age = script.time() - *sample->date;
    const double weight = std::exp2(-age / learner.options().half_life.value_or(HUGE_VAL));
    votes[sample->y] += weight;
    total += weight;
  }
  double winner = nearest[0].sample->y;
  for (const auto& [distance, sample] : nearest) {
    if (votes[sample->y] > votes[winner]) winner = sample->y;
  }
  EXPECT_EQ(learner.predict({x}), winner);

  const std::span<const double> classes = learner.classes();
  const std::span<const double> values = learner.decision_values({x});
  const auto is_held = [&](double label) {
    return std::ranges::count(script.held(), label, &Event::y) > 0;
  };
  if (classes.size() == 2) {
    EXPECT_NEAR(values[0], (votes[classes[1]] - votes[classes[0]]) / total, 1e-12);
  } else if (std::ranges::count_if(classes, is_held) > 2) {
    for (std::size_t k = 0; k < classes.size(); ++k) {
      EXPECT_NEAR(values[k], is_held(classes[k]) ? votes[classes[k]] / total : -1, 1e-12);
    }
  }
}

void follow_by_brute_force(OnlineOptions options, const Traffic& traffic, int changes) {
  options.type = OnlineType::knn;
  for (const bool scale : {true, false}) {
    options.scale = scale;
    OnlineLearner learner(traffic.features, options);
    Script script(options, traffic, 1);
    for (int change = 0; change < changes && !testing::Test::HasFailure(); ++change) {
      SCOPED_TRACE(testing::Message() << "scale " << scale << ", change " << change);
      play(script.next(), learner);
      if (change % 8 == 0) expect_same_samples(learner, script);
      expect_vote(learner, script, script.probe());
    }
  }
}

TEST(OnlineKnn, MatchesBruteForceInAShortMemory) {
  for (const std::size_t neighbors : {1, 4, 50}) {
    follow_by_brute_force({.window = 30, .max_age = 25, .neighbors = neighbors}, {}, 400);
  }
  follow_by_brute_force({.window = 1}, {}, 100);
}

TEST(OnlineKnn, MatchesBruteForceInALongMemory) {
  follow_by_brute_force({.window = 500}, {.classes = 4, .forgets = 20, .unit_phase = 400}, 1300);
  follow_by_brute_force({.window = 400, .neighbors = 300}, {.forgets = 5}, 600);
}

TEST(OnlineKnn, PrefersTheLaterOfEqualSamples) {
  follow_by_brute_force({.window = 400, .neighbors = 3},
                        {.classes = 3, .repeats = 95, .forgets = 5}, 700);
}

TEST(OnlineKnn, WeighsVotesByAge) {
  follow_by_brute_force({.window = 60, .half_life = 7.3}, {.classes = 5, .class_phase = 50}, 500);
}

TEST(OnlineKnn, LooksOnlyAtTheNewestWithinABudget) {
  follow_by_brute_force({.window = 60, .budget = 11}, {.classes = 3}, 500);
}

TEST(OnlineKnn, MatchesBruteForceOnSparseRowsAndTimestamps) {
  follow_by_brute_force({.window = 30, .budget = 20}, {.repeats = 0, .growth = 7}, 150);
  follow_by_brute_force({.window = 30}, {.offset = 1'700'000'000}, 200);
}

}  // namespace
}  // namespace margent::test
