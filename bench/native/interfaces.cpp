// Times one model through C++ and C, for bench/interfaces.py.
//
// Usage: margent_interfaces MODEL FILE FEATURES SECONDS, where the file holds doubles: each row's
// features, and then each row's label. It prints seconds: to fit, to use all rows, and for one row
// through C++ and through C.
#include <margent/margent.h>

#include <fstream>
#include <margent/margent.hpp>
#include <print>

#include "timing.hpp"

namespace {

using namespace margent;

constexpr std::size_t single_rows = 100;

void check(margent_status status) {
  if (status != MARGENT_OK) throw std::runtime_error(margent_status_text(status));
}

/// With the defaults of the Python estimator of that name.
Model fit(std::string_view name, const TrainingData& data) {
  const auto linear = [&](const LinearMethod& method) {
    return Model{.linear = fit_linear(data, method)};
  };
  if (name == "SVC") return {.svm = fit_svm(data, {})};
  if (name == "SVR") return {.svm = fit_svm(data, {.type = SvmType::epsilon_svr, .kernel = {}})};
  if (name == "LinearSVC") return linear(LinearOptions{});
  if (name == "LogisticRegression") return linear(LinearOptions{.loss = Loss::logistic});
  if (name == "Ridge") return linear(LinearOptions{.loss = Loss::squared});
  if (name == "KNeighborsClassifier") return {.neighbors = fit_neighbors(data)};
  if (name == "KMeans") return {.kmeans = fit_kmeans(data.x).model};
  if (name == "PCA") return {.steps = {fit_pca(data.x, {.components = 2})}};
  throw std::runtime_error("there is no such model");
}

void time_batch(std::string_view name, const TrainingData& data, const double* x, double seconds) {
  Model model;
  const auto use = [&](const MatrixView& rows) {
    model.has_learner() ? static_cast<void>(model.predict(rows))
                        : static_cast<void>(model.prepare(rows));
  };
  const double fitting = best_seconds(seconds, [&] { model = fit(name, data); });
  const double all = best_seconds(seconds, [&] { use(data.x); });
  const std::size_t width = data.x.columns();
  const double in_cpp = best_seconds(seconds / 4, [&] {
    for (std::size_t i = 0; i < single_rows; ++i) use(MatrixView::dense(x + i * width, 1, width));
  });

  const std::string bytes = to_bytes(model);
  margent_model handle{};
  check(margent_model_load(&handle, bytes.data(), bytes.size(), nullptr));
  std::vector<double> out(width);
  const double in_c = best_seconds(seconds / 4, [&] {
    for (std::size_t i = 0; i < single_rows; ++i) {
      std::size_t size = width;
      check(model.has_learner()
                ? margent_model_predict(&handle, x + i * width, width, out.data())
                : margent_model_transform(&handle, x + i * width, width, out.data(), &size));
    }
  });
  check(margent_model_destroy(&handle));
  std::println("{} {} {} {}", fitting, all, in_cpp / single_rows, in_c / single_rows);
}

/// A row is predicted and then learned, so there is no separate fit.
void time_stream(const TrainingData& data, const double* x, double seconds) {
  const std::size_t width = data.x.columns();
  const double in_cpp = best_seconds(seconds, [&] {
    OnlineLearner learner(width);
    for (std::size_t i = 0; i < data.y.size(); ++i) {
      const Row row{{x + i * width, width}};
      static_cast<void>(learner.predict(row));
      learner.learn(row, data.y[i]);
    }
  });
  const double in_c = best_seconds(seconds, [&] {
    const margent_options options = margent_default_options(MARGENT_SVC, width);
    margent_learner learner{};
    check(margent_create(&learner, &options, nullptr));
    double label = 0;
    for (std::size_t i = 0; i < data.y.size(); ++i) {
      if (i > 0) check(margent_predict(&learner, x + i * width, width, &label));
      check(margent_learn(&learner, x + i * width, width, data.y[i], nullptr));
    }
    check(margent_destroy(&learner));
  });
  const auto rows = static_cast<double>(data.y.size());
  std::println("{} nan {} {}", in_cpp, in_cpp / rows, in_c / rows);
}

}  // namespace

int main(int count, char** words) try {
  if (count != 5) throw std::runtime_error("usage: margent_interfaces MODEL FILE FEATURES SECONDS");
  std::vector<double> values(std::filesystem::file_size(words[2]) / sizeof(double));
  std::ifstream(words[2], std::ios::binary)
      .read(reinterpret_cast<char*>(values.data()), std::ssize(values) * std::streamsize{8});
  const std::size_t width = std::stoul(words[3]);
  const std::size_t rows = values.size() / (width + 1);
  const TrainingData data{MatrixView::dense(values.data(), rows, width),
                          std::span(values).last(rows)};
  const std::string_view name = words[1];
  const double seconds = std::stod(words[4]);
  name == "OnlineSVC" ? time_stream(data, values.data(), seconds)
                      : time_batch(name, data, values.data(), seconds);
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
