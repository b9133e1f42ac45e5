// The adaptive learner on streams whose rule changes.
#include "audit.hpp"

namespace margent::test {
namespace {

class Adaptive : public testing::Test {
 protected:
  /// Predicts and then learns `count` samples of two features, and returns the accuracy.
  template <class Rule>
  double accuracy_on(int count, Rule rule, double centre = 0) {
    int hits = 0;
    for (int i = 0; i < count; ++i) {
      std::vector<double> x = dice_.point(2);
      const double y = rule(x[0], x[1]);
      x[0] += centre;
      hits += learner_.predict_before_label({x}) == y;
      learner_.learn({x}, y);
    }
    return static_cast<double>(hits) / count;
  }

  OnlineLearner learner_{2, {.type = OnlineType::adaptive}};
  Dice dice_{1};
};

double in_disc(double a, double b) { return a * a + b * b < 0.6; }
double out_of_disc(double a, double b) { return 1 - in_disc(a, b); }
double on_board(double a, double b) {
  return static_cast<int>(std::floor(2 * a + 2) + std::floor(2 * b + 2)) % 2;
}

TEST_F(Adaptive, FollowsAnAbruptDrift) {
  accuracy_on(1200, in_disc);
  EXPECT_GT(accuracy_on(300, in_disc), 0.93);
  EXPECT_LT(accuracy_on(10, out_of_disc), 0.5);
  // A window of 1,000 would now still hold mostly the old rule.
  accuracy_on(190, out_of_disc);
  EXPECT_GT(accuracy_on(200, out_of_disc), 0.85);
}

TEST_F(Adaptive, KnowsASituationThatReturnsAfterItsSvmsHaveForgottenIt) {
  const double at_first = accuracy_on(100, on_board);
  accuracy_on(1200, on_board);
  accuracy_on(1200, in_disc, 3);
  const double on_return = accuracy_on(100, on_board);
  EXPECT_GT(on_return, 0.8);
  EXPECT_GT(on_return, at_first + 0.15);
}

TEST_F(Adaptive, HasNoWorkLeftAfterAnUnlimitedStep) {
  accuracy_on(1100, in_disc);
  const std::uint64_t epochs = learner_.status().epochs;
  for (int i = 0; i < 300; ++i) {
    accuracy_on(1, in_disc, 3);
    ASSERT_FALSE(learner_.step()) << i;
  }
  EXPECT_GT(learner_.status().epochs, epochs + 2);
}

TEST_F(Adaptive, LearnsClassesThatAppearLate) {
  accuracy_on(400, [](double a, double /*b*/) { return a > 0; });
  const auto quadrant = [](double a, double b) { return (a > 0) - 2 * (b > 0); };
  accuracy_on(400, quadrant);
  EXPECT_GT(accuracy_on(200, quadrant), 0.85);
  EXPECT_EQ(learner_.classes().size(), 4U);
}

TEST_F(Adaptive, ForgetsSamplesInEveryMember) {
  const std::array<double, 2> corner{0.9, 0.9};
  accuracy_on(300, in_disc);
  std::vector<SampleId> planted(40);
  for (SampleId& id : planted) id = learner_.learn({corner}, 1);
  EXPECT_EQ(learner_.predict({corner}), 1);
  for (const SampleId id : planted) learner_.forget(id);
  EXPECT_EQ(learner_.predict({corner}), 0);
  EXPECT_FALSE(learner_.holds(planted[0]));

  for (const SampleId id : learner_.samples().ids) learner_.forget(id);
  EXPECT_EQ(learner_.predict({corner}), std::nullopt);
  EXPECT_EQ(learner_.support_vectors(), 0U);
}

TEST_F(Adaptive, HoldsWhatItWasGivenAndNamesOnlyClassesThatItHolds) {
  for (const std::size_t growth : {0, 3}) {
    OnlineLearner learner(3, {.type = OnlineType::adaptive});
    Script script({}, {.classes = 6, .forgets = 45, .class_phase = 30, .growth = growth}, 1);
    for (int change = 0; change < 600 && !HasFailure(); ++change) {
      play(script.next(), learner);
      if (change % 8 == 0) expect_same_samples(learner, script);
      const std::optional<double> label = learner.predict({script.probe()});
      EXPECT_TRUE(label ? std::ranges::count(script.held(), *label, &Event::y) > 0
                        : script.held().empty());
    }
  }
}

TEST_F(Adaptive, IsNotChangedByAPredictionJustBeforeItsLabel) {
  OnlineLearner silent(2, learner_.options());
  for (int i = 0; i < 400; ++i) {
    const std::vector<double> x = dice_.point(2);
    learner_.predict_before_label({x});
    for (OnlineLearner* each : {&learner_, &silent}) each->learn({x}, on_board(x[0], x[1]));
    const std::vector<double> probe = dice_.point(2);
    ASSERT_EQ(learner_.decision_values({probe})[0], silent.decision_values({probe})[0]) << i;
  }
}

}  // namespace
}  // namespace margent::test
