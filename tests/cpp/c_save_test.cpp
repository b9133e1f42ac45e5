// Saves of online learners: resuming from them, and surviving damaged ones.
#include <bit>
#include <cstring>

#include "c_support.hpp"

namespace margent::test {
namespace {

TEST(Saves, ResumeWithTheSameBits) {
  std::size_t mid_epoch = 0;
  std::size_t behind = 0;
  for (const LearnerKind& kind : learner_kinds()) {
    CLearner original(kind.options);
    // This one has a past of its own, which must leave no trace.
    CLearner restored(kind.options);
    for (const Event& event : kind.script(2).take(150)) restored.play(event);
    const std::size_t size = original.save().size();
    std::optional<CLearner> loaded;
    Script script = kind.script(1);
    for (int change = 0, last_save = -99; change < 260; ++change) {
      SCOPED_TRACE(testing::Message() << kind.name << ", change " << change);
      const margent_info info = original.info();
      if (change - last_save >= (info.rescaling ? 20 : 60)) {
        const std::string saved = original.save();
        ASSERT_EQ(saved.size(), size);
        ASSERT_TRUE(!loaded || (restored.save() == saved && loaded->save() == saved));
        for (const Event& event : kind.script(change).take(10)) restored.play(event);
        ASSERT_EQ(restored.restore(saved), MARGENT_OK);
        loaded.emplace(saved);
        last_save = change;
        mid_epoch += info.rescaling;
        behind += info.backlog > 0;
      }
      const Event event = script.next();
      const std::vector<double> x = script.probe();
      for (CLearner* each : {&original, &restored, &*loaded}) each->play(event);
      const std::vector<std::uint64_t> expected = original.answers(x);
      ASSERT_EQ(restored.answers(x), expected);
      ASSERT_EQ(loaded->answers(x), expected);
    }
  }
  EXPECT_GT(mid_epoch, 10U);
  EXPECT_GT(behind, 10U);
}

TEST(Saves, ResumeALearnerThatGrowsInFeaturesAndClasses) {
  for (const OnlineOptions& options : {OnlineOptions{.window = 30},
                                       {.window = 30, .budget = 8},
                                       {.type = OnlineType::knn, .window = 30, .budget = 8},
                                       {.type = OnlineType::adaptive}}) {
    OnlineLearner original(3, options);
    OnlineLearner loaded(3, options);
    Script script(options, {.classes = 7, .class_phase = 20, .growth = 5}, 1);
    for (int change = 1; change <= 150; ++change) {
      const Event event = script.next();
      for (OnlineLearner* each : {&original, &loaded}) play(event, *each);
      if (change % 30 != 0) continue;
      ASSERT_TRUE(to_bytes(loaded) == to_bytes(original)) << name_of(options.type) << change;
      const StreamNames names{.classes = {{1, "one"}}, .notes = {{"key", "value"}}};
      SavedLearner saved = learner_from_bytes(to_bytes(original, names));
      EXPECT_EQ(std::tie(saved.names.classes, saved.names.notes),
                std::tie(names.classes, names.notes));
      loaded = std::move(saved.learner);
    }
  }
}

void expect_refused(CLearner& learner, std::string_view bytes, margent_status status) {
  const std::string before = learner.save();
  EXPECT_EQ(learner.restore(bytes), status);
  EXPECT_TRUE(learner.save() == before);
}

TEST(Saves, AreRefusedIfDamagedAndLeaveTheLearnerAsItWas) {
  for (const LearnerKind& kind : learner_kinds()) {
    SCOPED_TRACE(kind.name);
    CLearner learner(kind.options);
    Script script = kind.script(1);
    for (const Event& event : script.take(60)) learner.play(event);
    const std::string saved = learner.save();
    for (const Event& event : script.take(60)) learner.play(event);

    std::string flipped = saved;
    flipped[saved.size() / 2] ^= 1;
    std::string newer = saved;
    ++newer[8];
    reseal(newer);
    std::string broken_late = saved;
    spoil_end(broken_late);
    for (const std::string& bytes :
         {std::string(), saved.substr(0, 20), saved.substr(0, saved.size() - 1), saved + ' ',
          flipped, newer, broken_late}) {
      expect_refused(learner, bytes, MARGENT_BAD_SAVE);
      margent_learner handle{};
      EXPECT_EQ(margent_load(&handle, bytes.data(), bytes.size(), nullptr), MARGENT_BAD_SAVE);
    }
  }
}

TEST(Saves, OfAnotherKindAreRefused) {
  margent_options options = margent_default_options(MARGENT_SVC, 2);
  options.window = 10;
  CLearner learner(options);
  options.c = 2;
  expect_refused(learner, CLearner(options).save(), MARGENT_OTHER_OPTIONS);
  const std::string trained = to_bytes({.svm = fit_svm(blobs(10, 2).data())});
  expect_refused(learner, trained, MARGENT_OTHER_OPTIONS);
  EXPECT_TRUE(contains(error_from<Error>([&] { return CLearner(trained); }), "trained model"));
  EXPECT_FALSE(is_online_learner(trained));
  const std::string saved = learner.save();
  EXPECT_TRUE(is_online_learner(saved));
  margent_model model{};
  EXPECT_EQ(margent_model_load(&model, saved.data(), saved.size(), nullptr), MARGENT_BAD_SAVE);
}

/// Makes hostile saves that have a good checksum.
class Mutator {
 public:
  /// Most of a save is padding or arrays of reals. The counts and indices that can do the most harm
  /// lie where the kind of content changes, so those places are chosen as often as all others.
  Mutator(std::string saved, std::uint64_t seed) : saved_(std::move(saved)), dice_(seed) {
    for (std::size_t at = start; at + 16 <= saved_.size(); at += 4) {
      const auto word = read<std::uint32_t>(at);
      if (word != 0) (word < 0x10000 ? counts_ : others_).push_back(at);
    }
  }

