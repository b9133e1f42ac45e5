// Test-then-train scoring, against the loop that it stands for.
#include "script.hpp"
#include "support.hpp"

namespace margent::test {
namespace {

struct Outcome {
  std::optional<double> prediction;
  std::optional<double> last_label;
  std::optional<double> y;
};

/// Every seventh sample has no label.
std::optional<double> label_at(const std::vector<Event>& events, std::size_t i) {
  return i % 7 == 3 ? std::nullopt : std::optional(events[i].y);
}

std::vector<Outcome> plain_loop(OnlineLearner& learner, const std::vector<Event>& events,
                                std::size_t delay) {
  std::vector<Outcome> outcomes;
  std::optional<double> last_label;
  for (std::size_t i = 0; i < events.size() + delay; ++i) {
    if (i < events.size()) {
      const Row x{events[i].x};
      const std::optional<double> y = label_at(events, i);
      if (events[i].date) learner.advance(*events[i].date);
      outcomes.push_back({y ? learner.predict_before_label(x) : learner.predict(x), last_label, y});
    }
    if (i < delay || !label_at(events, i - delay)) continue;
    play(events[i - delay], learner);
    last_label = events[i - delay].y;
  }
  return outcomes;
}

void expect_score(const StreamScore& score, std::span<const Outcome> outcomes,
                  std::optional<double> Outcome::* guess) {
  StreamScore sums;
  for (const Outcome& outcome : outcomes) {
    const double error = (outcome.*guess).value_or(0) - *outcome.y;
    sums = {sums.accuracy + (outcome.*guess == outcome.y), sums.rmse + error * error,
            sums.mae + std::abs(error)};
  }
  const auto rows = static_cast<double>(outcomes.size());
  EXPECT_NEAR(score.accuracy, sums.accuracy / rows, 1e-12);
  EXPECT_NEAR(score.rmse, std::sqrt(sums.rmse / rows), 1e-12);
  EXPECT_NEAR(score.mae, sums.mae / rows, 1e-12);
}

void expect_scores(const PrequentialScores& scores, std::span<const Outcome> outcomes) {
  EXPECT_EQ(scores.rows, outcomes.size());
  expect_score(scores.model, outcomes, &Outcome::prediction);
  expect_score(scores.no_change, outcomes, &Outcome::last_label);
}

void expect_like_plain_loop(const OnlineOptions& options, bool dated, std::size_t delay) {
  SCOPED_TRACE(testing::Message() << name_of(options.type) << ", delay " << delay);
  std::vector<Event> events =
      Script(options, {.classes = 3, .forgets = 0, .dated = dated}, 1).take(200);
  std::erase_if(events, [](const Event& event) { return event.kind != Event::Kind::learn; });
  OnlineLearner by_hand(3, options);
  std::vector<Outcome> outcomes = plain_loop(by_hand, events, delay);

  OnlineLearner learner(3, options);
  Prequential stream(learner, {.delay = delay, .rolling = 30});
  for (std::size_t i = 0; i < events.size(); ++i) {
    ASSERT_EQ(stream.add({events[i].x}, outcomes[i].y, events[i].date), outcomes[i].prediction);
  }
  stream.finish();
  EXPECT_TRUE(to_bytes(learner) == to_bytes(by_hand));
  std::erase_if(outcomes, [](const Outcome& outcome) { return !outcome.y; });
  EXPECT_EQ(stream.last_label(), outcomes.back().y);
  expect_scores(stream.overall(), outcomes);
  expect_scores(stream.recent(), std::span(outcomes).last(30));
}

TEST(Prequential, MatchesAPlainLoopAtAnyDelay) {
  for (const std::size_t delay : {0, 1, 13, 500}) {
    expect_like_plain_loop({.window = 50, .max_age = 40}, true, delay);
    expect_like_plain_loop({.type = OnlineType::svr, .window = 50}, false, delay);
    expect_like_plain_loop({.type = OnlineType::adaptive}, false, delay);
  }
}

TEST(Prequential, IsNotChangedByARefusedSample) {
  for (const std::size_t delay : {0, 2}) {
    OnlineLearner learner(1);
    Prequential stream(learner, {.delay = delay});
    const std::array<double, 1> good{1};
    const std::array<double, 1> bad{NAN};
    for (int i = 0; i < 5; ++i) stream.add({good}, i % 2, i);
    const std::string before = to_bytes(learner);
    EXPECT_THROW(stream.add({bad}, 1, 9), DataError);
    EXPECT_THROW(stream.add({bad}, {}, 9), DataError);
    EXPECT_THROW(stream.add({good}, 0.5, 9), DataError);
    EXPECT_THROW(stream.add({good}, 1, NAN), DataError);
    EXPECT_THROW(stream.add({good}, {}, NAN), DataError);
    EXPECT_TRUE(to_bytes(learner) == before);
    stream.finish();
    EXPECT_EQ(stream.overall().rows, 5U);
    EXPECT_EQ(learner.status().learned, 5U);
  }
}

TEST(LatencyHistogram, GivesQuantilesToTwoPercent) {
  LatencyHistogram histogram;
  EXPECT_EQ(histogram.quantile(0.5), 0);
  for (int i = 1; i <= 1000; ++i) histogram.add(i);
  EXPECT_EQ(histogram.mean(), 500.5);
  EXPECT_EQ(histogram.quantile(1), 1000);
  for (const double share : {0.01, 0.5, 0.99}) {
    EXPECT_NEAR(histogram.quantile(share), 1000 * share, 20 * share);
  }
}

}  // namespace
}  // namespace margent::test
