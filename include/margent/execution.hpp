// How a call runs: its threads, its instruction set and who watches it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace margent {

/// How far a call has come. A prediction fills in only `seconds`.
struct Progress {
  std::size_t problems_done = 0;  ///< A fit solves one problem per pair of classes.
  std::size_t problems = 0;
  std::uint64_t iterations = 0;
  double gap = 0;  ///< The optimality gap of the problem that reported last.
  double seconds = 0;
};

struct Execution {
  /// 0 means `default_threads()`. The count never changes a bit of any result.
  std::size_t threads = 0;

  /// One of `instruction_sets()`. Empty means the environment variable MARGENT_SIMD or, without
  /// it, the fastest.
  std::string instruction_set;

  /// Called about every 30 ms, always on the thread that made the call. Return false to make
  /// that call throw `Cancelled`. An exception from the callback also reaches the caller.
  std::function<bool(const Progress&)> on_progress;
};

/// The cores that this process may use, or OMP_NUM_THREADS if that is lower.
std::size_t default_threads();

/// The instruction sets that this build can use on this CPU, fastest first.
std::vector<std::string> instruction_sets();

/// The library's version, such as "0.1.0".
const char* version();

}  // namespace margent
