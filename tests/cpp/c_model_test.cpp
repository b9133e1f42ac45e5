// Trained models through the C interface, against the C++ predictions.
#include "assorted.hpp"
#include "c_support.hpp"

namespace margent::test {
namespace {

constexpr std::array types{SvmType::c_svc, SvmType::nu_svc, SvmType::epsilon_svr, SvmType::nu_svr,
                           SvmType::one_class};
constexpr std::array kernel_types{KernelType::linear, KernelType::polynomial, KernelType::rbf,
                                  KernelType::sigmoid};

/// What `margent_model_decide` should give.
std::vector<double> values_of(const Model& model, const MatrixView& x) {
  if (model.svm || model.linear) return model.decision_values(x);
  if (model.neighbors) return model.has_probabilities() ? model.probabilities(x) : model.predict(x);
  const std::optional<Matrix> prepared = model.prepare(x);
  return model.kmeans.distances(prepared ? prepared->view() : x);
}

class CModel : public testing::Test {
 protected:
  void TearDown() override { margent_model_destroy(&handle_); }

  void load(const Model& model) {
    margent_model_destroy(&handle_);
    const std::string bytes = to_bytes(model);
    ASSERT_EQ(margent_model_load(&handle_, bytes.data(), bytes.size(), nullptr), MARGENT_OK);
  }

  void expect_agreement(const Model& model, const Matrix& queries) {
    load(model);
    std::size_t features = 0;
    ASSERT_EQ(margent_model_features(&handle_, &features), MARGENT_OK);
    ASSERT_EQ(features, queries.columns());
    const std::vector<double> predictions = model.predict(queries.view());
    const std::vector<double> decisions = values_of(model, queries.view());
    const std::size_t machines = decisions.size() / queries.rows();
    for (std::size_t row = 0; row < queries.rows(); ++row) {
      const double* x = &queries.values()[row * features];
      std::array<double, 10> values{};
      std::size_t size = values.size();
      ASSERT_EQ(margent_model_decide(&handle_, x, features, values.data(), &size), MARGENT_OK);
      ASSERT_EQ(size, machines);
      for (std::size_t m = 0; m < machines; ++m) {
        const double expected = decisions[row * machines + m];
        ASSERT_NEAR(values[m], expected, 1e-9 * (1 + std::abs(expected)));
      }
      ASSERT_EQ(margent_model_predict(&handle_, x, features, values.data()), MARGENT_OK);
      const double first = predictions[row * predictions.size() / queries.rows()];
      ASSERT_NEAR(values[0], first, 1e-9 * (1 + std::abs(first)));
    }
  }

  void expect_agreement_of_each(std::size_t columns, double density, bool sparse) {
    const Sample sample = blobs(80, columns, 4, density);
    const Matrix x = sparse ? as_sparse(sample.x) : sample.x;
    const Matrix queries = blobs(30, columns, 4, density, 2).x;
    const Scaling scaling = fit_scaling(x.view(), ScalingType::standard);
    const Matrix scaled = scaling.apply(x.view());
    for (const SvmType type : types) {
      for (const KernelType kernel : kernel_types) {
        SCOPED_TRACE(testing::Message() << name_of(type) << ", " << name_of(kernel));
        SvmOptions options;
        options.type = type;
        options.kernel = {kernel, 0.2 / static_cast<double>(columns), 3, 0.25};
        options.nu = 0.9;
        expect_agreement({.svm = fit_svm({x.view(), sample.y}, options)}, queries);
        expect_agreement({{scaling}, fit_svm({scaled.view(), sample.y}, options)}, queries);
      }
    }
  }

