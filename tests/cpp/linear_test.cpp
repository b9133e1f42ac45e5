// The linear models on each instruction set, against optimality conditions worked out plainly.
#include <array>
#include <cmath>
#include <numeric>

#include "support.hpp"

namespace margent::test {
namespace {

class Linear : public OnEachTarget {};
RUN_ON_EACH_TARGET(Linear);

/// rows × outputs, by plain loops over a dense matrix.
std::vector<double> plain_values(const LinearParts& parts, const Matrix& x) {
  std::vector<double> values;
  for (std::size_t i = 0; i < x.rows(); ++i) {
    for (std::size_t k = 0; k < parts.outputs.size(); ++k) {
      const double* row = &x.values()[i * x.columns()];
      values.push_back(std::inner_product(
          row, row + x.columns(), &parts.weights.values()[k * x.columns()], parts.outputs[k].bias));
    }
  }
  return values;
}

/// The loss's derivative by output k of one row.
double loss_slope(Loss loss, std::span<const double> z, std::size_t k, double y) {
  if (loss == Loss::squared) return z[k] - y;
  const double side = y == static_cast<double>(z.size() == 1 ? 1 : k) ? 1 : -1;
  if (loss == Loss::squared_hinge) return -2 * side * std::max(0.0, 1 - side * z[k]);
  double total = z.size() == 1 ? 1 : 0;
  for (const double value : z) total += std::exp(value);
  return std::exp(z[k]) / total - (side + 1) / 2;
}

/// The largest distance of the objective's subgradients from zero.
double worst_violation(const LinearParts& parts, const Sample& sample) {
  const auto& options = std::get<LinearOptions>(parts.method);
  const std::vector<double> values = plain_values(parts, sample.x);
  const std::size_t outputs = parts.outputs.size();
  const std::size_t width = sample.x.columns();
  double worst = 0;
  for (std::size_t k = 0; k < outputs; ++k) {
    std::vector<double> gradient(width + 1);
    for (std::size_t i = 0; i < sample.y.size(); ++i) {
      const double slope =
          options.c * loss_slope(options.loss, {&values[i * outputs], outputs}, k, sample.y[i]);
      for (std::size_t j = 0; j < width; ++j) {
        gradient[j] += slope * sample.x.values()[i * width + j];
      }
      gradient[width] += slope;
    }
    worst = std::max(worst, std::abs(gradient[width]));
    for (std::size_t j = 0; j < width; ++j) {
      const double w = parts.weights.values()[k * width + j];
      const double by_l1 =
          w == 0 ? std::abs(gradient[j]) - 1 : std::abs(gradient[j] + std::copysign(1, w));
      worst = std::max(worst, options.penalty == Penalty::l1 ? by_l1 : std::abs(gradient[j] + w));
    }
  }
  return worst;
}

TEST_P(Linear, SmoothLossesMeetTheirOptimalityConditions) {
  const std::array<std::tuple<std::size_t, std::size_t, int, double>, 5> shapes{
      {{30, 1, 2, 1},
       {2000, 7, 2, 1},
       {150, 9, 13, 0.05},
       {400, 155, 2, 0.02},
       {40, 230, 3, 0.02}}};
  for (const auto& [rows, columns, classes, density] : shapes) {
    const Sample sample = blobs(rows, columns, classes, density);
    const Matrix sparse = as_sparse(sample.x);
    for (const Loss loss : {Loss::squared_hinge, Loss::logistic, Loss::squared}) {
      for (const Penalty penalty : {Penalty::l2, Penalty::l1}) {
        for (const Matrix* x : {&sample.x, &sparse}) {
          SCOPED_TRACE(testing::Message()
                       << rows << " rows, " << name_of(loss) << ", " << name_of(penalty));
          const LinearModel model = fit_linear(
              {x->view(), sample.y},
              LinearOptions{.loss = loss, .penalty = penalty, .c = 0.5, .tol = 1e-7}, execution_);
          EXPECT_LT(worst_violation(model.parts(), sample), 1e-4);
          const std::vector<double> expected = plain_values(model.parts(), sample.x);
          const std::vector<double> found = model.decision_values(x->view(), execution_);
          EXPECT_TRUE(std::equal(found.begin(), found.end(), expected.begin(), expected.end(),
                                 [](double a, double b) { return std::abs(a - b) < 1e-10; }));
        }
      }
    }
  }
}

TEST_P(Linear, TheHingeHasTheOptimumOfTheKernelSolver) {
  for (const std::size_t columns : {5, 300}) {
    const Sample sample = blobs(200, columns, 2, 0.05);
    SvmOptions kernel;
    kernel.kernel.type = KernelType::linear;
    const double dual = fit_svm(sample.data(), kernel, execution_).parts().summary.objective;
    const LinearModel model =
        fit_linear(sample.data(), LinearOptions{.loss = Loss::hinge}, execution_);
    EXPECT_NEAR(model.parts().summary.objective, -dual, -2e-6 * dual);
  }
}

TEST_P(Linear, BothFormsOfThePerceptronFollowTheTextbook) {
  const std::vector<double> points{3, 3, 4, 3, 1, 1};
  const std::vector<double> labels{1, 1, -1};
  for (const Form form : {Form::primal, Form::dual}) {
    const LinearModel model = fit_linear({MatrixView::dense(points.data(), 3, 2), labels},
                                         StepwiseOptions{.form = form, .record = true}, execution_);
    const LinearOutput& output = model.parts().outputs[0];
    EXPECT_EQ(output.updated_rows, (std::vector<std::uint32_t>{0, 2, 2, 2, 0, 2, 2}));
    EXPECT_EQ(output.votes, (std::vector<double>{2, 0, 5}));
    EXPECT_EQ(output.bias, -3);
  }
}

TEST(LinearThreads, TheirNumberChangesNoBit) {
  const Sample sample = blobs(3000, 60, 3, 0.5);
  for (const char* name : {"linear-svc", "logistic", "ridge", "perceptron"}) {
    const auto bytes = [&](std::size_t threads) {
      return to_bytes(
          {.linear = fit_linear(sample.data(), *linear_method_named(name), {threads, {}, {}})});
    };
    EXPECT_TRUE(bytes(1) == bytes(4)) << name;
  }
}

TEST(LinearFile, AReleasedModelStillOpens) {
  const Model model = load_model(MODELS "/pla.format1.model");
  const std::vector<double> point{2, 5};
  EXPECT_EQ(model.decision_values(MatrixView::dense(point.data(), 1, 2)), std::vector{4.0});
  EXPECT_EQ(model.linear.parts().outputs[0].votes, (std::vector<double>{2, 0, 5}));
}

TEST(LinearFile, PartsThatDoNotFitAreRefused) {
  const LinearModel model = fit_linear(blobs(30, 3, 3).data());
  LinearParts parts = model.parts();
  parts.outputs.pop_back();
  EXPECT_TRUE(contains(error_from<DataError>([&] { return LinearModel(parts); }),
                       "do not match its classes"));
  EXPECT_TRUE(contains(
      error_from<DataError>([&] { return to_bytes({.steps = {Polynomial{3}}, .linear = model}); }),
      "what its steps give"));
  EXPECT_TRUE(contains(error_from<Error>([] { return to_bytes({}); }), "holds no"));
}

TEST(Minimize, NewtonFindsTheMinimumFromValuesAlone) {
  const Objective objective{.value = [](Objective::Point x) {
    return std::cosh(x[0] - 1) + (x[1] - x[0]) * (x[1] - x[0]);
  }};
  const Minimum minimum =
      minimize(objective, std::vector{4.0, -3.0}, {.method = Optimizer::newton});
  EXPECT_EQ(minimum.summary.reason, StopReason::converged);
  EXPECT_NEAR(minimum.x[1], 1, 1e-5);
}

}  // namespace
}  // namespace margent::test
