// The same calls give the same bits on every instruction set. Any change to the learners'
// arithmetic or to their count of work changes these hashes; a failure prints the line to pin.
#include <bit>
#include <map>
#include <sstream>

#include "c_support.hpp"

namespace margent::test {
namespace {

const std::map<std::string, std::uint64_t> pinned{
    {"svc", 0xbb3316755ae147fdU},
    {"many_classes", 0xd849a9d6543f263cU},
    {"fading", 0xe3b954b8f981f1f4U},
    {"tiny_cache", 0xcf49f6337c2cc42dU},
    {"backlog", 0xffa6d3c064b0bd77U},
    {"linear", 0x4c173101b0996aeU},
    {"sigmoid", 0xc3a02450207fcd9eU},
    {"svr", 0x9b50b15ef779f9a2U},
    {"poly_svr", 0xccff092f88e4ad62U},
    {"project", 0xe83b204cb4c0a0fbU},
    {"project_backlog", 0xea3806675e38b8bdU},
    {"newest", 0x6b70f191f4b99d71U},
    {"knn", 0x9cdc3231fdbd0a91U},
    {"knn_budget", 0xe87c009feb4078bcU},
    {"adaptive", 0x9402bd6541397f2bU},
    {"sparse_svc", 0xffa0c530fc11fcb1U},
    {"sparse_knn", 0xda90cb3ecfe86cacU},
    {"sparse_adaptive", 0xc67636429cade742U},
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
