// PCA against matrices whose SVD is known, and neighbours and k-means against plain loops.
#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "support.hpp"

namespace margent::test {
namespace {

class Structure : public OnEachTarget {};
RUN_ON_EACH_TARGET(Structure);

/// Entry i of a cosine wave. Waves 1 to size - 1 are orthonormal, and have mean 0.
double wave(std::size_t number, std::size_t i, std::size_t size) {
  const auto n = static_cast<double>(size);
  return std::sqrt(2 / n) *
         std::cos(std::numbers::pi * static_cast<double>(number * (2 * i + 1)) / (2 * n));
}

/// Its singular vectors on both sides are the waves from 1 on.
Matrix planted(std::size_t rows, std::size_t columns, const std::vector<double>& singular_values) {
  std::vector<double> values(rows * columns);
  std::vector<double> across(columns);
  for (std::size_t k = 0; k < singular_values.size(); ++k) {
    for (std::size_t j = 0; j < columns; ++j) across[j] = wave(k + 1, j, columns);
    for (std::size_t i = 0; i < rows; ++i) {
      const double down = singular_values[k] * wave(k + 1, i, rows);
      for (std::size_t j = 0; j < columns; ++j) values[i * columns + j] += down * across[j];
    }
  }
  return Matrix::dense(values, rows, columns);
}

std::vector<double> falling(std::size_t count, double ratio) {
  std::vector<double> values(count);
  for (std::size_t k = 0; k < count; ++k) values[k] = std::pow(ratio, k);
  return values;
}

Matrix plus(const Matrix& x, double offset) {
  std::vector<double> values(x.values().begin(), x.values().end());
  for (double& value : values) value += offset;
  return x.with_values(values);
}

double worst_overlap(const Matrix& axes) {
  const std::size_t count = axes.columns();
  double worst = 0;
  for (std::size_t pair = 0; pair < count * count; ++pair) {
    double product = pair / count == pair % count ? -1 : 0;
    for (std::size_t j = 0; j < axes.rows(); ++j) {
      product += axes.values()[j * count + pair / count] * axes.values()[j * count + pair % count];
    }
    worst = std::max(worst, std::abs(product));
  }
  return worst;
}

constexpr std::array<std::pair<std::size_t, std::size_t>, 2> tall_and_wide{{{130, 61}, {61, 130}}};

TEST_P(Structure, EachSolverFindsThePlantedComponents) {
  const std::vector<double> truth = falling(60, 0.93);
  for (const auto& [rows, columns] : tall_and_wide) {
    const Matrix x = planted(rows, columns, truth);
    for (const PcaSolver solver : {PcaSolver::exact, PcaSolver::randomized}) {
      const Pca pca = fit_pca(x.view(), {.components = 11, .solver = solver}, execution_);
      const Matrix z = pca.apply(x.view(), execution_);
      for (std::size_t k = 0; k < 11; ++k) {
        EXPECT_NEAR(pca.parts().singular_values[k], truth[k], 1e-13);
        const double sign = std::copysign(1.0, pca.parts().axes.values()[k]);
        for (std::size_t j = 0; j < columns; ++j) {
          ASSERT_NEAR(sign * pca.parts().axes.values()[j * 11 + k], wave(k + 1, j, columns), 1e-9);
        }
        for (std::size_t i = 0; i < rows; ++i) {
          ASSERT_NEAR(sign * z.values()[i * 11 + k], truth[k] * wave(k + 1, i, rows), 1e-9);
        }
      }
    }
  }
}

TEST_P(Structure, SmallSingularValuesKeepTheirDigits) {
  const std::vector<double> truth = falling(12, 0.1);
  for (const auto& [rows, columns] : tall_and_wide) {
    const Pca pca = fit_pca(planted(rows, columns, truth).view(), {}, execution_);
    ASSERT_EQ(pca.components(), 61U);
    for (std::size_t k = 0; k < 61; ++k) {
      EXPECT_NEAR(pca.parts().singular_values[k], k < 12 ? truth[k] : 0,
                  k < 12 ? 1e-10 * truth[k] + 1e-15 : 1e-13);
    }
    EXPECT_LT(worst_overlap(pca.parts().axes), 1e-9);
  }
}

TEST(StructureOnce, LanczosFindsEveryCopyOfASingularValue) {
  std::vector<double> truth = falling(420, 0.995);
  std::fill_n(truth.begin(), 40, 1.5);
  const Pca pca =
      fit_pca(planted(500, 450, truth).view(), {.components = 45, .solver = PcaSolver::randomized});
  for (std::size_t k = 0; k < 45; ++k) EXPECT_NEAR(pca.parts().singular_values[k], truth[k], 1e-12);
}

TEST(StructureOnce, LanczosRestartsOnAFlatSpectrum) {
  std::vector<double> truth(640);
  for (std::size_t k = 0; k < truth.size(); ++k) {
    truth[k] = 1 - std::pow(static_cast<double>(k) / 700, 2);
  }
  const Pca pca =
      fit_pca(planted(650, 650, truth).view(), {.components = 3, .solver = PcaSolver::randomized});
  EXPECT_EQ(pca.parts().summary.reason, StopReason::converged);
  EXPECT_GT(pca.parts().summary.iterations, 650U / 16);
  for (std::size_t k = 0; k < 3; ++k) EXPECT_NEAR(pca.parts().singular_values[k], truth[k], 1e-12);
}

TEST_P(Structure, SparseRowsGiveTheComponentsOfDenseOnes) {
  for (const auto& [rows, columns] : tall_and_wide) {
    const Matrix dense = blobs(rows, columns, 3, 0.02).x;
    const Matrix sparse = as_sparse(dense);
    for (const bool centre : {true, false}) {
      const Matrix expected =
          fit_pca(dense.view(), {.components = 9, .centre = centre}).apply(dense.view());
      for (const PcaSolver solver : {PcaSolver::exact, PcaSolver::randomized}) {
        const Pca pca = fit_pca(sparse.view(),
                                {.components = 9, .centre = centre, .solver = solver}, execution_);
        const Matrix z = pca.apply(sparse.view(), execution_);
        for (std::size_t at = 0; at < z.values().size(); ++at) {
          ASSERT_NEAR(z.values()[at], expected.values()[at], 1e-7);
        }
      }
    }
  }
}

TEST(StructureOnce, AllWhitenedComponentsLeadBackToTheRows) {
  const Matrix x = plus(blobs(50, 5).x, 100);
  const Pca pca = fit_pca(x.view(), {.whiten = true});
  const Matrix z = pca.apply(x.view());
  EXPECT_NEAR(std::inner_product(z.values().begin(), z.values().end(), z.values().begin(), 0.0),
              5 * 49, 1e-9);
  const Matrix back = pca.restore(z.view());
  for (std::size_t at = 0; at < 250; ++at) EXPECT_NEAR(back.values()[at], x.values()[at], 1e-12);
}

std::vector<std::pair<double, std::int64_t>> by_distance(const Matrix& rows, const double* query,
                                                         double p) {
  std::vector<std::pair<double, std::int64_t>> all;
  for (std::size_t i = 0; i < rows.rows(); ++i) {
    double total = 0;
    for (std::size_t j = 0; j < rows.columns(); ++j) {
      const double difference = std::abs(rows.values()[i * rows.columns() + j] - query[j]);
      total += p == 1 ? difference : difference * difference;
    }
    all.emplace_back(p == 1 ? total : std::sqrt(total), i);
  }
  std::ranges::sort(all);
  return all;
}

/// In sixteenths, so that distances are exact and many are tied.
Matrix coarse(const Matrix& x, double offset) {
  std::vector<double> values(x.values().begin(), x.values().end());
  for (double& value : values) value = std::round(16 * value) / 16 + offset;
  return x.with_values(values);
}

void expect_plain_neighbors(const Matrix& rows, const Matrix& queries, bool sparse,
                            const NeighborsOptions& options, const Execution& execution) {
  const NeighborsModel model =
      fit_neighbors({(sparse ? as_sparse(rows) : rows).view(), {}}, options, execution);
  const Nearest found = model.nearest((sparse ? as_sparse(queries) : queries).view(), 7, execution);
  for (std::size_t i = 0; i < queries.rows(); ++i) {
    const auto expected = by_distance(rows, &queries.values()[i * rows.columns()], options.p);
    for (std::size_t k = 0; k < 7; ++k) {
      ASSERT_EQ(std::pair(found.distances[i * 7 + k], found.rows[i * 7 + k]), expected[k]);
    }
  }
}

TEST_P(Structure, EachRouteFindsTheNeighborsOfAPlainSearch) {
  for (const std::size_t width : {1, 3, 21, 41}) {
    for (const double offset : {0.0, 1.7e9}) {
      const Matrix rows = coarse(blobs(333, width).x, offset);
      const Matrix queries = coarse(blobs(13, width, 2, 1, 2).x, offset);
      for (const NeighborsRoute route : {NeighborsRoute::tiles, NeighborsRoute::tree}) {
        for (const double p : {1.0, 2.0}) {
          expect_plain_neighbors(rows, queries, p == 1,
                                 {.task = NeighborsTask::search, .p = p, .route = route},
                                 execution_);
        }
      }
    }
  }
  expect_plain_neighbors(coarse(blobs(200, 900, 2, 0.001).x, 0),
                         coarse(blobs(9, 900, 2, 0.001, 2).x, 0), true,
                         {.task = NeighborsTask::search}, execution_);
}

TEST_P(Structure, RowsOfWildlyDifferentSizesDoNotMisleadTheScreen) {
  const Matrix plain = blobs(120, 6).x;
  std::vector<double> values(plain.values().begin(), plain.values().end());
  for (std::size_t at = 0; at < values.size(); ++at) {
    values[at] *= std::pow(1e20, static_cast<int>(at / 6 % 7) - 3);
  }
  const Matrix x = plain.with_values(values);
  expect_plain_neighbors(
      x, x, false, {.task = NeighborsTask::search, .route = NeighborsRoute::tiles}, execution_);
}

TEST(StructureOnce, ATiedVoteGoesToTheNearerClass) {
  const Matrix x = Matrix::dense({0, 1, 10}, 3, 1);
  const std::vector<double> y{5, 3, 3};
  const NeighborsModel model = fit_neighbors({x.view(), y}, {.neighbors = 2});
  EXPECT_EQ(model.predict(Matrix::dense({0.4, 0.6}, 2, 1).view()), (std::vector<double>{5, 3}));
}

void expect_fixed_point(const Matrix& x, const Clustering& found, double slack) {
  const Matrix& centres = found.model.parts().centres;
  const std::size_t width = x.columns();
  std::vector<double> pulls(centres.values().size());
  double inertia = 0;
  for (std::size_t i = 0; i < x.rows(); ++i) {
    const auto [distance, centre] = by_distance(centres, &x.values()[i * width], 2).front();
    ASSERT_EQ(found.labels[i], centre);
    inertia += distance * distance;
    for (std::size_t j = 0; j < width; ++j) {
      pulls[centre * width + j] +=
          (x.values()[i * width + j] - centres.values()[centre * width + j]) /
          found.model.parts().sizes[centre];
    }
  }
  for (const double pull : pulls) ASSERT_NEAR(pull, 0, slack);
  EXPECT_NEAR(found.model.parts().summary.objective, inertia, 1e-10 * inertia);
}

TEST_P(Structure, KMeansEndsWithNearestCentresThatAreMeans) {
  for (const double offset : {0.0, 1.7e9}) {
    const Matrix x = plus(blobs(500, 7, 4).x, offset);
    const Clustering found = fit_kmeans(x.view(), {.clusters = 19, .tol = 0}, execution_);
    expect_fixed_point(x, found, 1e-13 + 1e-16 * offset);
    EXPECT_EQ(found.model.assign(x.view(), execution_), found.labels);
  }
  const Matrix wide = blobs(90, 900, 3, 0.001).x;
  const Matrix sparse = as_sparse(wide);
  const Clustering found = fit_kmeans(sparse.view(), {.clusters = 5, .tol = 0}, execution_);
  expect_fixed_point(wide, found, 1e-13);
  EXPECT_EQ(found.model.assign(sparse.view(), execution_), found.labels);
}

TEST(StructureOnce, EmptyClustersAreRefilledAndAnOutlierLeavesNoTrace) {
  const Matrix plain = blobs(200, 3).x;
  std::vector<double> values(plain.values().begin(), plain.values().end());
  values[31] = 1e17;
  const Matrix x = plain.with_values(values);
  const Matrix start = Matrix::dense(std::vector<double>(18), 6, 3);
  const MatrixView view = start.view();
  const Clustering found = fit_kmeans(x.view(), {.clusters = 6, .tol = 0}, {}, {}, &view);
  EXPECT_GT(std::ranges::min(found.model.parts().sizes), 0);
  expect_fixed_point(x, found, 1e-12);
}

TEST(StructureOnce, TooFewDistinctRowsLeaveClustersEmptyAndSaySo) {
  const Clustering found =
      fit_kmeans(Matrix::dense({0.1, 0.1, 0.1, 0.7, 0.7}, 5, 1).view(), {.clusters = 4});
  EXPECT_TRUE(contains(found.model.warning().value_or(""),
                       "distinct rows, 2, is less than the 4 clusters"));
  EXPECT_LT(found.model.parts().summary.objective, 1e-30);
}

TEST(StructureOnce, NothingGrowsWithUnusedFeatures) {
  const Matrix x = Matrix::sparse({1, 2, 9}, {5, 5, 99'999'999}, {0, 1, 2, 3}, 100'000'000);
  const Matrix query = Matrix::sparse({1.5, 4}, {5, 77}, {0, 2}, 100'000'000);
  const Pca pca = fit_pca(x.view(), {.components = 3, .centre = false});
  EXPECT_EQ(pca.parts().singular_values.back(), 0);
  EXPECT_NEAR(pca.apply(query.view()).values()[1], 1.5, 1e-14);
  const KMeansModel model = fit_kmeans(x.view(), {.clusters = 2}).model;
  EXPECT_EQ(model.inertia(query.view()), 16);
  EXPECT_EQ(std::ranges::min(model.distances(query.view())), 4);
}

TEST(StructureOnce, FeaturesBeyondTheCentresAddToEveryDistance) {
  const Matrix x = Matrix::sparse({1, 2}, {0, 99}, {0, 1, 2}, 100);
  const KMeansModel model = fit_kmeans(x.view(), {.clusters = 2}).model;
  const Matrix query = Matrix::sparse({2, 3}, {99, 5000}, {0, 2}, 5001);
  EXPECT_EQ(model.assign(query.view())[0], model.assign(x.view())[1]);
  EXPECT_EQ(model.inertia(query.view()), 9);
  EXPECT_DOUBLE_EQ(std::ranges::max(model.distances(query.view())), std::sqrt(14));
}

TEST(StructureOnce, AskingForTooManyGivesTheLimit) {
  const Sample sample = blobs(6, 4);
  EXPECT_TRUE(
      contains(error_from<DataError>([&] { return fit_pca(sample.x.view(), {.components = 5}); }),
               "at most 4"));
  EXPECT_TRUE(
      contains(error_from<DataError>([&] { return fit_kmeans(sample.x.view(), {.clusters = 7}); }),
               "at most 6"));
  EXPECT_TRUE(contains(
      error_from<DataError>([&] { return fit_neighbors(sample.data(), {.neighbors = 7}); }),
      "at most 6"));
}

TEST(StructureOnce, ThreadsChangeNoBit) {
  const Sample sample = blobs(3000, 90, 5);
  const auto results = [&](std::size_t threads) {
    const Execution execution{threads, "", {}};
    const MatrixView x = sample.x.view();
    const PcaOptions options{.components = 9, .solver = PcaSolver::randomized};
    return std::tuple(
        fit_pca(x, options, execution).apply(x, execution).release_values(),
        fit_kmeans(x, {.clusters = 12}, execution).model.distances(x, execution),
        fit_neighbors(sample.data(), {}, execution)
            .nearest(MatrixView::dense(sample.x.values().data(), 300, 90), 3, execution)
            .rows);
  };
  EXPECT_TRUE(results(1) == results(3));
}

}  // namespace
}  // namespace margent::test
