// Turns the arguments of margent train into the library's options.
#pragma once

#include <variant>

#include "commands.hpp"
#include "margent/linear_options.hpp"
#include "margent/neighbors.hpp"
#include "margent/table_plan.hpp"
#include "margent/tuning.hpp"

namespace margent::cli {

using TrainOptions = std::variant<SvmOptions, LinearMethod, NeighborsOptions>;

/// Throws `OptionError` for an option that is out of range, or would have no effect.
TrainOptions options_from(const TrainArguments& arguments);

/// What --task says or, of a table, an option that suits only one task.
std::optional<TableTask> task_asked(const TrainArguments& arguments);

/// The value of --scoring.
Scoring scoring_from(std::string name);

/// Adds --class-weight, whose labels may be these names for 0, 1, 2 and so on.
void add_class_weights(const TrainArguments& arguments, std::span<const std::string> class_names,
                       TrainOptions& options);

bool trains_classifier(const TrainOptions& options);

/// The kernel among them, or null.
Kernel* kernel_in(TrainOptions& options);

}  // namespace margent::cli
