// The solver's routes to the optimum, each judged by the optimality conditions.
#include <cmath>

#include "optimize/cholesky.hpp"
#include "support.hpp"

namespace margent::test {
namespace {

SvmOptions with(KernelType kernel, double c) {
  SvmOptions options;
  options.kernel.type = kernel;
  options.c = c;
  return options;
}

void expect_optimal(const Sample& sample, const SvmOptions& options, double agreement = 1e-9) {
  const SvmModel model = fit_svm(sample.data(), options);
  const double gap = recomputed_gap(model, sample);
  EXPECT_EQ(model.parts().summary.reason, StopReason::converged);
  EXPECT_LE(gap, options.tol);
  EXPECT_NEAR(model.parts().summary.gap, gap, agreement);
}

TEST(Solver, FindsTheTextbookHardMargin) {
  const Sample sample{Matrix::dense({3, 3, 4, 3, 1, 1}, 3, 2), {1, 1, -1}};
  const SvmModel model = fit_svm(sample.data(), with(KernelType::linear, INFINITY));
  const Machine& machine = model.parts().machines[0];
  EXPECT_EQ(model.parts().support_rows, (std::vector<std::uint32_t>{2, 0}));
  EXPECT_NEAR(machine.coefficients[0], -0.25, 1e-15);
  EXPECT_NEAR(machine.coefficients[1], 0.25, 1e-15);
  EXPECT_NEAR(machine.bias, -2, 1e-14);
  for (const double w : model.linear_weights().values()) EXPECT_NEAR(w, 0.5, 1e-15);
}

TEST(Solver, ConvergesWithParkingAndWithout) {
  const Sample sample = blobs(4000, 2);
  SvmOptions options;
  expect_optimal(sample, options);
  options.shrinking = false;
  expect_optimal(sample, options);
}

TEST(Solver, ConvergesWhenCachedRowsAreEvicted) {
  SvmOptions options = with(KernelType::rbf, 10);
  options.cache_size = 4;
  expect_optimal(blobs(1400, 90), options);
}

TEST(Solver, ConvergesWithMoreFreeVariablesThanABlockHolds) {
  SvmOptions options = with(KernelType::rbf, 10);
  options.kernel.gamma = 1;
  options.cache_size = 0.01;
  expect_optimal(blobs(1200, 6), options);
}

TEST(Solver, ConvergesOnWideData) {
  expect_optimal(blobs(130, 600), {});
  expect_optimal(blobs(1100, 500, 2, 0.01), {});
}

TEST(Solver, ConvergesWhereFloatIsNotEnough) {
  expect_optimal(blobs(1500, 2), with(KernelType::rbf, 1e5), 1e-7);
  expect_optimal(blobs(1500, 3), with(KernelType::linear, 1e6), 1e-5);
  SvmOptions options;
  options.tol = 1e-10;
  expect_optimal(blobs(1500, 3), options, 1e-11);
}

TEST(Solver, StopsAtALocalOptimumOfAnIndefiniteKernel) {
  expect_optimal(blobs(300, 3), with(KernelType::sigmoid, 100));
  expect_optimal(blobs(1200, 3), with(KernelType::sigmoid, 1));
}

TEST(Solver, EveryTypeFitsAndPredictsBetterThanChance) {
  const Sample sample = blobs(1200, 3);
  for (const SvmType type :
       {SvmType::c_svc, SvmType::nu_svc, SvmType::epsilon_svr, SvmType::nu_svr}) {
    SvmOptions options;
    options.type = type;
    options.probability = is_classifier(type);
    const SvmModel model = fit_svm(sample.data(), options);
    std::vector<double> labels = model.predict(sample.x.view());
    for (double& label : labels) label = label > 0.5 ? 1 : 0;
    EXPECT_GT(accuracy(sample.y, labels), 0.8) << name_of(type);
    EXPECT_FALSE(model.warning());
  }
}

TEST(Solver, AFitCutShortReportsItsTrueGap) {
  const Sample sample = blobs(3000, 2);
  SvmOptions options;
  options.max_iterations = 300;
  const SvmModel model = fit_svm(sample.data(), options);
  EXPECT_EQ(model.parts().summary.reason, StopReason::iteration_limit);
  EXPECT_EQ(model.parts().summary.iterations, 300U);
  EXPECT_NEAR(model.parts().summary.gap, recomputed_gap(model, sample), 1e-10);
  EXPECT_TRUE(contains(model.warning().value_or(""), "short of tol"));
}

TEST(Solver, AHardMarginOnOverlappingClassesIsAnError) {
  for (const KernelType kernel : {KernelType::linear, KernelType::rbf}) {
    EXPECT_TRUE(contains(error_from<DataError>([&] {
                           return fit_svm(blobs(1500, 1).data(), with(kernel, INFINITY));
                         }),
                         "not separable"));
  }
}

TEST(Cholesky, SolvesAfterVariablesComeAndGo) {
  const auto entry = [](std::size_t i, std::size_t j) {
    return std::exp(-std::abs(static_cast<double>(i) - static_cast<double>(j)) / 3);
  };
  Cholesky factor(20, ops_for({}));
  std::vector<std::size_t> present;
  for (std::size_t j = 0; j < 20; ++j) {
    std::vector<double> column(present.size());
    for (std::size_t i = 0; i < present.size(); ++i) column[i] = entry(present[i], j);
    const double pivot = std::sqrt(entry(j, j) - factor.forward(column));
    factor.append(column, pivot);
    present.push_back(j);
  }
  for (const int place : {19, 0, 7}) {
    factor.remove(place);
    present.erase(present.begin() + place);
  }
  std::vector<double> x(present.begin(), present.end());
  factor.solve(x);
  for (const std::size_t i : present) {
    double product = 0;
    for (std::size_t k = 0; k < x.size(); ++k) product += entry(i, present[k]) * x[k];
    EXPECT_NEAR(product, static_cast<double>(i), 1e-12);
  }
}

}  // namespace
}  // namespace margent::test
