// What a fit reports about itself.
#pragma once

#include <cstdint>
#include <string_view>

namespace margent {

/// Only `converged` means that the gap is within `tol`.
enum class StopReason {
  converged,
  precision_limit,  ///< Rounding error in double is too large for `tol`.
  iteration_limit,
  time_limit,
  stalled  ///< A method that proves nothing found no further gain.
};

/// The enumerator's name, such as "time_limit".
std::string_view name_of(StopReason reason);
/// The reverse of `name_of`. Throws `OptionError` for any other name.
StopReason stop_reason_named(std::string_view name);

struct FitSummary {
  StopReason reason = StopReason::converged;
  std::uint64_t iterations = 0;
  // `LinearOutput` says what the next two are for a linear model.
  /// The dual objective as it is minimised: for C-SVC, ½ Σ αᵢαⱼyᵢyⱼk(xᵢ,xⱼ) - Σ αᵢ.
  double objective = 0;
  /// The largest violation of the optimality conditions by any pair of samples, computed in
  /// double, in the units of the decision value. It is 0 at the optimum.
  double gap = 0;
  /// Not saved with a model, so that equal fits give equal files.
  double seconds = 0;
};

}  // namespace margent
