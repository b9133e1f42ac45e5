// A cluster's roles in one process, against the optimality conditions and the local fit.
#include <deque>
#include <numeric>

#include "support.hpp"

namespace margent::test {
namespace {

/// A sample cut into shards, the last of which forgets all in one round.
class ShardedSample {
 public:
  ShardedSample(const Sample& sample, const std::vector<std::uint32_t>& edges) : edges_(edges) {
    for (std::size_t i = 0; i + 1 < edges.size(); ++i) {
      parts_.push_back({Matrix::copy_rows(sample.x.view(), rows_of(i)),
                        {sample.y.begin() + edges[i], sample.y.begin() + edges[i + 1]}});
    }
  }

  [[nodiscard]] SvmModel fit(const SvmOptions& options, int forgetful_round,
                             const Execution& execution = {}) const {
    std::deque<Shard> shards;
    std::vector<std::string> messages;
    messages.reserve(parts_.size());
    for (std::size_t i = 0; i < parts_.size(); ++i) {
      messages.push_back(shards.emplace_back(parts_[i].data(), rows_of(i), i).survey(true));
    }
    Coordinator coordinator(options, messages);
    for (int round = 0; !coordinator.is_done(); ++round) {
      if (round == forgetful_round) {
        shards.pop_back();
        shards.emplace_back(parts_.back().data(), rows_of(shards.size()), shards.size());
      }
      for (std::size_t i = 0; i < shards.size(); ++i) {
        const std::optional<std::string> report = shards[i].follow(coordinator.orders(), execution);
        EXPECT_EQ(!report, round == forgetful_round && i + 1 == shards.size());
        messages[i] =
            report ? *report : shards[i].follow(coordinator.briefing(), execution).value_or("");
        EXPECT_EQ(shards[i].follow(coordinator.orders(), execution), messages[i]);
      }
      coordinator.advance(messages, execution);
    }
    return coordinator.model();
  }

 private:
  [[nodiscard]] std::vector<std::uint32_t> rows_of(std::size_t shard) const {
    std::vector<std::uint32_t> rows(edges_[shard + 1] - edges_[shard]);
    std::iota(rows.begin(), rows.end(), edges_[shard]);
    return rows;
  }

  std::vector<std::uint32_t> edges_;
  std::vector<Sample> parts_;
};

TEST(Shards, ReachTheOptimumWhicheverRoundOneIsLostIn) {
  const Sample sample = blobs(1200, 5);
  const double objective = fit_svm(sample.data()).parts().summary.objective;
  for (const int round : {1, 2}) {
    const SvmModel model = ShardedSample(sample, {0, 1, 300, 1200}).fit({}, round);
    EXPECT_LE(recomputed_gap(model, sample), 1e-3);
    EXPECT_NEAR(model.parts().summary.objective / objective, 1, 1e-5);
  }
}

TEST(Shards, GiveTheSameBitsOnAnyNumberOfThreads) {
  const ShardedSample sharded(blobs(3000, 5, 3), {0, 500, 3000});
  const auto bytes = [&](std::size_t threads) {
    return to_bytes(Model{.svm = sharded.fit({}, -1, {threads, {}, {}})});
  };
  EXPECT_TRUE(bytes(1) == bytes(3));
}

TEST(Shards, SendMessagesThatAreRefusedIfCutShort) {
  const Sample sample = blobs(2, 3);
  const std::string survey = Shard(sample.data(), {0, 1}, 0).survey(true);
  for (std::size_t size = 0; size < survey.size(); ++size) {
    const std::vector surveys{survey.substr(0, size)};
    EXPECT_THROW(Coordinator({}, surveys), DataError);
  }
}

}  // namespace
}  // namespace margent::test
