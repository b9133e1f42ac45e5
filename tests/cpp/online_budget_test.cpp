// Online SVMs that answer within a budget of kernel values.
#include "audit.hpp"

namespace margent::test {
namespace {

/// Whether each held sample is among the `budget` newest that any machine has a coefficient for.
std::vector<bool> newest_vectors(const Audit& audit, std::size_t samples, std::size_t budget) {
  std::vector<bool> kept(samples);
  for (std::size_t i = samples; i-- > 0 && budget > 0;) {
    for (const MachineAudit& machine : audit.machines()) kept[i] = kept[i] || machine.beta[i] != 0;
    budget -= kept[i] ? 1 : 0;
  }
  return kept;
}

void expect_newest_answers(OnlineLearner& learner, const std::vector<double>& x) {
  const Audit audit(learner);
  audit.expect_optimal();
  const auto kept = newest_vectors(audit, learner.status().samples, *learner.options().budget);
  std::vector<int> votes(std::max<std::size_t>(learner.classes().size(), 2));
  for (MachineAudit machine : audit.machines()) {
    for (std::size_t i = 0; i < kept.size(); ++i) machine.beta[i] *= kept[i] ? 1 : 0;
    const double value = audit.sum_at(machine.beta, x) + machine.bias;
    if (std::abs(value) < 1e-9) return;
    ++votes[value > 0 ? machine.second : machine.first];
    if (votes.size() > 2) continue;
    EXPECT_NEAR(learner.decision_values({x})[0], value, 1e-9);
  }
  if (audit.machines().empty() || learner.classes().empty()) return;
  EXPECT_EQ(learner.predict({x}),
            learner.classes()[std::ranges::max_element(votes) - votes.begin()]);
}

TEST(NewestPolicy, AnswersFromTheNewestSupportVectors) {
  for (const auto& [type, classes] :
       {std::pair{OnlineType::svc, 2U}, {OnlineType::svc, 4U}, {OnlineType::svr, 2U}}) {
    for (const std::size_t budget : {1, 9}) {
      const OnlineOptions options{
          .type = type, .window = 40, .c = 3, .budget = budget, .policy = BudgetPolicy::newest};
      OnlineLearner learner(3, options);
      Script script(options, {.classes = classes, .class_phase = 60, .unit_phase = 90}, budget);
      for (int change = 0; change < 400 && !HasFailure(); ++change) {
        SCOPED_TRACE(testing::Message() << name_of(type) << ", " << classes << " classes, budget "
                                        << budget << ", change " << change);
        play(script.next(), learner);
        expect_newest_answers(learner, script.probe());
      }
    }
  }
}

/// How a learner within a budget compares with a whole one, late in the same stream.
struct Fidelity {
  double miss = 0;  ///< The root mean square difference between their decision values.
  double largest_miss = 0;
  double budget_error = 0;  ///< The mean.
  std::size_t most_support_vectors = 0;
};

Fidelity fidelity_of(const OnlineOptions& options, const Traffic& traffic) {
  constexpr int changes = 500;
  constexpr int measured = 250;
  OnlineOptions unlimited = options;
  unlimited.budget.reset();
  unlimited.policy = BudgetPolicy::project;
  OnlineLearner learner(traffic.features, options);
  OnlineLearner whole(traffic.features, unlimited);
  Script script(options, traffic, 1);
  Fidelity fidelity;
  for (int change = 0; change < changes; ++change) {
    const Event event = script.next();
    for (OnlineLearner* each : {&learner, &whole}) {
      play(event, *each);
      each->step();
    }
    if (change < changes - measured) continue;
    const std::vector<double> x = script.probe();
    const double miss = std::abs(learner.decision_values({x})[0] - whole.decision_values({x})[0]);
    fidelity.miss += miss * miss / measured;
    fidelity.largest_miss = std::max(fidelity.largest_miss, miss);
    fidelity.budget_error += learner.budget_error() / measured;
    fidelity.most_support_vectors =
        std::max(fidelity.most_support_vectors, learner.support_vectors());
    EXPECT_EQ(whole.budget_error(), 0);
  }
  Audit(learner).expect_optimal();
  fidelity.miss = std::sqrt(fidelity.miss);
  return fidelity;
}

void expect_exact_with_room_to_spare(BudgetPolicy policy) {
  for (const std::size_t classes : {2, 3}) {
    SCOPED_TRACE(testing::Message() << classes << " classes");
    const Fidelity fidelity =
        fidelity_of({.window = 120, .c = 30, .tol = 1e-7, .budget = 80, .policy = policy},
                    {.classes = classes, .noise = 0});
    ASSERT_LE(fidelity.most_support_vectors, 80U);
    EXPECT_LT(fidelity.largest_miss, 1e-3);
    EXPECT_LT(fidelity.budget_error, 1e-3);
  }
}

TEST(NewestPolicy, IsExactIfTheBudgetCoversTheSupportVectors) {
  expect_exact_with_room_to_spare(BudgetPolicy::newest);
}

TEST(ProjectPolicy, IsExactIfTheBudgetCoversTheSupportVectors) {
  expect_exact_with_room_to_spare(BudgetPolicy::project);
}

TEST(ProjectPolicy, IsExactWithABudgetOfTheRankOfALinearKernel) {
  const Kernel kernel{.type = KernelType::linear, .gamma = {}};
  const Fidelity fidelity =
      fidelity_of({.window = 120, .kernel = kernel, .tol = 1e-7, .budget = 3}, {.noise = 30});
  EXPECT_GT(fidelity.most_support_vectors, 30U);
  EXPECT_LT(fidelity.largest_miss, 1e-3);
}

TEST(ProjectPolicy, IsFarNearerToTheWholeModelThanTheNewestVectors) {
  for (const OnlineType type : {OnlineType::svc, OnlineType::svr}) {
    OnlineOptions options{.type = type, .window = 200, .budget = 25};
    const Fidelity projected = fidelity_of(options, {.noise = 30});
    options.policy = BudgetPolicy::newest;
    const Fidelity newest = fidelity_of(options, {.noise = 30});
    EXPECT_GT(projected.most_support_vectors, 75U);
    EXPECT_LT(projected.miss, newest.miss / 4) << name_of(type);
    EXPECT_LT(projected.budget_error, newest.budget_error / 2) << name_of(type);
  }
}

TEST(ProjectPolicy, ErrsLessAsTheBudgetGrows) {
  for (const std::size_t classes : {2, 4}) {
    // Leaving out every sample has an error of 1, and a projection cannot do worse.
    double previous = 1;
    for (const std::size_t budget : {2, 8, 24, 72}) {
      const double error =
          fidelity_of({.window = 200, .budget = budget}, {.classes = classes, .noise = 30})
              .budget_error;
      EXPECT_GT(error, 0) << classes << " classes, budget " << budget;
      EXPECT_LT(error, previous) << classes << " classes, budget " << budget;
      previous = error;
    }
    EXPECT_LT(previous, 0.15);
  }
}

TEST(ProjectPolicy, StaysSaneAsClassesAndUnitsChange) {
  for (const std::uint64_t work : {UINT64_MAX, std::uint64_t{10'000}}) {
    const OnlineOptions options{.window = 60, .max_age = 50, .budget = 10, .update_work = work};
    OnlineLearner learner(3, options);
    Script script(options, {.classes = 5, .repeats = 30, .class_phase = 40, .unit_phase = 90}, 2);
    for (int change = 1; change <= 800 && !HasFailure(); ++change) {
      SCOPED_TRACE(testing::Message() << "work " << work << ", change " << change);
      play(script.next(), learner);
      if (change % 20 == 0) {
        ASSERT_FALSE(learner.step());
      }
      if (learner.status().backlog > 0) continue;
      Audit(learner).expect_optimal();
      EXPECT_LE(learner.budget_error(), 1 + 1e-6);
    }
  }
}

}  // namespace
}  // namespace margent::test