  std::string next() {
    std::string bytes = saved_;
    for (std::size_t left = 1 + dice_.below(3); left > 0; --left) {
      const std::vector<std::size_t>& places = dice_.chance(50) ? counts_ : others_;
      const std::size_t at = places[dice_.below(places.size())] - 4 * dice_.below(2);
      if (dice_.chance(50)) {
        const std::array<std::uint64_t, 6> words{
            0, 1, UINT32_MAX, dice_.below(130), dice_.bits(), read<std::uint32_t>(at) + 1};
        std::memcpy(&bytes[at], &words[dice_.below(words.size())], 4);
      } else {
        const std::array reals{0.0, 1e-310, 1e30, 1e308, HUGE_VAL, read<double>(at)};
        const double real = reals[dice_.below(reals.size())] * (dice_.chance(50) ? 1 : -1);
        std::memcpy(&bytes[at], &real, sizeof real);
      }
    }
    reseal(bytes);
    return bytes;
  }

 private:
  template <class T>
  [[nodiscard]] T read(std::size_t at) const {
    T value;
    std::memcpy(&value, &saved_[at], sizeof value);
    return value;
  }

  /// Past the envelope's header and a description without names.
  static constexpr std::size_t start = 32 + 76;

  std::string saved_;
  Dice dice_;
  std::vector<std::size_t> counts_;
  std::vector<std::size_t> others_;
};

/// The answers may be nonsense, but the calls must return.
void exercise(CLearner& learner, const std::vector<Event>& events, const std::vector<double>& x) {
  learner.answers(x);
  for (const Event& event : events) learner.play(event);
  margent_step(learner.get(), MARGENT_UNLIMITED, nullptr);
  learner.answers(x);
  // Undoing a failed restoration must work from any state that the learner can be in.
  expect_refused(learner, "not a save", MARGENT_BAD_SAVE);
}

TEST(Saves, WithAGoodChecksumAndHostileContentsDoNoHarm) {
  constexpr int rounds = 150;
  for (LearnerKind& kind : learner_kinds()) {
    const bool adaptive = kind.options.type == MARGENT_ADAPTIVE;
    if (!adaptive) kind.options.window = 24;
    CLearner learner(kind.options);
    Script script = kind.script(1);
    for (const Event& event : script.take(130)) learner.play(event);
    const std::string saved = learner.save();
    const std::vector<Event> events = script.take(30);
    Mutator mutator(saved, 1);
    int accepted = 0;
    for (int round = 0; round < (adaptive ? rounds / 6 : rounds) && !HasFailure(); ++round) {
      SCOPED_TRACE(testing::Message() << kind.name << ", round " << round);
      const std::string bytes = mutator.next();
      ASSERT_EQ(learner.restore(saved), MARGENT_OK);
      const margent_status status = learner.restore(bytes);
      accepted += status == MARGENT_OK;
      ASSERT_TRUE(status == MARGENT_OK || learner.save() == saved);
      exercise(learner, events, script.probe());
      if (status != MARGENT_OTHER_OPTIONS) continue;
      std::optional<CLearner> loaded;
      error_from<Error>([&] { return loaded.emplace(bytes).get(); });
      if (loaded) exercise(*loaded, events, script.probe());
    }
    EXPECT_GT(accepted, 0);
  }
}

}  // namespace
}  // namespace margent::test
