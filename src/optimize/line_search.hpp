// Finds the minimum along a line from the slope, which stays accurate where values no longer
// differ.
#pragma once

#include <algorithm>
#include <cmath>

namespace margent {

struct Slope {
  double slope = 0;      ///< Infinite where the step has gone much too far.
  double curvature = 0;  ///< 0 if it is not known.
  double rise = 0;       ///< The value less the one at 0, less its rounding error.
};

/// A step t up to `longest` at which the slope is at most `share` of its size at 0, where it is
/// `initial`, and negative. The search starts at 1. Its last call of `slope_at(t)` is at the
/// result.
template <class SlopeAt>
double find_flat(double initial, double share, double longest, SlopeAt slope_at) {
  constexpr int most_trials = 60;
  double low = 0;
  double high = HUGE_VAL;
  double low_slope = initial;
  double high_slope = HUGE_VAL;
  bool high_descends = false;
  double t = 1;
  for (int trial = 1; trial < most_trials; ++trial) {
    const Slope at = slope_at(t);
    // Far past a sharp turn, the slope can be gentle again.
    const bool overshot = at.slope > 0 && at.rise > 1e-2 * t * initial;
    if ((std::abs(at.slope) <= -share * initial && !overshot) || (at.slope < 0 && t >= longest))
      return t;
    const double secant = (at.slope - low_slope) / (t - low);
    if (!(at.slope < 0)) high_descends = at.rise < 0 && std::isfinite(at.slope);
    (at.slope < 0 ? low : high) = t;
    (at.slope < 0 ? low_slope : high_slope) = at.slope;
    // The slope jumps here. Stopping just past the jump lets the next direction take it into
    // account.
    if (high - low <= 1e-3 * share * low) break;

    double next = t - at.slope / (at.curvature > 0 ? at.curvature : secant);
    if (std::isinf(high)) {
      t = std::min({next > t ? next : 10 * t, 100 * t, longest});
      continue;
    }
    if (overshot && low == 0)
      next = (at.slope * t - at.rise) / (at.slope - initial);  // The tangents meet.
    if (!(next > low && next < high))
      next = low + (high - low) * low_slope / (low_slope - high_slope);
    // Every third trial is sure to shrink the range, however the slope behaves.
    const bool halve = trial % 3 == 0 || !(next > low && next < high);
    t = !halve ? next : low > 0 ? std::sqrt(low * high) : high / 16;
  }
  t = high_descends ? high : low;
  slope_at(t);
  return t;
}

}  // namespace margent