  margent_model handle_{};
};

TEST_F(CModel, AgreesForEveryTypeAndKernel) { expect_agreement_of_each(5, 1, false); }

TEST_F(CModel, AgreesOnNarrowSparseData) { expect_agreement_of_each(20, 0.1, true); }

TEST_F(CModel, AgreesOnWideSparseData) { expect_agreement_of_each(600, 0.01, true); }

TEST_F(CModel, AgreesForLinearModelsAfterScalingAndProducts) {
  for (const int classes : {2, 4}) {
    const Sample sample = blobs(80, 3, classes);
    const Matrix queries = blobs(30, 3, classes, 1, 2).x;
    Model model{.steps = {fit_scaling(sample.x.view(), ScalingType::standard), Polynomial{3, 3}}};
    const Matrix prepared = *model.prepare(sample.x.view());
    for (const LinearMethod& method :
         {LinearMethod(), *linear_method_named("ridge"), LinearMethod(LayerOptions()),
          LinearMethod(StepwiseOptions{.form = Form::dual, .kernel = {}})}) {
      model.linear = fit_linear({prepared.view(), sample.y}, method);
      expect_agreement(model, queries);
    }
  }
}

TEST_F(CModel, AgreesWithAPrecomputedKernel) {
  const Sample sample = blobs(40, 3, 3);
  std::vector<double> values;
  for (std::size_t i = 0; i < 40; ++i) {
    for (std::size_t j = 0; j < 40; ++j) {
      values.push_back(kernel_value({}, sample.x, i, sample.x, j));
    }
  }
  const Matrix gram = Matrix::dense(values, 40, 40);
  SvmOptions options;
  options.kernel.type = KernelType::precomputed;
  expect_agreement({.svm = fit_svm({gram.view(), sample.y}, options)}, gram);
}

TEST_F(CModel, AgreesWithoutSupportVectors) {
  const Sample sample = blobs(20, 3);
  for (const KernelType kernel : kernel_types) {
    SvmOptions options;
    options.type = SvmType::epsilon_svr;
    options.kernel.type = kernel;
    options.epsilon = 10;
    expect_agreement({.svm = fit_svm(sample.data(), options)}, sample.x);
  }
}

TEST_F(CModel, AgreesForPcaKMeansNeighboursAndText) {
  for (const Specimen& specimen : specimens()) {
    SCOPED_TRACE(specimen.name);
    if (specimen.predicts()) expect_agreement(specimen.model, specimen.queries);
  }
}

TEST_F(CModel, GivesARowAfterTheSteps) {
  for (const Specimen& specimen : specimens()) {
    SCOPED_TRACE(specimen.name);
    load(specimen.model);
    const Matrix& x = specimen.queries;
    const Matrix expected = specimen.model.prepare(x.view()).value_or(x);
    std::vector<double> values(x.columns());
    std::size_t size = values.size();
    ASSERT_EQ(margent_model_transform(&handle_, x.values().data(), size, values.data(), &size),
              MARGENT_OK);
    ASSERT_EQ(size, expected.columns());
    for (std::size_t j = 0; j < size; ++j) EXPECT_NEAR(values[j], expected.values()[j], 1e-12);
    EXPECT_EQ(margent_model_predict(&handle_, x.values().data(), x.columns(), values.data()),
              specimen.predicts() ? MARGENT_OK : MARGENT_CANNOT_PREDICT);
  }
}

TEST_F(CModel, ReadsText) {
  std::vector<double> x{7, 7, 7};
  const auto read = [&](std::string_view text, std::size_t count = 3) {
    return margent_model_vectorize(&handle_, text.data(), text.size(), x.data(), count);
  };
  load({.text = TextFeatures({{}, 2, {"café", "tea", "茶"}, {2, 1, 3}})});
  EXPECT_EQ(read("caf\xE9"), MARGENT_BAD_TEXT);
  EXPECT_EQ(read("tea", 2), MARGENT_WRONG_WIDTH);
  EXPECT_EQ(x, (std::vector<double>{7, 7, 7}));
  EXPECT_EQ(read("Café, CAFÉ or 绿茶"), MARGENT_OK);
  EXPECT_EQ(x, (std::vector{0.8, 0.0, 0.6}));
  load({.svm = fit_svm(blobs(20, 3).data())});
  EXPECT_EQ(read("tea"), MARGENT_READS_NO_TEXT);
}

TEST_F(CModel, PutsZerosAtOneByTheCosine) {
  const std::vector<double> rows{-1, 0, 0, 0, 3, 4};
  const std::vector<double> y{10, 20, 30};
  load({.neighbors = fit_neighbors({MatrixView::dense(rows.data(), 3, 2), y},
                                   {NeighborsTask::regress, 2, true, NeighborsMetric::cosine})});
  const auto predict = [&](std::array<double, 2> x) {
    EXPECT_EQ(margent_model_predict(&handle_, x.data(), 2, x.data()), MARGENT_OK);
    return x[0];
  };
  EXPECT_EQ(predict({0, 0}), 15);
  EXPECT_NEAR(predict({2, 0}), (30 / 0.4 + 20) / (1 / 0.4 + 1), 1e-12);
}

TEST_F(CModel, RefusesADistanceThatOverflows) {
  load({.neighbors = fit_neighbors(blobs(20, 1).data(), {.p = 5})});
  double value = 1e90;
  EXPECT_EQ(margent_model_predict(&handle_, &value, 1, &value), MARGENT_BAD_VALUE);
}

TEST_F(CModel, NamesItsClasses) {
  const SvmModel svm = fit_svm(blobs(20, 2).data());
  const char* name = "";
  load({.svm = svm});
  EXPECT_EQ(margent_model_class_name(&handle_, 1, &name), MARGENT_OK);
  EXPECT_EQ(name, nullptr);
  load({.svm = svm, .class_names = {"cat", "dog"}});
  EXPECT_EQ(margent_model_class_name(&handle_, 1, &name), MARGENT_OK);
  EXPECT_STREQ(name, "dog");
  EXPECT_EQ(margent_model_class_name(&handle_, 2, &name), MARGENT_BAD_LABEL);
}

TEST_F(CModel, RefusesBadInput) {
  const Model model{.svm = fit_svm(blobs(30, 2, 3).data())};
  const std::string bytes = to_bytes(model);
  margent_error error;
  EXPECT_EQ(margent_model_load(&handle_, bytes.data(), bytes.size() - 1, &error), MARGENT_BAD_SAVE);
  EXPECT_TRUE(contains(error.text, "cut off"));
  std::array<double, 2> x{0, 0};
  double value = 77;
  EXPECT_EQ(margent_model_predict(&handle_, x.data(), 2, &value), MARGENT_BAD_HANDLE);

  load(model);
  std::size_t size = 1;
  EXPECT_EQ(margent_model_decide(&handle_, x.data(), 2, &value, &size), MARGENT_BUFFER_TOO_SMALL);
  EXPECT_EQ(size, 3U);
  EXPECT_EQ(margent_model_predict(&handle_, x.data(), 1, &value), MARGENT_WRONG_WIDTH);
  EXPECT_EQ(margent_model_predict(&handle_, nullptr, 2, &value), MARGENT_NULL_ARGUMENT);
  x[1] = NAN;
  EXPECT_EQ(margent_model_predict(&handle_, x.data(), 2, &value), MARGENT_BAD_VALUE);
  EXPECT_EQ(value, 77);
}

}  // namespace
}  // namespace margent::test
