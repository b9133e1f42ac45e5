// The learner that the options of margent stream ask for.
#pragma once

#include "commands.hpp"
#include "margent/online.hpp"

namespace margent::cli {

/// If there are `saved` options, those that were given must agree with them. Throws `OptionError`.
OnlineOptions options_from(const StreamArguments& arguments, const OnlineOptions* saved);

}  // namespace margent::cli
