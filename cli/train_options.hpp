// Turns the arguments of margent train into the library's options.
#pragma once

#include <variant>

#include "commands.hpp"
#include "margent/linear_options.hpp"
#include "margent/svm.hpp"

namespace margent::cli {

using TrainOptions = std::variant<SvmOptions, LinearMethod>;

/// Throws `OptionError` for an option that is out of range, or would have no effect.
TrainOptions options_from(const TrainArguments& arguments);

/// The kernel among them, or null.
Kernel* kernel_in(TrainOptions& options);

}  // namespace margent::cli
