// The kernel functions: how alike two samples are.
#pragma once

#include <optional>
#include <string_view>

namespace margent {

enum class KernelType {
  linear,      ///< x·y
  polynomial,  ///< (gamma x·y + coef0)^degree
  rbf,         ///< exp(-gamma |x - y|²)
  sigmoid,     ///< tanh(gamma x·y + coef0)
  precomputed  ///< Each input row holds its kernel values against every training row.
};

constexpr bool uses_coef0(KernelType type) {
  return type == KernelType::polynomial || type == KernelType::sigmoid;
}
constexpr bool uses_gamma(KernelType type) { return uses_coef0(type) || type == KernelType::rbf; }

struct Kernel {
  KernelType type = KernelType::rbf;

  /// A larger value makes each sample's reach shorter and the boundary more intricate. Unset, it
  /// is 1 / (features × variance of all values), which suits features of like scale. A fitted
  /// model holds the value that was used.
  std::optional<double> gamma;

  int degree = 3;
  double coef0 = 0;

  bool operator==(const Kernel&) const = default;
};

/// "linear", "poly", "rbf", "sigmoid" or "precomputed".
std::string_view name_of(KernelType type);

/// The reverse of `name_of`. Throws `OptionError` for any other name.
KernelType kernel_type_named(std::string_view name);

}  // namespace margent
