// The textbook optimisers, for a function of your own.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "margent/execution.hpp"
#include "margent/summary.hpp"

namespace margent {

struct Objective {
  using Point = std::span<const double>;

  std::function<double(Point x)> value = {};
  /// Fills in the gradient. Without it, differences of `value` are used.
  std::function<void(Point x, std::span<double> gradient)> gradient = {};
  /// For Newton's method: fills in the second derivatives, row after row. Without it, differences
  /// of the gradient are used.
  std::function<void(Point x, std::span<double> hessian)> hessian = {};

  /// For the stochastic method, where `value` is a mean over `samples`: the mean gradient of those
  /// in `batch`.
  std::function<void(Point x, std::span<const std::uint32_t> batch, std::span<double> gradient)>
      batch_gradient = {};
  std::size_t samples = 0;
};

enum class Optimizer {
  gradient,    ///< Steps of `step` times the gradient.
  stochastic,  ///< The same for each batch of a shuffled pass. An iteration is one pass.
  steepest,    ///< To the minimum along the gradient.
  newton,      ///< Damped where the curvature is not positive, and shortened until it descends.
  lbfgs        ///< Newton's method with the curvature that the last gradients show.
};

/// What must be at most `tol`: the gradient's length, the last step's, or the last change in value.
enum class StopRule { gradient, step, value };

/// Newton's method holds a square matrix, so it refuses more variables than this.
inline constexpr std::size_t max_newton_variables = 10'000;

struct MinimizeOptions {
  Optimizer method = Optimizer::steepest;
  /// For the first two methods, which take 0.01 without it. Pass t uses step / (1 + decay × t).
  std::optional<double> step = {};
  double decay = 0;
  std::size_t batch_size = 1;
  std::uint64_t seed = 0;

  StopRule stop = StopRule::gradient;
  double tol = 1e-6;
  std::uint64_t max_iterations = 10'000;
  bool trace = false;

  /// Throws `OptionError` if a value is out of range, or would have no effect.
  void validate() const;
};

struct Iterate {
  std::vector<double> x;
  double value = 0;
  double gradient_length = 0;
};

struct Minimum {
  std::vector<double> x;
  /// Its objective is the value at `x`, and its gap is what the stopping rule measures.
  FitSummary summary;
  std::vector<Iterate> trace;  ///< If asked for: the start, and then each iterate.
};

/// Throws `OptionError`, `Cancelled`, whatever the functions throw, or a `DataError` if the
/// iterates diverge.
Minimum minimize(const Objective& objective, std::span<const double> start,
                 const MinimizeOptions& options = {}, const Execution& execution = {});

// Each enumerator's name is as it is spelled here. `read_name` throws `OptionError` for any other.
void read_name(std::string_view name, Optimizer& value);
void read_name(std::string_view name, StopRule& value);

}  // namespace margent
