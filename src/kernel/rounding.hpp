// How much rounding error a sum of kernel values may carry.
#pragma once

#include <limits>

namespace margent {

/// What a sample adds to the error of f(x) = Σ βᵢ k(xᵢ, x) when that is computed in type T:
///
///     error ≤ epsilon<T> × sensitivity(x) × √(Σ (βᵢ size(xᵢ))²)
///
/// Roundings are taken to add up like independent ones, with a wide margin. The solver checks the
/// bound against the errors that it finds.
struct Rounding {
  double size = 1;
  double sensitivity = 1;
};

template <class T>
inline constexpr double epsilon = std::numeric_limits<T>::epsilon();

/// The sensitivity that the additions alone cause, with exact kernel values of size 1.
inline constexpr double summing_sensitivity = 10;

}  // namespace margent
