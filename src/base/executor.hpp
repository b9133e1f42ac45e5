// The threads, the clock and the cancellation of one call.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "margent/execution.hpp"

namespace margent {

/// Runs loops in parallel. Threads start with the first loop that is worth them and end with the
/// executor, so none is alive when a program forks between calls. Loops may nest: a thread with
/// nothing left in an outer loop helps with the inner loops of the others.
class Executor {
 public:
  /// `execution` must outlive the executor.
  explicit Executor(const Execution& execution);
  explicit Executor(Execution&&) = delete;
  ~Executor();
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;

  [[nodiscard]] const Execution& execution() const { return execution_; }
  [[nodiscard]] double seconds() const;

  /// How many threads a loop deserves that takes about `cycles` processor cycles in all.
  [[nodiscard]] std::size_t threads_for(double cycles);

  /// Calls `task(state, i)` for each i below `count`, in any order, on at most `threads` threads.
  /// Each thread has a `State` of its own for its buffers. The first exception ends every loop of
  /// this executor and is thrown again here.
  template <class State, class Task>
  void for_each_with(std::size_t count, std::size_t threads, Task&& task) {
    std::atomic<std::size_t> next = 0;
    share(std::min(threads, count), [&] {
      State state;
      for (std::size_t i = next++; i < count; i = next++) {
        checkpoint();
        task(state, i);
      }
    });
  }

  template <class Task>
  void for_each(std::size_t count, std::size_t threads, Task&& task) {
    struct Nothing {};
    for_each_with<Nothing>(count, threads, [&](Nothing&, std::size_t i) { task(i); });
  }

  /// Reports progress when that is due, and throws if the call has been cancelled or has failed.
  /// Long work calls it every few milliseconds, from any thread.
  void checkpoint();

  /// A checkpoint at every thousandth or so of a loop's short steps.
  void checkpoint_at(std::size_t step) {
    if (step % 1024 == 1023) checkpoint();
  }

  void add_problems(std::size_t count) { problems_ += count; }
  void finish_problem() { ++problems_done_; }
  void record_round(std::uint64_t iterations, double gap) {
    iterations_ += iterations;
    gap_ = gap;
  }

 private:
  /// Work that its owner and up to `seats` other threads run at once.
  struct Job {
    const std::function<void()>& work;
    std::size_t seats;
    std::uint64_t number = 0;
    std::atomic<std::size_t> guests = 0;
  };

  void share(std::size_t threads, const std::function<void()>& work);
  void run_guarded(const std::function<void()>& work);
  bool join_a_job(std::uint64_t after);
  void help_until(std::uint64_t after, const std::function<bool()>& done);
  void announce();
  void report_if_due();

  const Execution& execution_;
  const std::thread::id caller_ = std::this_thread::get_id();
  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  double last_report_ = 0;
  std::atomic<std::size_t> threads_;

  std::mutex mutex_;  // Guards the next four.
  std::vector<std::thread> workers_;
  std::vector<Job*> jobs_;
  std::uint64_t jobs_opened_ = 0;
  std::exception_ptr error_;
  std::condition_variable wake_;
  std::atomic<std::uint64_t> events_ = 0;
  std::atomic<bool> started_ = false;
  std::atomic<bool> failed_ = false;
  std::atomic<bool> closing_ = false;

  std::atomic<std::size_t> problems_ = 0;
  std::atomic<std::size_t> problems_done_ = 0;
  std::atomic<std::uint64_t> iterations_ = 0;
  std::atomic<double> gap_ = 0;
};

}  // namespace margent
