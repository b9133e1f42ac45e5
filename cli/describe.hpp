// The facts about a model that `train` and `inspect` show.
#pragma once

#include "output.hpp"

namespace margent::cli {

/// Whether each option plays a part.
constexpr bool uses_c(SvmType type) { return type == SvmType::c_svc || is_regressor(type); }
constexpr bool uses_nu(SvmType type) {
  return type != SvmType::c_svc && type != SvmType::epsilon_svr;
}
constexpr bool uses_coef0(KernelType type) {
  return type == KernelType::polynomial || type == KernelType::sigmoid;
}
constexpr bool uses_gamma(KernelType type) { return uses_coef0(type) || type == KernelType::rbf; }

Report describe(const Model& model);

}  // namespace margent::cli
