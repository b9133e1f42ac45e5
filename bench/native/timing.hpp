// The clock of the native benchmarks.
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>

template <class Work>
double seconds_for(Work&& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// The least time of the runs that start within `seconds`, and of at least one.
template <class Work>
double best_seconds(double seconds, Work&& work) {
  double best = HUGE_VAL;
  for (double spent = 0; best == HUGE_VAL || spent < seconds;) {
    const double taken = seconds_for(work);
    best = std::min(best, taken);
    spent += taken;
  }
  return best;
}
