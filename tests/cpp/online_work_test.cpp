// What an update costs, and what an online SVM is while its work is limited.
#include "audit.hpp"
#include "online/core.hpp"

namespace margent::test {
namespace {

std::uint64_t row_cost(const OnlineLearner& learner) {
  const Memory& memory = learner.core().learner().memory();
  return Metric::row_cost(memory.points(), memory.extent());
}

template <class Change>
std::uint64_t cost_of(OnlineLearner& learner, Change change) {
  const std::uint64_t before = learner.status().work;
  change();
  return learner.status().work - before;
}

void expect_valid_meanwhile(const OnlineLearner& learner) {
  const Audit audit(learner);
  audit.expect_within_bounds();
  EXPECT_LE(audit.gap(), learner.gap() + 1e-9);
  // A sample whose removal is pending still has its part in the balance.
  if (learner.core().learner().memory().leaving().empty()) audit.expect_balanced();
  if (learner.status().backlog == 0) audit.expect_optimal();
}

void follow_with_a_backlog(const OnlineOptions& options, const Traffic& traffic) {
  OnlineLearner learner(traffic.features, options);
  Script script(options, traffic, *options.update_work);
  std::size_t behind = 0;
  for (int change = 1; change <= 300 && !testing::Test::HasFailure(); ++change) {
    SCOPED_TRACE(testing::Message() << name_of(options.type) << ", " << name_of(options.kernel.type)
                                    << ", work " << *options.update_work << ", change " << change);
    play(script.next(), learner);
    if (change % 7 == 0) learner.step(3000);
    expect_same_samples(learner, script);
    expect_valid_meanwhile(learner);
    behind += learner.status().backlog > 0;
    if (change % 100 != 0) continue;
    // The small steps buy only pairs, which can need millions on an ill-conditioned problem.
    for (int steps = 0; learner.step(steps < 2000 ? 2000 : 100'000); ++steps) {
      ASSERT_LT(steps, 10'000);
      if (steps % 16 == 0) expect_valid_meanwhile(learner);
    }
    Audit(learner).expect_optimal();
    Audit(learner).expect_like_batch({script.probe()});
  }
  EXPECT_TRUE(behind > 30 || testing::Test::HasFailure()) << behind;
}

TEST(LimitedWork, KeepsAValidModelWithAnHonestGapAndReachesTheOptimum) {
  for (const OnlineType type : {OnlineType::svc, OnlineType::svr}) {
    for (const KernelType kernel : {KernelType::rbf, KernelType::linear, KernelType::polynomial}) {
      for (const std::uint64_t work : {0, 1, 8000}) {
        OnlineOptions options{.type = type, .window = 40, .c = 5, .tol = 1e-7, .update_work = work};
        options.kernel.type = kernel;
        if (work == 1) options.half_life = 30;
        follow_with_a_backlog(options, {.classes = work == 0 ? 2U : 3U, .unit_phase = 70});
      }
    }
  }
}

TEST(LimitedWork, OverdrawsByNoMoreThanAFewKernelRows) {
  constexpr std::uint64_t allowance = 50'000;
  for (const double cache_size : {32.0, 0.1}) {
    const OnlineOptions options{
        .window = 300, .c = 100, .cache_size = cache_size, .update_work = allowance};
    OnlineOptions unlimited = options;
    unlimited.update_work.reset();
    OnlineLearner learner(10, options);
    OnlineLearner eager(10, unlimited);
    std::uint64_t most = 0;
    std::uint64_t most_eager = 0;
    for (const Event& event : Script(options, {.features = 10, .unit_phase = 350}, 1).take(650)) {
      most = std::max(most, cost_of(learner, [&] { play(event, learner); }));
      most = std::max(most, cost_of(learner, [&] { learner.step(allowance); }));
      most_eager = std::max(most_eager, cost_of(eager, [&] { play(event, eager); }));
    }
    EXPECT_LE(most, allowance + 8 * row_cost(learner));
    EXPECT_GT(most_eager, 10 * most);
  }
}

TEST(LimitedWork, SpreadsAMassExpiryOverManySteps) {
  OnlineLearner learner(3, {.window = 400, .max_age = 1000, .update_work = 20'000});
  Script script(learner.options(), {.noise = 50, .forgets = 0, .dated = false}, 1);
  for (const Event& event : script.take(400)) play(event, learner);
  learner.step();
  EXPECT_LE(cost_of(learner, [&] { learner.advance(1380); }), 20'000 + 4 * row_cost(learner));
  EXPECT_EQ(learner.status().samples, 20U);
  EXPECT_GT(learner.status().backlog, 300U);
  EXPECT_EQ(cost_of(learner, [&] { learner.step(0); }), 0U);
  EXPECT_FALSE(learner.step());
  Audit(learner).expect_optimal();
}

TEST(LimitedWork, ScalesByAllTheSamplesThatCameBeforeTheFirstStep) {
  OnlineLearner learner(1, {.window = 200, .update_work = 0});
  for (const double x : {0.5, 0.501}) learner.learn({{&x, 1}}, 1);
  Dice dice(1);
  for (int i = 0; i < 200; ++i) learner.learn({dice.point(1)}, i % 2);
  learner.step();
  EXPECT_NEAR(learner.scaling().divisors[0], 1 / std::sqrt(3.0), 0.2);
  Audit(learner).expect_optimal();
}

TEST(LimitedWork, PreparesAScalingEvenIfEachStepBuysOneTask) {
  // Under the old scaling the new samples are so large that the live engine stays behind.
  const Kernel kernel{.type = KernelType::linear, .gamma = {}};
  OnlineLearner learner(3, {.window = 60, .kernel = kernel, .update_work = 0});
  Script script(learner.options(), {.forgets = 0, .dated = false}, 1);
  for (const Event& event : script.take(60)) play(event, learner);
  learner.step();
  const std::uint64_t epochs = learner.status().epochs;
  Dice dice(2);
  for (int i = 0; i < 60; ++i) {
    std::vector<double> x = dice.point(3);
    for (double& value : x) value *= 1e4;
    learner.learn({x}, i % 2 == 0 ? 1 : -2);
  }
  for (int steps = 0; steps < 20'000 && learner.status().epochs == epochs; ++steps) learner.step(1);
  EXPECT_GT(learner.status().epochs, epochs);
}

TEST(LimitedWork, RemovesExpiredSamplesEvenIfEachArrivalTakesTheWholeAllowance) {
  OnlineLearner learner(2, {.window = 400, .max_age = 10, .update_work = 100});
  Dice dice(1);
  for (int i = 0; i < 1000; ++i) learner.learn({dice.point(2)}, i % 2, i < 300 ? 0 : i);
  EXPECT_EQ(learner.status().samples, 11U);
  EXPECT_LE(learner.status().backlog, 1U);
}

TEST(UpdateCost, IsAboutOneKernelRowIfNoSupportVectorIsTouched) {
  constexpr std::size_t features = 20;
  OnlineLearner learner(features, {.scale = false, .kernel = {.gamma = 0.02}, .c = 100});
  Dice dice(1);
  std::size_t quiet = 0;
  for (int i = 0; i < 600; ++i) {
    std::vector<double> x = dice.point(features);
    const double y = i % 2 == 0 ? 1 : -1;
    x[0] += 2 * y;
    const bool outside = i > 100 && y * learner.decision_values({x})[0] > 1.01;
    SampleId id = 0;
    const std::uint64_t learning = cost_of(learner, [&] { id = learner.learn({x}, y); });
    if (!outside) continue;
    EXPECT_LE(learning, 3 * row_cost(learner) / 2);
    if (++quiet % 3 != 0) continue;
    EXPECT_LE(cost_of(learner, [&] { learner.forget(id); }), row_cost(learner) / 4);
  }
  EXPECT_GT(quiet, 300U);
  Audit(learner).expect_optimal();
}

}  // namespace
}  // namespace margent::test
