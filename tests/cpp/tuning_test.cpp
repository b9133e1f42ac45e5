// Folds, scores and the search, against hand computations and plain fits.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "support.hpp"

namespace margent::test {
namespace {

template <class T>
std::vector<T> at_rows(const std::vector<T>& values, const std::vector<std::uint32_t>& rows) {
  std::vector<T> picked;
  picked.reserve(rows.size());
  for (const std::uint32_t row : rows) picked.push_back(values[row]);
  return picked;
}

TuningOptions grid_of(std::vector<double> cs, std::vector<double> gammas) {
  TuningOptions options;
  options.cs = std::move(cs);
  options.gammas = std::move(gammas);
  options.exhaustive = true;
  return options;
}

TEST(Folds, HoldOutEachRowOnceAndShareEachClassEvenly) {
  for (const std::size_t count : {2, 5, 7}) {
    std::vector<double> y;
    for (int label = 0; label < 9; ++label) y.insert(y.end(), 1 + label * label % 23, label);
    const std::vector<Fold> folds = make_folds(y, count, 3);
    std::multiset<std::uint32_t> held;
    for (const Fold& fold : folds) {
      held.insert(fold.test.begin(), fold.test.end());
      std::set<std::uint32_t> all(fold.train.begin(), fold.train.end());
      all.insert(fold.test.begin(), fold.test.end());
      EXPECT_EQ(all.size(), y.size());
      EXPECT_EQ(fold.train.size() + fold.test.size(), y.size());
      EXPECT_LT(std::abs(double(fold.test.size()) - double(y.size()) / count), 1);
      for (const double label : y) {
        const double fair = double(std::ranges::count(y, label)) / count;
        EXPECT_LT(std::abs(std::ranges::count(at_rows(y, fold.test), label) - fair), 1);
      }
    }
    EXPECT_EQ(held.size(), y.size());
    EXPECT_EQ(std::set(held.begin(), held.end()).size(), y.size());
  }
}

TEST(Folds, SpreadQuantitiesEvenlyAndFollowTheSeed) {
  std::vector<double> y(500);
  std::iota(y.begin(), y.end(), 0.5);
  for (const Fold& fold : make_folds(y)) EXPECT_NEAR(mean_of(at_rows(y, fold.test)), 250, 0.6);
  EXPECT_EQ(make_folds(y, 5, 1)[0].test, make_folds(y, 5, 1)[0].test);
  EXPECT_NE(make_folds(y, 5, 1)[0].test, make_folds(y, 5, 2)[0].test);
  EXPECT_EQ(make_folds(std::span(y).first(3)).size(), 3);
  EXPECT_THROW(make_folds(y, 1), OptionError);
}

TEST(Scores, MatchHandCounts) {
  const std::vector<double> truth{1, 1, 1, 2, 2};
  const Confusion table = confusion(truth, std::vector<double>{1, 1, 2, 2, 7});
  EXPECT_EQ(table.counts, (std::vector<double>{2, 1, 0, 0, 1, 1, 0, 0, 0}));
  EXPECT_DOUBLE_EQ(table.balanced_accuracy(), (2.0 / 3 + 0.5) / 2);
  EXPECT_DOUBLE_EQ(table.precision(1), 0.5);
  EXPECT_TRUE(std::isnan(table.recall(2)));
  // Of the six pairs, four are in order and one is a tie.
  EXPECT_DOUBLE_EQ(roc_area(truth, std::vector<double>{0, 3, 4, 3, 5}, 2), 4.5 / 6);
  EXPECT_DOUBLE_EQ(mean_absolute_error(truth, std::vector<double>{0, 1, 3, 2, 2}), 0.6);
  EXPECT_EQ(commonest_label(truth, std::vector<double>{1, 1, 1, 2, 2}), 2);
}

class Tune : public OnEachTarget {};
RUN_ON_EACH_TARGET(Tune);

TEST_P(Tune, ScoresAreThoseOfSeparateFitsAfterEachFoldsOwnScaling) {
  const Sample sample = blobs(90, 200, 3);
  std::vector<std::vector<std::uint32_t>> seen;
  const Preparation scale = [&](std::span<const std::uint32_t> rows) {
    seen.emplace_back(rows.begin(), rows.end());
    const Matrix own = Matrix::copy_rows(sample.x.view(), rows);
    return fit_scaling(own.view(), ScalingType::minmax).apply(sample.x.view());
  };
  TuningOptions options = grid_of({1, 30}, {0.01, 0.1});
  options.svm.tol = 1e-5;
  options.folds = make_folds(sample.y, 2);
  const Tuning tuning = tune({{}, sample.y}, options, execution_, scale);
  ASSERT_EQ(seen, (std::vector{options.folds[0].train, options.folds[1].train}));
  ASSERT_EQ(tuning.trials.size(), 4);
  for (std::size_t f = 0; f < 2; ++f) {
    const auto& [train, test] = options.folds[f];
    const Matrix x = scale(train);
    for (const Trial& trial : tuning.trials) {
      const SvmModel model =
          fit_svm({Matrix::copy_rows(x.view(), train).view(), at_rows(sample.y, train)},
                  {.kernel = {.gamma = trial.gamma}, .c = trial.c, .tol = 1e-6});
      EXPECT_EQ(trial.scores[f], accuracy(at_rows(sample.y, test),
                                          model.predict(Matrix::copy_rows(x.view(), test).view())));
    }
  }
}

TEST(Tuning, PrefersALineOnlyWhereALineWillDo) {
  Sample sample = blobs(300, 2);
  const TuningOptions options{.linear = LinearOptions{}};
  const Tuning straight = tune(sample.data(), options);
  EXPECT_TRUE(straight.linear);
  EXPECT_EQ(straight.linear->c, straight.trials[straight.best].c);
  EXPECT_DOUBLE_EQ(straight.baseline, 0.5);

  const std::span<const double> x = sample.x.values();
  for (std::size_t i = 0; i < 300; ++i) sample.y[i] = std::abs(x[2 * i + 1] - x[1]) < 0.6 ? 1 : 0;
  const Tuning curved = tune(sample.data(), options);
  EXPECT_FALSE(curved.linear);
  EXPECT_GT(curved.trials[curved.best].mean, 0.95);
  EXPECT_EQ(curved.svm.kernel.gamma, curved.trials[curved.best].gamma);
}

TEST(Threads, ChangeNoScoreOfASearchAndCanCancelIt) {
  const Sample sample = blobs(240, 3, 5);
  const TuningOptions options = grid_of({1, 4}, {0.1, 1});
  const Tuning alone = tune(sample.data(), options, {1, {}, {}});
  const Tuning together = tune(sample.data(), options, {4, {}, {}});
  for (std::size_t i = 0; i < 4; ++i) EXPECT_EQ(alone.trials[i].scores, together.trials[i].scores);
  const auto stop = [](const Progress& /*progress*/) { return false; };
  EXPECT_THROW(tune(blobs(5000, 3).data(), {}, {4, {}, stop}), Cancelled);
}

}  // namespace
}  // namespace margent::test
