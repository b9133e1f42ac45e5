// The same calls give the same bits on every instruction set. Any change to the learners'
// arithmetic or to their count of work changes these hashes; a failure prints the line to pin.
#include <bit>
#include <map>
#include <sstream>

#include "c_support.hpp"

namespace margent::test {
namespace {

std::map<std::string, std::uint64_t> pinned() {
  return {
      {"svc", 0x840a3c7d6ca3ba9dU},
      {"many_classes", 0xff7f2b591c69d69U},
      {"fading", 0x2e961613cea6fbb4U},
      {"tiny_cache", 0x16c11b3b7aff12d1U},
      {"backlog", 0x81df1a6279753ef9U},
      {"linear", 0xcbd73fd810bc9937U},
      {"sigmoid", 0xf25c93dcd47b2a6eU},
      {"svr", 0xb803f79f9c2cad2dU},
      {"poly_svr", 0x827f0a16f287ec23U},
      {"project", 0x3b43b4a04a25357bU},
      {"project_backlog", 0x39f279744946c624U},
      {"newest", 0x67b4544d78338085U},
      {"knn", 0x26b6755707a51bd1U},
      {"knn_budget", 0x960b07f6bb096908U},
      {"adaptive", 0xcff0adc698ab2db0U},
      {"sparse_svc", 0xfd774daa3f46dc5eU},
      {"sparse_knn", 0xbc533e58d13b3f9fU},
      {"sparse_adaptive", 0x23b87a67c7f036eeU},
  };
}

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
    if (pinned().contains(name) && pinned().at(name) == value_) return;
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
