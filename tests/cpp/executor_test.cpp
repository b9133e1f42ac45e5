#include "base/executor.hpp"

#include "support.hpp"

namespace margent::test {
namespace {

TEST(Executor, NestedLoopsRunEachTaskOnce) {
  const Execution execution{4, {}, {}};
  Executor executor(execution);
  constexpr std::size_t side = 60;
  std::vector<int> runs(side * side);
  executor.for_each(side, 3, [&](std::size_t outer) {
    executor.for_each(side, 4, [&](std::size_t inner) { ++runs[outer * side + inner]; });
  });
  EXPECT_EQ(runs, std::vector(side * side, 1));
}

TEST(Executor, TheFirstErrorReachesTheCallerFromAnyDepth) {
  const Execution execution{4, {}, {}};
  Executor executor(execution);
  const auto fail_inside = [&] {
    executor.for_each(20, 4, [&](std::size_t outer) {
      executor.for_each(20, 4, [&](std::size_t inner) {
        if (outer == 7 && inner == 3) throw DataError("this one");
      });
    });
  };
  EXPECT_EQ(error_from<DataError>(fail_inside), "this one");
}

TEST(Executor, TheCallerCanCancelWhileItOnlyWaits) {
  const auto caller = std::this_thread::get_id();
  const Execution execution{2, {}, [&](const Progress&) {
                              EXPECT_EQ(std::this_thread::get_id(), caller);
                              return false;
                            }};
  Executor executor(execution);
  std::atomic<bool> worker_started = false;
  const auto work_until_cancelled = [&](std::size_t /*task*/) {
    while (std::this_thread::get_id() != caller) {
      worker_started = true;
      executor.checkpoint();
    }
    while (!worker_started) std::this_thread::yield();
  };
  EXPECT_THROW(executor.for_each(2, 2, work_until_cancelled), Cancelled);
}

TEST(Executor, SmallJobsGetOneThread) {
  const Execution execution{8, {}, {}};
  Executor executor(execution);
  EXPECT_EQ(executor.threads_for(1e4), 1U);
  EXPECT_EQ(executor.threads_for(1e12), 8U);
}

}  // namespace
}  // namespace margent::test
