// Views, scaling and scores, on cases that can be worked by hand.
#include <cmath>

#include "data/dense_reader.hpp"
#include "support.hpp"

namespace margent::test {
namespace {

using Values = std::vector<double>;

Values all_values(const MatrixView& x) {
  DenseReader reader;
  Values values;
  for (std::size_t i = 0; i < x.rows(); ++i) {
    const auto row = reader.read(x, i);
    values.append_range(row);
  }
  return values;
}

TEST(MatrixView, ReadsFloatsWithAnyStrides) {
  const std::array<float, 6> by_column{1, 2, 3, 4, 5, 6};
  EXPECT_EQ(all_values(MatrixView::strided(by_column.data(), 2, 3, 1, 2)),
            (Values{1, 3, 5, 2, 4, 6}));
  EXPECT_EQ(all_values(MatrixView::strided(&by_column[5], 2, 3, -3, -1)),
            (Values{6, 5, 4, 3, 2, 1}));
}

TEST(MatrixView, SortsSparseRowsAndAddsRepeats) {
  const Values values{1, 2, 4, 8};
  const std::vector<std::int64_t> indices{2, 0, 2, 1};
  const std::vector<std::int32_t> starts{0, 3, 3, 4};
  EXPECT_EQ(all_values(MatrixView::sparse(values.data(), indices.data(), 4, starts.data(), 3, 3)),
            (Values{2, 0, 5, 0, 0, 0, 0, 8, 0}));
}

TEST(MatrixView, RefusesBrokenStructureAndAbsurdSizes) {
  EXPECT_TRUE(contains(error_from<DataError>([] { return Matrix::sparse({1}, {3}, {0, 1}, 3); }),
                       "row 0: column index 3"));
  EXPECT_TRUE(contains(error_from<DataError>([] { return Matrix::sparse({1}, {0}, {0, 2}, 3); }),
                       "entries 0 to 2 of 1"));
  EXPECT_TRUE(contains(
      error_from<DataError>([] { return Matrix::sparse({}, {}, {0}, max_columns + 1); }), "limit"));
}

TEST(Scaling, GivesTheTextbookValuesDenseOrSparse) {
  const Matrix x = Matrix::dense({0, 7, 10, 0, 7, 10, 4, 7, 30, 4, 7, 30}, 4, 3);
  for (const Matrix& form : {x, as_sparse(x)}) {
    const Values found =
        all_values(fit_scaling(form.view(), ScalingType::standard).apply(form.view()).view());
    const Values expected{-1, 0, -1, -1, 0, -1, 1, 0, 1, 1, 0, 1};
    for (std::size_t i = 0; i < expected.size(); ++i) EXPECT_DOUBLE_EQ(found.at(i), expected[i]);
    EXPECT_EQ(all_values(fit_scaling(form.view(), ScalingType::minmax).apply(form.view()).view()),
              (Values{0, 0, 0, 0, 0, 0, 1, 0, 1, 1, 0, 1}));
  }
}

TEST(Scaling, PassesExtraFeaturesThroughAndFillsAbsentOnes) {
  const Scaling scaling =
      fit_scaling(Matrix::dense({1, 10, 3, 30}, 2, 2).view(), ScalingType::standard);
  EXPECT_EQ(all_values(scaling.apply(Matrix::sparse({4, 9}, {0, 3}, {0, 2}, 4).view()).view()),
            (Values{2, -2, 0, 9}));
  EXPECT_EQ(all_values(scaling.apply(Matrix::sparse({4}, {0}, {0, 1}, 1).view()).view()),
            (Values{2, -2}));
}

TEST(Scaling, KeepsWideSparseDataSparse) {
  const Matrix x = as_sparse(blobs(200, 500, 2, 0.01).x);
  EXPECT_FALSE(choose_scaling(x.view()));
  EXPECT_LT(fit_scaling(x.view(), ScalingType::standard).apply(x.view()).values().size(),
            x.values().size() + x.rows());
}

TEST(Scaling, TamesOnlyTheDominantColumnOfWideSparseData) {
  const Matrix words = blobs(200, 500, 2, 0.01).x;
  Values values(words.values().begin(), words.values().end());
  for (std::size_t i = 0; i < 200; ++i) values[500 * i + 7] = static_cast<double>(i);
  EXPECT_EQ(choose_scaling(Matrix::dense(values, 200, 500).view()).value().features,
            std::vector<std::uint32_t>{7});
}

TEST(Scaling, DoesNotBlowUpRoundingError) {
  const Matrix x = Matrix::dense({0.3, 0, 0.1 + 0.2, 1}, 2, 2);
  EXPECT_FALSE(choose_scaling(x.view()));
  EXPECT_EQ(fit_scaling(x.view(), ScalingType::standard).divisors, (Values{1, 0.5}));
}

TEST(Scaling, CountsARowAsOftenAsItsWeight) {
  const Scaling scaling =
      fit_scaling(Matrix::dense({0, 4, 1000}, 3, 1).view(), ScalingType::standard, Values{3, 1, 0});
  EXPECT_DOUBLE_EQ(scaling.shifts[0], 1);
  EXPECT_DOUBLE_EQ(scaling.divisors[0], std::sqrt(3));
}

TEST(Scaling, IsNeededOnlyWhenRangesDifferOrAreFarFromOne) {
  EXPECT_FALSE(choose_scaling(Matrix::dense({-1, 0, 1, 1}, 2, 2).view()));
  EXPECT_TRUE(choose_scaling(Matrix::dense({-1, 0, 1, 0.01}, 2, 2).view()));
  EXPECT_TRUE(choose_scaling(Matrix::dense({1000, 1000, 1001, 1001}, 2, 2).view()));
  EXPECT_EQ(target_unit(Values{1, 3}), 1);
  EXPECT_EQ(target_unit(Values{100, 300}), 100);
}

TEST(Metrics, MatchTheirFormulas) {
  EXPECT_EQ(accuracy(Values{1, 2, 3, 4}, Values{1, 2, 3, 5}), 0.75);
  EXPECT_EQ(root_mean_squared_error(Values{1, 2, 3, 4}, Values{1, 2, 3, 5}), 0.5);
  EXPECT_DOUBLE_EQ(r_squared(Values{1, 2, 3, 4}, Values{1, 2, 3, 5}), 0.8);
  EXPECT_EQ(r_squared(Values{0.1, 0.1, 0.1}, Values{0.1, 0.1, 0.2}), 0);
  EXPECT_THROW(accuracy(Values{1}, Values{}), DataError);
}

}  // namespace
}  // namespace margent::test
