// The same calls give the same bits on every instruction set. Any change to the learners'
// arithmetic or to their count of work changes these hashes; a failure prints the line to pin.
#include <bit>
#include <map>
#include <sstream>

#include "c_support.hpp"

namespace margent::test {
namespace {

const std::map<std::string, std::uint64_t> pinned{
    {"svc", 0x36bbb18e59d44245U},
    {"many_classes", 0x10cb6489a99cf16cU},
    {"fading", 0x51b2bb0a0e748202U},
    {"tiny_cache", 0xe5821b539dfa36cfU},
    {"backlog", 0xa631bb33e7206bfcU},
    {"linear", 0x5ebdaca6e7e5e1cdU},
    {"sigmoid", 0x87afb62d595116d4U},
    {"svr", 0x824b7152b7e81bc1U},
    {"poly_svr", 0x1d4fbaf61c9f8887U},
    {"project", 0x671734ca6d2b6c93U},
    {"project_backlog", 0xa0934fec617d1061U},
    {"newest", 0x4d281a43681433b3U},
    {"knn", 0xf95a100fdfdb08e4U},
    {"knn_budget", 0x27c444167c3ce507U},
    {"adaptive", 0x9f49c1b129fc2c0fU},
    {"sparse_svc", 0xf80084c7ee3d3a59U},
    {"sparse_knn", 0x7aae01e20bcab0efU},
    {"sparse_adaptive", 0xf89c85c81349db96U},
};

class Hash {
 public:
  void add(std::uint64_t bits) { value_ = Dice(value_ ^ bits).bits(); }
  void add(double value) { add(std::bit_cast<std::uint64_t>(value)); }
  template <class Values>
  void add_all(const Values& values) {
    for (const auto value : values) add(value);
  }
  void add_bytes(std::string_view bytes) {
    for (const char byte : bytes) value_ = (value_ ^ static_cast<unsigned char>(byte)) * 1000003;
  }

  void expect_pinned(const std::string& name) const {
    if (pinned.contains(name) && pinned.at(name) == value_) return;
    ADD_FAILURE()
        << (std::ostringstream() << "{\"" << name << "\", 0x" << std::hex << value_ << "U},").str();
  }

 private:
  std::uint64_t value_ = 0;
};

class SameBits : public OnEachTarget {};

TEST_P(SameBits, FromEveryKindOfLearner) {
  for (LearnerKind& kind : learner_kinds()) {
    kind.options.instruction_set = GetParam().c_str();
    CLearner learner(kind.options);
    Script script = kind.script(1);
    Hash hash;
    for (int change = 0; change < 400; ++change) {
      ASSERT_EQ(learner.play(script.next()), MARGENT_OK);
      if (change % 50 == 49) margent_step(learner.get(), 200'000, nullptr);
      hash.add_all(learner.answers(script.probe()));
    }
    hash.add_bytes(learner.save());
    hash.expect_pinned(kind.name);
  }
}

TEST_P(SameBits, FromSparseRows) {
  for (const OnlineType type : {OnlineType::svc, OnlineType::knn, OnlineType::adaptive}) {
    OnlineLearner learner(3, {.type = type}, execution_);
    Script script(learner.options(), {.classes = 3, .growth = 5}, 1);
    Hash hash;
    for (int change = 0; change < 200; ++change) {
      play(script.next(), learner);
      if (!script.held().empty()) hash.add_all(learner.decision_values({script.probe()}));
    }
    hash.add_bytes(to_bytes(learner));
    hash.expect_pinned("sparse_" + std::string(name_of(type)));
  }
}

RUN_ON_EACH_TARGET(SameBits);

}  // namespace
}  // namespace margent::test
