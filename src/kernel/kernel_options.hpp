// The range of a kernel's parameters, and the default of gamma.
#pragma once

#include "base/message.hpp"
#include "margent/kernel.hpp"

namespace margent {

/// Throws `OptionError` if one is out of range.
inline void check_kernel(const Kernel& kernel) {
  constexpr int max_degree = 1000;
  if (kernel.gamma) require_positive("gamma", *kernel.gamma);
  require(kernel.degree >= 0 && kernel.degree <= max_degree, "degree", "from 0 to 1000",
          kernel.degree);
  require(std::isfinite(kernel.coef0), "coef0", "finite", kernel.coef0);
}

/// The gamma of a kernel that is given none, from the variance of all the samples' values.
inline double gamma_for_variance(double variance, std::size_t features) {
  const double gamma = 1 / (static_cast<double>(features) * variance);
  return std::isnormal(gamma) ? gamma : 1;
}

/// `cache_size` is in MiB, and may be far more than any machine has.
inline double cache_bytes(double cache_size) { return std::min(cache_size, 1e9) * (1 << 20); }

}  // namespace margent
