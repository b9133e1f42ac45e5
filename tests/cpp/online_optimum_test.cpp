// After any change, an online SVM is the optimum for the samples that it holds.
#include "audit.hpp"

namespace margent::test {
namespace {

constexpr std::array online_types{OnlineType::svc, OnlineType::svr};
constexpr std::array online_kernels{
    Kernel{}, Kernel{.type = KernelType::linear, .gamma = {}},
    Kernel{.type = KernelType::polynomial, .gamma = {}, .coef0 = 1}};

/// How many of the checked states were of each kind.
struct Coverage {
  std::size_t mid_epoch = 0;
  std::size_t one_class = 0;
  std::size_t empty = 0;
};

Coverage follow(OnlineOptions options, const Traffic& traffic, std::size_t changes = 250,
                std::uint64_t seed = 1) {
  options.tol = 1e-7;
  OnlineLearner learner(traffic.features, options);
  Script script(options, traffic, seed);
  Coverage coverage;
  for (std::size_t change = 0; change < changes && !testing::Test::HasFailure(); ++change) {
    SCOPED_TRACE(testing::Message()
                 << name_of(options.type) << ", " << name_of(options.kernel.type) << ", scale "
                 << options.scale << ", seed " << seed << ", change " << change);
    play(script.next(), learner);
    expect_same_samples(learner, script);
    EXPECT_EQ(learner.status().backlog, 0U);
    EXPECT_LE(learner.gap(), options.tol);
    const Audit audit(learner);
    audit.expect_optimal();
    audit.expect_answers(learner, script.probe());
    if (change % 16 == 15) audit.expect_like_batch({script.probe(), script.probe()});
    coverage.mid_epoch += learner.status().rescaling;
    coverage.one_class += audit.machines().empty() && !script.held().empty();
    coverage.empty += script.held().empty();
  }
  return coverage;
}

/// For each type and kernel, with and without scaling.
void follow_each(OnlineOptions options, const Traffic& traffic, std::size_t changes = 250) {
  std::uint64_t seed = 0;
  for (const OnlineType type : online_types) {
    for (const Kernel& kernel : online_kernels) {
      for (const bool scale : {true, false}) {
        options.type = type;
        options.kernel = kernel;
        options.scale = scale;
        follow(options, traffic, changes, ++seed);
      }
    }
  }
}

TEST(OnlineOptimum, HoldsAsAWindowSlides) {
  follow_each({.window = 40}, {.repeats = 0, .forgets = 0, .dated = false});
}

TEST(OnlineOptimum, HoldsThroughLateDatesExpiryAndForgetting) {
  follow_each({.window = 40, .max_age = 35, .c = 10}, {});
}

TEST(OnlineOptimum, HoldsWhenMostSamplesAreDuplicates) {
  follow_each({.window = 30, .c = 5}, {.features = 2, .repeats = 70});
}

TEST(OnlineOptimum, HoldsWithEveryVariableAtItsBound) {
  follow_each({.window = 30, .c = 1e-3}, {.noise = 100});
}

TEST(OnlineOptimum, HoldsWithANearlyHardMargin) {
  follow_each({.window = 30, .c = 1e4}, {.noise = 0, .repeats = 0});
}

TEST(OnlineOptimum, HoldsInTheSmallestWindows) {
  for (const std::size_t window : {1, 2, 3}) follow_each({.window = window}, {}, 80);
}

TEST(OnlineOptimum, HoldsAsTheMemoryEmptiesAndRefills) {
  for (const OnlineType type : online_types) {
    EXPECT_GT(follow({.type = type, .max_age = 3}, {.forgets = 30}, 400).empty, 10U);
  }
}

TEST(OnlineOptimum, HoldsAsClassesAppearAndVanish) {
  std::uint64_t seed = 0;
  std::size_t one_class = 0;
  for (const Kernel& kernel : online_kernels) {
    for (const std::size_t classes : {2, 3, 9}) {
      const Traffic traffic{.classes = classes, .class_phase = 35};
      one_class += follow({.window = 25, .kernel = kernel, .c = 4}, traffic, 400, ++seed).one_class;
    }
  }
  EXPECT_GT(one_class, 50U);
}

TEST(OnlineOptimum, HoldsUnderFadingWeights) {
  follow_each({.window = 40, .half_life = 12, .c = 10}, {.classes = 3});
}

TEST(OnlineOptimum, HoldsWhenWeightsFadeToNothing) {
  follow_each({.window = 40, .half_life = 0.125}, {}, 150);
}

TEST(OnlineOptimum, HoldsWithATinyCache) {
  for (const OnlineType type : online_types) {
    follow({.type = type, .window = 100, .c = 10, .cache_size = 1e-3}, {.classes = 3}, 300);
  }
}

TEST(OnlineOptimum, HoldsWithMoreFreeVariablesThanOneBlockTakes) {
  const OnlineOptions options{
      .window = 200, .kernel = {.gamma = 3}, .c = 100, .tol = 1e-6, .cache_size = 1e-3};
  OnlineLearner learner(3, options);
  Script script(options, {.noise = 50, .forgets = 5}, 1);
  for (int round = 0; round < 6; ++round) {
    for (const Event& event : script.take(50)) play(event, learner);
    Audit(learner).expect_optimal();
  }
  EXPECT_GT(learner.support_vectors(), 128U);
}

TEST(OnlineOptimum, HoldsUnderTheScalingInForceInTheMiddleOfAnEpoch) {
  for (const OnlineType type : online_types) {
    const Traffic traffic{.classes = 3, .noise = 40, .forgets = 5, .unit_phase = 170};
    EXPECT_GT(follow({.type = type, .window = 150, .half_life = 200}, traffic, 450).mid_epoch, 3U);
  }
}

TEST(OnlineOptimum, HoldsForSparseRowsThatKeepWidening) {
  follow_each({.window = 15}, {.classes = 3, .growth = 7}, 100);
  follow({.window = 15}, {.growth = 300}, 40);
}

TEST(OnlineOptimum, HoldsForFeaturesLikeTimestamps) {
  const Traffic traffic{.offset = 1'700'000'000};
  for (const OnlineType type : online_types) {
    for (const Kernel& kernel : online_kernels) {
      follow({.type = type, .window = 40, .kernel = kernel}, traffic);
      // Unscaled, the powers of such features have no digits left for their differences.
      if (kernel.type == KernelType::polynomial) continue;
      follow({.type = type, .window = 40, .scale = false, .kernel = kernel}, traffic);
    }
  }
}

TEST(OnlineOptimum, HoldsWithAFixedGammaAndNoTube) {
  const Kernel kernel{.gamma = 4};
  follow({.type = OnlineType::svr, .window = 40, .scale = false, .kernel = kernel, .epsilon = 0},
         {});
}

TEST(OnlineScaling, FollowsTheSpreadOfEachFeature) {
  OnlineLearner learner(3, {.window = 50});
  Dice dice(1);
  for (const double unit : {1000.0, 0.001}) {
    for (int i = 0; i < 2500; ++i) {
      const std::vector<double> x = dice.point(2);
      learner.learn({std::array{5 + x[0], unit * x[1], 7.0}}, x[0] > 0);
    }
    const Scaling scaling = learner.scaling();
    const double deviation = 1 / std::sqrt(3.0);
    EXPECT_NEAR(scaling.shifts[0], 5, 0.3);
    EXPECT_NEAR(std::log(scaling.divisors[0] / deviation), 0, 0.45);
    EXPECT_NEAR(std::log(scaling.divisors[1] / (unit * deviation)), 0, 0.45);
    EXPECT_EQ(scaling.divisors[2], HUGE_VAL);
    EXPECT_NEAR(learner.gamma(), 0.5, 1e-9);
  }
  EXPECT_LT(learner.status().epochs, 20U);
}

}  // namespace
}  // namespace margent::test
