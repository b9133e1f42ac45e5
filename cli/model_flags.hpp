// Which options of margent train each model takes.
#pragma once

#include "commands.hpp"

namespace margent::cli {

/// Throws `OptionError` for an unknown model, or an option that would have no effect on it.
void check_flags(const TrainArguments& arguments);

}  // namespace margent::cli
