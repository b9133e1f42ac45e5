// Once created, learners and models take no more memory, however long they run.
#include "allocations.hpp"
#include "assorted.hpp"
#include "audit.hpp"
#include "base/buffer.hpp"
#include "c_support.hpp"

namespace margent::test {
namespace {

TEST(Allocations, AreSeenByTheCounter) {
  EXPECT_EQ(allocations_in([] { Buffer<double>().reserve(1); }), 1U);
  EXPECT_GT(allocations_in([] { instruction_sets(); }), 0U);
}

/// Every call that only asks, and calls that fail.
void ask(margent_learner* handle, const std::vector<double>& x) {
  std::array<double, 16> values{};
  std::size_t size = values.size();
  margent_info info;
  margent_predict(handle, x.data(), x.size(), values.data());
  margent_decide(handle, x.data(), x.size(), values.data(), &size);
  margent_classes(handle, values.data(), &size);
  margent_scaling(handle, values.data(), values.data() + x.size(), x.size());
  margent_inspect(handle, &info);
  margent_budget_error(handle, values.data());
  margent_save_size(handle, &size);

  values.fill(NAN);
  margent_status_text(margent_learn(handle, values.data(), x.size(), 1, nullptr));
  margent_learn(handle, x.data(), x.size() - 1, 1, nullptr);
  margent_learn(handle, x.data(), x.size(), NAN, nullptr);
  margent_learn(handle, nullptr, x.size(), 1, nullptr);
  margent_forget(handle, UINT64_MAX);
  margent_advance(handle, NAN);
  margent_save(handle, values.data(), sizeof values);
  margent_step(nullptr, 1, nullptr);
}

/// Saves, fails to restore in two ways, and restores. Returns whether each ended as it should.
bool save_and_restore(CLearner& learner, std::string& saved, std::string& broken) {
  margent_save(learner.get(), saved.data(), saved.size());
  std::ranges::copy(saved, broken.begin());
  broken.back() ^= 1;
  const margent_status unsealed = learner.restore(broken);
  spoil_end(broken);
  return unsealed == MARGENT_BAD_SAVE && learner.restore(broken) == MARGENT_BAD_SAVE &&
         learner.restore(saved) == MARGENT_OK;
}

void expect_none_in_use(CLearner& learner, const LearnerKind& kind) {
  Script script = kind.script(1);
  const std::vector<Event> events = script.take(600);
  const std::vector<double> x = script.probe();
  const std::string first = learner.save();
  std::string saved = first;
  std::string broken = first;
  std::size_t surprises = 0;
  const auto use = [&] {
    for (std::size_t i = 0; i < events.size(); ++i) {
      surprises += learner.play(events[i]) != MARGENT_OK;
      if (i % 10 == 0) ask(learner.get(), x);
      if (i % 25 == 24) margent_step(learner.get(), i % 2 == 0 ? 5000 : MARGENT_UNLIMITED, nullptr);
      if (i % 140 == 139) surprises += !save_and_restore(learner, saved, broken);
    }
    for (int label = 100; label < 110; ++label) {
      margent_learn(learner.get(), x.data(), x.size(), label, nullptr);
    }
    surprises += learner.info().epochs < 3;
    surprises += learner.restore(first) != MARGENT_OK;
    surprises += learner.restore(saved) != MARGENT_OK;
  };
  EXPECT_EQ(allocations_in(use), 0U) << kind.name;
  EXPECT_EQ(surprises, 0U) << kind.name;
}

TEST(Allocations, EndOnceALearnerIsCreatedOrLoaded) {
  for (const LearnerKind& kind : learner_kinds()) {
    CLearner created(kind.options);
    CLearner loaded(created.save());
    expect_none_in_use(created, kind);
    expect_none_in_use(loaded, kind);
  }
}

TEST(Allocations, DoNotReturnWhenLongMemoriesFill) {
  for (const int type : {MARGENT_SVC, MARGENT_KNN, MARGENT_ADAPTIVE}) {
    margent_options options = margent_default_options(type, 3);
    // So many free variables at so small a tolerance call for the active-set method.
    if (type == MARGENT_SVC) {
      std::tie(options.window, options.c, options.tol) = std::tuple(600, 1e3, 1e-8);
    }
    CLearner learner(options);
    const std::vector<Event> events = Script({}, {.forgets = 0, .unit_phase = 500}, 1)
                                          .take(type == MARGENT_ADAPTIVE ? 4600 : 1100);
    const auto use = [&] {
      for (const Event& event : events) learner.play(event);
      ask(learner.get(), events[0].x);
    };
    EXPECT_EQ(allocations_in(use), 0U) << type;
  }
}

void expect_none_in_predictions(const Model& model, const Matrix& queries) {
  const std::string bytes = to_bytes(model);
  margent_model handle{};
  ASSERT_EQ(margent_model_load(&handle, bytes.data(), bytes.size(), nullptr), MARGENT_OK);
  std::size_t failures = 0;
  const auto use = [&] {
    for (std::size_t row = 0; row < queries.rows(); ++row) {
      const double* x = &queries.values()[row * queries.columns()];
      std::array<double, 3> values{};
      std::size_t size = values.size();
      const char* name = nullptr;
      failures += margent_model_decide(&handle, x, queries.columns(), values.data(), &size) != 0;
      failures += margent_model_predict(&handle, x, queries.columns(), values.data()) != 0;
      failures +=
          (margent_model_class_name(&handle, values[0], &name) != 0) != model.classes().empty();
      failures += margent_model_predict(&handle, x, 1, values.data()) != MARGENT_WRONG_WIDTH;
    }
  };
  EXPECT_EQ(allocations_in(use), 0U);
  EXPECT_EQ(failures, 0U);
  margent_model_destroy(&handle);
}

TEST(Allocations, EndOnceAModelIsLoaded) {
  for (const Specimen& specimen : specimens()) {
    if (specimen.predicts()) expect_none_in_predictions(specimen.model, specimen.queries);
  }
  for (const std::size_t columns : {4, 600}) {
    const Sample sample = blobs(60, columns, 3, 0.01);
    const Matrix x = columns > 4 ? as_sparse(sample.x) : sample.x;
    const Scaling scaling = fit_scaling(x.view(), ScalingType::standard);
    for (const KernelType kernel : {KernelType::linear, KernelType::polynomial, KernelType::rbf}) {
      SvmOptions options;
      options.kernel.type = kernel;
      const SvmModel svm = fit_svm({scaling.apply(x.view()).view(), sample.y}, options);
      expect_none_in_predictions({{scaling}, svm, {"a", "b", "c"}}, blobs(5, columns).x);
    }
  }
}

#ifdef SANITIZED
constexpr int long_run = 50'000;
#else
constexpr int long_run = 1'000'000;
#endif

/// Rounding must not build up in the sums, nor in the balance of the coefficients.
void expect_no_wear(const OnlineOptions& options) {
  constexpr int audits = 10;
  OnlineLearner learner(2, options);
  Dice dice(1);
  const auto learn = [&] {
    for (int i = 0; i < long_run / audits; ++i) {
      const auto a = static_cast<double>(dice.within(1000));
      const auto b = static_cast<double>(dice.within(1000) * (1 + i / 5000 % 4));
      const double noisy = a + static_cast<double>(dice.within(500));
      learner.learn({std::array{a, b}}, options.type == OnlineType::svr ? noisy / 1000 : noisy > 0);
    }
  };
  for (int audit = 0; audit < audits; ++audit) {
    EXPECT_EQ(allocations_in(learn), 0U);
    EXPECT_LE(learner.gap(), options.tol);
    Audit(learner).expect_optimal();
  }
  EXPECT_EQ(learner.status().learned, std::uint64_t{long_run});
}

TEST(LongRun, LeavesAClassifierAtItsOptimumInTheSameMemory) {
  expect_no_wear({.window = 20, .c = 10, .tol = 1e-6});
}

TEST(LongRun, LeavesAFadingRegressionAtItsOptimumInTheSameMemory) {
  // With this scaling no epoch ever starts the sums afresh.
  expect_no_wear({.type = OnlineType::svr,
                  .window = 12,
                  .half_life = 8,
                  .scale = false,
                  .kernel = {.gamma = 1e-6},
                  .tol = 1e-6});
}

}  // namespace
}  // namespace margent::test
