// Puts the flags that were given into a learner's options.
#pragma once

#include <fmt/format.h>

#include <optional>
#include <string>
#include <string_view>

#include "margent/error.hpp"
#include "margent/kernel.hpp"

namespace margent::cli {

/// An option that would have no effect is refused.
template <class T, class Option>
void take(const std::optional<T>& given, Option& option, std::string_view flag, bool applies,
          std::string_view subject) {
  if (given && !applies) throw OptionError(fmt::format("{} does not apply to {}", flag, subject));
  if (given) option = T{*given};
}

/// Takes --kernel, --degree and --coef0. It returns --gamma as given, since each command has its
/// own words for that.
template <class Arguments>
std::optional<std::string> take_kernel_flags(const Arguments& arguments, Kernel& kernel) {
  if (arguments.kernel) kernel.type = kernel_type_named(*arguments.kernel);
  const std::string subject = fmt::format("--kernel {}", name_of(kernel.type));
  std::optional<std::string> gamma;
  take(arguments.gamma, gamma, "--gamma", uses_gamma(kernel.type), subject);
  take(arguments.degree, kernel.degree, "--degree", kernel.type == KernelType::polynomial, subject);
  take(arguments.coef0, kernel.coef0, "--coef0", uses_coef0(kernel.type), subject);
  return gamma;
}

}  // namespace margent::cli
