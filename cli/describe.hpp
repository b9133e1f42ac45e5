// The facts about a model that the commands show, and which options it has.
#pragma once

#include "margent/error.hpp"
#include "margent/online_file.hpp"
#include "output.hpp"

namespace margent::cli {

/// An option that would have no effect is refused.
template <class T, class Option>
void take(const std::optional<T>& given, Option& option, std::string_view flag, bool applies,
          std::string_view subject) {
  if (given && !applies) throw OptionError(fmt::format("{} does not apply to {}", flag, subject));
  if (given) option = T{*given};
}

void describe_kernel(const Kernel& kernel, Report& report);
Report describe_steps(const Model& model);
Report describe_linear(const Model& model);

/// More weights than this are shown only by inspect --json.
inline constexpr std::size_t most_shown_weights = 100;
/// Adds a linear model's weights and biases, unless the weights are more than `most`.
void describe_weights(const Model& model, std::size_t most, Report& report);
/// A row of a matrix as a list or, if it is mostly absent, as an object keyed by index.
Report row_json(const Matrix& matrix, std::size_t row, int first_index);

Report describe(const Model& model);
Report describe(const OnlineLearner& learner, const StreamNames& names);

}  // namespace margent::cli
