// The range of a kernel's parameters.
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

}  // namespace margent
