#include "base/executor.hpp"

#include <sched.h>

#include <cstdlib>

#include "margent/error.hpp"

namespace margent {
namespace {

constexpr double report_period = 0.03;

// Starting a thread costs about 50 µs, and handing work to a running one about 1 µs.
constexpr double cycles_to_start_a_thread = 300e3;
constexpr double cycles_to_use_a_thread = 20e3;

// A solver's parallel steps come up to a millisecond apart, and waking a sleeper takes longer than
// many of them. So an idle thread yields for this long before it sleeps.
constexpr double seconds_awake = 2e-3;

}  // namespace

std::size_t default_threads() {
  std::size_t cores = 0;
#if defined(CPU_COUNT) && !defined(__EMSCRIPTEN__)
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) cores = CPU_COUNT(&allowed);
#endif
  if (cores == 0) cores = std::max(1U, std::thread::hardware_concurrency());
  const char* setting = std::getenv("OMP_NUM_THREADS");
  const std::size_t limit = setting != nullptr ? std::strtoul(setting, nullptr, 10) : 0;
  return limit > 0 ? std::min(cores, limit) : cores;
}

Executor::Executor(const Execution& execution)
    : execution_(execution), threads_(execution.threads) {}

Executor::~Executor() {
  closing_ = true;
  announce();
  for (std::thread& worker : workers_) worker.join();
}

double Executor::seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

std::size_t Executor::threads_for(double cycles) {
  const double worth = cycles / (started_ ? cycles_to_use_a_thread : cycles_to_start_a_thread);
  if (worth < 2) return 1;
  if (threads_ == 0) threads_ = default_threads();
  return static_cast<std::size_t>(std::min(worth, static_cast<double>(threads_)));
}

void Executor::checkpoint() {
  report_if_due();
  if (failed_) throw Cancelled();
}

void Executor::report_if_due() {
  if (!execution_.on_progress || std::this_thread::get_id() != caller_ || failed_) return;
  const double now = seconds();
  if (now - last_report_ < report_period) return;
  last_report_ = now;
  if (!execution_.on_progress({problems_done_, problems_, iterations_, gap_, now})) {
    throw Cancelled();
  }
}

void Executor::share(std::size_t threads, const std::function<void()>& work) {
  if (threads <= 1) return work();
  Job job{work, threads - 1};
  {
    const std::lock_guard lock(mutex_);
    while (workers_.size() < threads - 1) {
      workers_.emplace_back([this] { help_until(0, [this] { return closing_.load(); }); });
    }
    started_ = true;
    job.number = ++jobs_opened_;
    jobs_.push_back(&job);
  }
  announce();
  run_guarded(work);
  {
    const std::lock_guard lock(mutex_);
    std::erase(jobs_, &job);
  }
  help_until(job.number, [&] { return job.guests == 0; });
  if (failed_) {
    const std::lock_guard lock(mutex_);
    std::rethrow_exception(error_);
  }
}

void Executor::run_guarded(const std::function<void()>& work) {
  try {
    work();
  } catch (...) {
    const std::lock_guard lock(mutex_);
    if (!error_) error_ = std::current_exception();
    failed_ = true;
  }
}

// Only jobs opened after the one being waited for are taken, since an older one may be far longer.
bool Executor::join_a_job(std::uint64_t after) {
  std::unique_lock lock(mutex_);
  const auto open = std::ranges::find_if(
      jobs_, [&](const Job* job) { return job->number > after && job->seats > 0; });
  if (open == jobs_.end()) return false;
  Job& job = **open;
  --job.seats;
  ++job.guests;
  lock.unlock();
  run_guarded(job.work);
  --job.guests;  // The owner may now destroy the job.
  announce();
  return true;
}

void Executor::help_until(std::uint64_t after, const std::function<bool()>& done) {
  while (true) {
    const std::uint64_t seen = events_;
    if (done()) return;
    if (join_a_job(after)) continue;
    const double bedtime = seconds() + seconds_awake;
    while (events_ == seen && seconds() < bedtime) std::this_thread::yield();
    while (events_ == seen) {
      run_guarded([this] { report_if_due(); });
      std::unique_lock lock(mutex_);
      wake_.wait_for(lock, std::chrono::duration<double>(report_period),
                     [&] { return events_ != seen; });
    }
  }
}

void Executor::announce() {
  ++events_;
  {
    const std::lock_guard lock(mutex_);
  }  // A thread about to sleep sees the event or the notice.
  wake_.notify_all();
}

}  // namespace margent
