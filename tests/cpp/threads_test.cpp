// Results must not depend on the threads. These tests also run under ThreadSanitizer.
#include <thread>

#include "support.hpp"

namespace margent::test {
namespace {

void expect_same_bits(const MatrixView& x, const std::vector<double>& y,
                      const SvmOptions& options = {}) {
  const auto run = [&](std::size_t threads) {
    const Execution execution{threads, {}, {}};
    const SvmModel model = fit_svm({x, y}, options, execution);
    return std::tuple{to_bytes({.svm = model}), model.decision_values(x, execution),
                      model.predict(x, execution)};
  };
  const auto alone = run(1);
  EXPECT_TRUE(run(2) == alone);
  EXPECT_TRUE(run(8) == alone);
}

TEST(Threads, NeverChangeABitOfAnyType) {
  const Sample sample = blobs(3000, 4);
  for (const SvmType type : {SvmType::c_svc, SvmType::nu_svc, SvmType::epsilon_svr, SvmType::nu_svr,
                             SvmType::one_class}) {
    SCOPED_TRACE(name_of(type));
    SvmOptions options;
    options.type = type;
    expect_same_bits(sample.x.view(), sample.y, options);
  }
}

TEST(Threads, NeverChangeABitWithManyClassesOrProbabilities) {
  const Sample sample = blobs(1500, 100, 4);
  SvmOptions options;
  options.probability = true;
  expect_same_bits(sample.x.view(), sample.y, options);
}

TEST(Threads, NeverChangeABitOnWideData) {
  const Sample text = blobs(1500, 600, 2, 0.02);
  expect_same_bits(as_sparse(text.x).view(), text.y);
  const Sample genes = blobs(300, 700);
  expect_same_bits(genes.x.view(), genes.y);
}

TEST(Threads, CanShareOneNewModel) {
  const Sample sample = blobs(600, 5, 3);
  const std::vector<double> expected = fit_svm(sample.data()).predict(sample.x.view());
  const SvmModel model = fit_svm(sample.data());
  std::vector<std::vector<double>> results(6);
  std::vector<std::thread> threads;
  threads.reserve(results.size());
  for (std::vector<double>& result : results) {
    threads.emplace_back([&] { result = model.predict(sample.x.view()); });
  }
  for (std::thread& thread : threads) thread.join();
  EXPECT_EQ(results, std::vector(results.size(), expected));
}

TEST(Threads, StopWhenTheCallbackSaysSo) {
  const Sample sample = blobs(60000, 10, 3);
  Progress last;
  const Execution execution{3, {}, [&](const Progress& progress) {
                              last = progress;
                              return progress.iterations == 0;
                            }};
  EXPECT_THROW(fit_svm(sample.data(), {}, execution), Cancelled);
  EXPECT_EQ(last.problems, 3U);
  EXPECT_GT(last.gap, 0);
}

}  // namespace
}  // namespace margent::test
