// The C++ interface of the online learners at the edges of what it accepts.
#include "audit.hpp"

namespace margent::test {
namespace {

constexpr std::array origin{0.0};

TEST(OnlineClock, CountsSamplesUntilItIsSet) {
  OnlineLearner learner(1, {.max_age = 2});
  for (int i = 0; i < 5; ++i) learner.learn({origin}, 0);
  EXPECT_EQ(learner.samples().dates, (std::vector<double>{2, 3, 4}));
  learner.advance(5);
  learner.learn({origin}, 0);
  learner.learn({origin}, 0);
  learner.advance(1);
  EXPECT_EQ(learner.samples().dates, (std::vector<double>{3, 4, 5, 5}));
}

TEST(OnlineClock, TakesAFirstDateThatIsBehindItsCount) {
  for (const OnlineType type : {OnlineType::svc, OnlineType::knn}) {
    OnlineLearner learner(1, {.type = type, .window = 3, .half_life = 1});
    for (int i = 0; i < 50; ++i) learner.learn({origin}, 0);
    EXPECT_TRUE(learner.holds(learner.learn({origin}, 1, 0.5)));
    EXPECT_EQ(learner.samples().dates, (std::vector<double>{-0.5, 0.5, 0.5}));
    EXPECT_EQ(learner.status().time, 0.5);
  }
}

TEST(OnlineMemory, NumbersButDoesNotHoldASampleThatComesTooLate) {
  OnlineLearner learner(1, {.window = 2, .max_age = 10});
  learner.learn({origin}, 0, -20);
  EXPECT_FALSE(learner.holds(learner.learn({origin}, 0, -31)));
  learner.learn({origin}, 0, -22);
  EXPECT_FALSE(learner.holds(learner.learn({origin}, 0, -23)));
  learner.learn({origin}, 0, -22);
  EXPECT_EQ(learner.samples().ids, (std::vector<SampleId>{4, 0}));
}

TEST(OnlineScaling, IsNotFlattenedByGlitchesOrAMissingValueCode) {
  for (const OnlineType type : {OnlineType::svc, OnlineType::knn, OnlineType::adaptive}) {
    OnlineLearner learner(2, {.type = type});
    Dice dice(1);
    for (int i = 0; i < 1000; ++i) {
      std::vector<double> x = dice.point(2);
      const double label = x[0] > x[1];
      if (i == 3 || i == 700) x[0] = 65535;
      if (i % 200 == 99) x[1] = -999;
      learner.learn({x}, label);
    }
    // Uniform values from -1 to 1 have a deviation of 0.58.
    for (const double divisor : learner.scaling().divisors) {
      EXPECT_NEAR(divisor, 0.7, 0.35) << name_of(type);
    }
  }
}

TEST(OnlineErrors, NameTheFaultAndChangeNothing) {
  OnlineLearner learner(2, {.window = 10});
  const std::vector<double> x{1, 2};
  EXPECT_TRUE(contains(error_from<DataError>([&] { return learner.decision_values({x}); }),
                       "holds no sample"));
  learner.forget(learner.learn({x}, 0));
  learner.learn({x}, 1);
  const std::string before = to_bytes(learner);
  const auto refusal = [&](const Row& row, double y, std::optional<double> date = {}) {
    return error_from<DataError>([&] { return learner.learn(row, y, date); });
  };
  EXPECT_TRUE(contains(refusal({origin}, 7), "has 1 features, and the learner has 2"));
  EXPECT_TRUE(contains(refusal({std::array{0.0, HUGE_VAL}}, 7), "feature 1"));
  EXPECT_TRUE(contains(refusal({x}, 0.5), "whole numbers"));
  EXPECT_TRUE(contains(refusal({x}, 7, NAN), "the date"));
  for (const std::array<std::int32_t, 2> columns : {std::array{1, 0}, {1, 1}, {0, 2}, {-1, 0}}) {
    EXPECT_TRUE(contains(refusal({x, columns.data(), false}, 7), "rising columns"));
  }
  EXPECT_TRUE(contains(error_from<DataError>([&] { learner.forget(0); }), "was forgotten"));
  EXPECT_THROW(learner.widen(max_columns + 1, 1), OptionError);
  EXPECT_THROW(static_cast<void>(learner.coefficients(0, 2)), OptionError);
  EXPECT_TRUE(to_bytes(learner) == before);
}

void follow_wild_values(const OnlineOptions& options, std::uint64_t seed) {
  constexpr std::array units{1e100, 1e50, 1e15, 1e-50, 1e-300};
  OnlineLearner learner(2, options);
  Dice dice(seed);
  const auto wild = [&] {
    std::vector<double> x = dice.point(2);
    if (dice.chance(10)) x[dice.below(2)] *= units[dice.below(units.size())];
    return x;
  };
  for (int i = 1; i <= 200; ++i) {
    const double y = options.type == OnlineType::svr ? wild()[0] : dice.below(3);
    try {
      learner.learn({wild()}, y);
      const std::vector<double> asked = wild();  // Clang 22 would leak a temporary on a throw.
      for (const double value : learner.decision_values({asked})) {
        ASSERT_TRUE(std::isfinite(value)) << "sample " << i;
      }
    } catch (const DataError& error) {
      ASSERT_TRUE(contains(error.what(), "the kernel overflows"));
    }
    if (i % 20 != 0) continue;
    ASSERT_NO_THROW(learner = learner_from_bytes(to_bytes(learner)).learner) << "sample " << i;
  }
}

TEST(OnlineLearners, StayFiniteAndLoadableAmongWildValues) {
  std::uint64_t seed = 0;
  follow_wild_values({.type = OnlineType::knn, .window = 20}, ++seed);
  follow_wild_values({.type = OnlineType::adaptive}, ++seed);
  for (const OnlineType type : {OnlineType::svc, OnlineType::svr}) {
    for (const char* kernel : {"rbf", "linear", "poly", "sigmoid"}) {
      for (const bool scale : {true, false}) {
        SCOPED_TRACE(testing::Message() << name_of(type) << ", " << kernel << ", scale " << scale);
        OnlineOptions options{.type = type, .window = 12, .scale = scale};
        options.kernel.type = kernel_type_named(kernel);
        follow_wild_values(options, ++seed);
        if (options.kernel.type == KernelType::sigmoid) continue;
        options.budget = 4;
        SCOPED_TRACE("within a budget");
        follow_wild_values(options, seed);
      }
    }
  }
}

/// Once a wild sample has left, its rounding must leave too.
TEST(OnlineOptimum, ReturnsOnceAnOutlierHasLeft) {
  for (const OnlineType type : {OnlineType::svc, OnlineType::svr}) {
    for (const double size : {1e6, 1e12, 1e40}) {
      for (const KernelType kernel : {KernelType::linear, KernelType::polynomial}) {
        SCOPED_TRACE(testing::Message()
                     << name_of(type) << ", " << name_of(kernel) << ", " << size);
        const double outlier = kernel == KernelType::linear ? size : std::cbrt(size);
        OnlineLearner learner(3,
                              {.type = type, .window = 20, .scale = false, .kernel = {kernel, 1}});
        Script script(learner.options(), {.forgets = 0, .dated = false}, 1);
        for (const Event& event : script.take(30)) play(event, learner);
        learner.learn({std::array{outlier, 0.0, 0.0}}, -2);
        for (const Event& event : script.take(25)) play(event, learner);
        Audit(learner).expect_optimal();
      }
    }
  }
}

}  // namespace
}  // namespace margent::test
