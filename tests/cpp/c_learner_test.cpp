// The C interface of the online learners: what it answers, and how it refuses.
#include <set>

#include "c_support.hpp"

namespace margent::test {
namespace {

/// Makes every call that takes a learner, with good arguments otherwise.
std::set<margent_status> statuses_with(margent_learner* handle) {
  std::array<double, 2> x{};
  std::size_t size = x.size();
  margent_info info;
  const char* name = nullptr;
  return {margent_learn(handle, x.data(), 2, 0, nullptr),
          margent_learn_at(handle, x.data(), 2, 0, 0, nullptr),
          margent_forget(handle, 0),
          margent_advance(handle, 0),
          margent_step(handle, 1, nullptr),
          margent_predict(handle, x.data(), 2, x.data()),
          margent_predict_before_label(handle, x.data(), 2, x.data()),
          margent_decide(handle, x.data(), 2, x.data(), &size),
          margent_class_name(handle, 0, &name),
          margent_classes(handle, x.data(), &size),
          margent_scaling(handle, x.data(), x.data(), 2),
          margent_inspect(handle, &info),
          margent_budget_error(handle, x.data()),
          margent_save_size(handle, &size),
          margent_save(handle, x.data(), sizeof x),
          margent_restore(handle, x.data(), sizeof x),
          margent_destroy(handle)};
}

TEST(CLearners, RefuseEveryBadHandle) {
  const std::set expected{MARGENT_BAD_HANDLE};
  EXPECT_EQ(statuses_with(nullptr), expected);
  margent_learner handle{};
  EXPECT_EQ(statuses_with(&handle), expected);
  handle = {&handle, 12345};
  EXPECT_EQ(statuses_with(&handle), expected);

  const margent_options options = margent_default_options(MARGENT_KNN, 2);
  ASSERT_EQ(margent_create(&handle, &options, nullptr), MARGENT_OK);
  margent_model as_model{handle.state, handle.seal};
  EXPECT_EQ(margent_model_destroy(&as_model), MARGENT_BAD_HANDLE);
  margent_learner moved = handle;
  EXPECT_EQ(margent_destroy(&moved), MARGENT_OK);
  EXPECT_EQ(statuses_with(&moved), expected);
  EXPECT_EQ(statuses_with(&handle), expected);
  // A stale copy does not come to mean the next learner.
  ASSERT_EQ(margent_create(&moved, &options, nullptr), MARGENT_OK);
  EXPECT_EQ(statuses_with(&handle), expected);
  EXPECT_EQ(margent_destroy(&moved), MARGENT_OK);

  const std::string bytes = to_bytes({.svm = fit_svm(blobs(10, 2).data())});
  ASSERT_EQ(margent_model_load(&as_model, bytes.data(), bytes.size(), nullptr), MARGENT_OK);
  handle = {as_model.state, as_model.seal};
  EXPECT_EQ(statuses_with(&handle), expected);
  EXPECT_EQ(margent_model_destroy(&as_model), MARGENT_OK);
}

TEST(CLearners, NameTheOptionThatTheyRefuse) {
  const auto refusal = [](int type, auto change) {
    margent_options options = margent_default_options(type, 2);
    change(options);
    margent_learner handle{};
    margent_error error{};
    EXPECT_EQ(margent_create(&handle, &options, &error), MARGENT_BAD_OPTION);
    EXPECT_EQ(handle.state, nullptr);
    return std::string(error.text);
  };
  EXPECT_TRUE(contains(refusal(9, [](auto&) {}), "type must be"));
  EXPECT_TRUE(contains(refusal(MARGENT_SVC, [](auto& o) { o.features = 0; }), "features"));
  EXPECT_TRUE(contains(refusal(MARGENT_SVC, [](auto& o) { o.features = SIZE_MAX; }), "features"));
  EXPECT_TRUE(contains(refusal(MARGENT_SVC, [](auto& o) { o.features = 10'000'000; }), "GB"));
  EXPECT_TRUE(contains(refusal(MARGENT_SVC, [](auto& o) { o.window = 0; }), "window"));
  EXPECT_TRUE(contains(refusal(MARGENT_SVC, [](auto& o) { o.max_age = NAN; }), "max_age"));
  EXPECT_TRUE(contains(refusal(MARGENT_SVC, [](auto& o) { o.half_life = 0; }), "half_life"));
  EXPECT_TRUE(contains(refusal(MARGENT_SVC, [](auto& o) { o.gamma = -1; }), "gamma"));
  EXPECT_TRUE(contains(refusal(MARGENT_SVC, [](auto& o) { o.c = HUGE_VAL; }), "C must"));
  EXPECT_TRUE(contains(refusal(MARGENT_SVC, [](auto& o) { o.kernel = -1; }), "kernel"));
  EXPECT_TRUE(contains(refusal(MARGENT_SVC, [](auto& o) { o.classes = 1; }), "classes"));
  EXPECT_TRUE(contains(refusal(MARGENT_SVC, [](auto& o) { o.policy = MARGENT_NEWEST; }), "budget"));
  EXPECT_TRUE(contains(refusal(MARGENT_SVC, [](auto& o) { o.instruction_set = "z80"; }), "z80"));
  EXPECT_TRUE(contains(refusal(MARGENT_KNN, [](auto& o) { o.c = 2; }), "does not apply"));
  EXPECT_TRUE(contains(refusal(MARGENT_ADAPTIVE, [](auto& o) { o.window = 9; }), "does not apply"));
  margent_learner handle{};
  EXPECT_EQ(margent_create(&handle, nullptr, nullptr), MARGENT_NULL_ARGUMENT);
}

void expect_refusals_of_samples(margent_learner* handle, std::vector<double> x, double label) {
  const std::size_t count = x.size();
  std::uint64_t id = 77;
  double value = 77;
  std::size_t size = 1;
  const auto statuses = [&](const double* features, std::size_t width) {
    return std::set{margent_learn(handle, features, width, label, &id),
                    margent_learn_at(handle, features, width, label, 1e6, &id),
                    margent_predict(handle, features, width, &value),
                    margent_decide(handle, features, width, &value, &size)};
  };
  EXPECT_EQ(statuses(nullptr, count), std::set{MARGENT_NULL_ARGUMENT});
  EXPECT_EQ(statuses(x.data(), count - 1), std::set{MARGENT_WRONG_WIDTH});
  EXPECT_EQ(statuses(x.data(), SIZE_MAX / 16), std::set{MARGENT_WRONG_WIDTH});
  for (const double bad : {std::nan(""), -HUGE_VAL, 2e100}) {
    EXPECT_EQ(margent_learn(handle, x.data(), count, bad, &id), MARGENT_BAD_VALUE);
    EXPECT_EQ(margent_learn_at(handle, x.data(), count, label, bad, &id), MARGENT_BAD_VALUE);
    EXPECT_EQ(margent_advance(handle, bad), MARGENT_BAD_VALUE);
    std::vector<double> spoiled = x;
    spoiled.back() = bad;
    EXPECT_EQ(statuses(spoiled.data(), count), std::set{MARGENT_BAD_VALUE});
  }
  EXPECT_EQ(std::tuple(id, value, size), std::tuple(77U, 77, 1U));
}

void expect_refusals_of_labels(margent_learner* handle, const std::vector<double>& x) {
  EXPECT_EQ(margent_learn_at(handle, x.data(), x.size(), 0.5, 1e6, nullptr), MARGENT_BAD_LABEL);
  EXPECT_EQ(margent_learn_at(handle, x.data(), x.size(), 1e17, 1e6, nullptr), MARGENT_BAD_LABEL);
  EXPECT_EQ(margent_learn_at(handle, x.data(), x.size(), 99, 1e6, nullptr),
            MARGENT_TOO_MANY_CLASSES);
}

void expect_refusals_of_buffers(margent_learner* handle, const std::vector<double>& x) {
  std::array<double, 2> room{77, 77};
  std::size_t size = 0;
  EXPECT_EQ(margent_decide(handle, x.data(), x.size(), room.data(), &size),
            MARGENT_BUFFER_TOO_SMALL);
  EXPECT_GT(size, 0U);
  EXPECT_EQ(margent_save(handle, room.data(), sizeof room), MARGENT_BUFFER_TOO_SMALL);
  EXPECT_EQ(margent_scaling(handle, room.data(), room.data(), 2), MARGENT_WRONG_WIDTH);
  EXPECT_EQ(margent_predict(handle, x.data(), x.size(), nullptr), MARGENT_NULL_ARGUMENT);
  EXPECT_EQ(margent_inspect(handle, nullptr), MARGENT_NULL_ARGUMENT);
  EXPECT_EQ(margent_restore(handle, nullptr, 0), MARGENT_NULL_ARGUMENT);
  EXPECT_EQ(room, (std::array<double, 2>{77, 77}));
}

TEST(CLearners, AreLeftAsTheyWereByACallThatFails) {
  for (const LearnerKind& kind : learner_kinds()) {
    SCOPED_TRACE(kind.name);
    CLearner learner(kind.options);
    Script script = kind.script(1);
    const std::vector<double> x = script.probe();
    double value = 0;
    EXPECT_EQ(margent_predict(learner.get(), x.data(), x.size(), &value), MARGENT_NO_SAMPLES);
    for (const Event& event : script.take(120)) learner.play(event);
    for (std::size_t k = 0; k < kind.options.classes; ++k) {
      ASSERT_EQ(learner.play({.x = x, .y = 3 * static_cast<double>(k) - 2}), MARGENT_OK);
    }
    const SampleId forgotten = script.held().back().id;
    ASSERT_EQ(margent_forget(learner.get(), forgotten), MARGENT_OK);

    const std::string before = learner.save();
    expect_refusals_of_samples(learner.get(), x, 1);
    if (kind.options.type != MARGENT_SVR) expect_refusals_of_labels(learner.get(), x);
    expect_refusals_of_buffers(learner.get(), x);
    for (const SampleId id : {forgotten, learner.info().learned, UINT64_MAX}) {
      EXPECT_EQ(margent_forget(learner.get(), id), MARGENT_UNKNOWN_ID);
    }
    if (kind.options.kernel == MARGENT_POLY) {
      EXPECT_EQ(learner.play({.x = std::vector(x.size(), 1e90)}), MARGENT_BAD_VALUE);
    }
    EXPECT_TRUE(learner.save() == before);
  }
}

TEST(CLearners, AnswerAsTheCppLearnerDoes) {
  const OnlineOptions options{.window = 40, .max_age = 30, .half_life = 25, .c = 3, .classes = 3};
  margent_options in_c = margent_default_options(MARGENT_SVC, 3);
  in_c.window = 40;
  in_c.max_age = 30;
  in_c.half_life = 25;
  in_c.c = 3;
  in_c.classes = 3;
  CLearner learner(in_c);
  OnlineLearner peer(3, options);
  Script script(options, {.classes = 3}, 1);
  for (const Event& event : script.take(200)) {
    ASSERT_EQ(learner.play(event), MARGENT_OK);
    play(event, peer);
  }
  EXPECT_TRUE(learner.save() == to_bytes(peer));

  const std::vector<double> x = script.probe();
  std::array<double, 3> values{};
  std::size_t size = values.size();
  EXPECT_EQ(margent_decide(learner.get(), x.data(), 3, values.data(), &size), MARGENT_OK);
  EXPECT_TRUE(std::ranges::equal(values, peer.decision_values({x})));
  EXPECT_EQ(margent_classes(learner.get(), values.data(), &size), MARGENT_OK);
  EXPECT_EQ(values, (std::array<double, 3>{-2, 1, 4}));
  EXPECT_EQ(margent_predict(learner.get(), x.data(), 3, values.data()), MARGENT_OK);
  EXPECT_EQ(values[0], peer.predict({x}));
  const margent_info info = learner.info();
  EXPECT_EQ(std::tuple(info.samples, info.time, info.gap, info.gamma, info.work),
            std::tuple(script.held().size(), script.time(), peer.gap(), peer.gamma(),
                       peer.status().work));
  std::uint64_t id = 0;
  EXPECT_EQ(margent_learn(learner.get(), x.data(), 3, 1, &id), MARGENT_OK);
  EXPECT_EQ(id, info.learned);
}

TEST(CLearners, KeepTheNamesOfASave) {
  OnlineLearner original(1);
  for (const double label : {0, 1}) original.learn({std::array{label}}, label);
  const std::string bytes = to_bytes(original, {.classes = {{1, "dog"}}, .features = {"size"}});
  margent_learner handle{};
  ASSERT_EQ(margent_load(&handle, bytes.data(), bytes.size(), nullptr), MARGENT_OK);
  const char* name = nullptr;
  EXPECT_EQ(margent_class_name(&handle, 1, &name), MARGENT_OK);
  EXPECT_STREQ(name, "dog");
  EXPECT_EQ(margent_class_name(&handle, 0, &name), MARGENT_OK);
  EXPECT_EQ(name, nullptr);
  EXPECT_EQ(margent_class_name(&handle, 2, &name), MARGENT_BAD_LABEL);
  std::string again(bytes.size(), '\0');
  EXPECT_EQ(margent_save(&handle, again.data(), again.size()), MARGENT_OK);
  EXPECT_TRUE(again == bytes);
  margent_destroy(&handle);
}

TEST(CStatus, HasItsOwnWords) {
  std::set<std::string> texts;
  for (int status = MARGENT_OK; status <= MARGENT_BAD_TEXT + 1; ++status) {
    EXPECT_TRUE(texts.insert(margent_status_text(static_cast<margent_status>(status))).second);
  }
  EXPECT_STREQ(margent_version(), version());
}

}  // namespace
}  // namespace margent::test
