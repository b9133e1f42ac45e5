// Prediction with a fitted linear model, and what it can promise about its answers.
#include <mutex>

#include "base/message.hpp"
#include "linear/activation.hpp"
#include "linear/decision.hpp"
#include "linear/scorer.hpp"
#include "linear/spectral.hpp"

namespace margent {
namespace {

LinearParts checked(LinearParts parts) {
  check_linear_parts(parts);
  return parts;
}

LayerActivation activation_of(const LinearParts& parts) {
  const auto* layer = std::get_if<LayerOptions>(&parts.method);
  return layer != nullptr ? layer->activation : LayerActivation::identity;
}

void require_planes(const LinearParts& parts) {
  if (parts.vectors.rows() > 0) {
    throw OptionError("a Lipschitz constant or a radius needs a model with no kernel");
  }
}

/// The distance of each class's weights from those of `own`, or the length of the only ones.
Vector distances_from(std::size_t own, const Scorer& scorer) {
  const std::span<const double> weights = scorer.weights();
  Vector distances(scorer.stride());
  for (std::size_t first = 0; first < weights.size(); first += distances.size()) {
    for (std::size_t k = 0; k < distances.size(); ++k) {
      const double difference =
          weights[first + k] - (distances.size() > 1 ? weights[first + own] : 0);
      distances[k] += difference * difference;
    }
  }
  for (double& distance : distances) distance = std::sqrt(distance);
  return distances;
}

std::optional<std::string> stepwise_warning(const LinearParts& parts,
                                            const StepwiseOptions& options) {
  const FitSummary& summary = parts.summary;
  if (options.rule != Rule::pla && !options.tol) return std::nullopt;
  if (options.rule == Rule::lms) {
    if (summary.reason == StopReason::converged) return std::nullopt;
    return message(summary.reason == StopReason::stalled
                       ? "the error stalled well above that of least squares"
                       : "the error was still falling",
                   " after ", summary.iterations,
                   " passes. Centre and scale the features, or change eta or the passes");
  }
  std::uint64_t mistakes = 0;
  for (const LinearOutput& output : parts.outputs) mistakes += output.mistakes;
  if (mistakes == 0 &&
      (options.rule == Rule::perceptron || summary.reason == StopReason::converged)) {
    return std::nullopt;
  }
  if (summary.reason == StopReason::converged && options.variant == Variant::averaged) {
    return message("the last weights separate the classes, but with their average ", mistakes,
                   " mistakes remain");
  }
  if (summary.reason == StopReason::converged) return std::nullopt;
  return message("the perceptron did not converge: after ", summary.iterations, " passes, ",
                 mistakes, " mistakes remain on the ", parts.training_rows, " training rows",
                 parts.outputs.size() > 1 ? ", over all classes. " : ". ",
                 options.variant == Variant::normalized
                     ? "The normalized variant can cycle even on separable data"
                 : summary.reason == StopReason::stalled
                     ? "It stopped when its loss stalled; the classes may not be separable"
                     : "The classes may not be separable, or may need more passes");
}

}  // namespace

struct LinearModel::State {
  explicit State(LinearParts fitted) : parts(checked(std::move(fitted))), scorer(parts) {}

  /// Lets `fill(a row's values, its place in the table)` make a table of `columns` for all rows.
  template <class T, class Fill>
  std::vector<T> tabulate(const MatrixView& x, const Execution& execution, std::size_t columns,
                          Fill fill) const {
    Executor executor(execution);
    std::vector<T> table(x.rows() * columns);
    const std::size_t outputs = parts.outputs.size();
    const std::size_t stride = scorer.stride();
    scorer.score(x, executor, [&](std::size_t first, std::size_t count, double* values) {
      T* out = &table[first * columns];
      if (stride == 1 && columns == 1) {  // This loop vectorises.
        for (std::size_t i = 0; i < count; ++i) fill(std::span(values + i, 1), out + i);
        return;
      }
      for (std::size_t i = 0; i < count; ++i) {
        fill(std::span(values + i * stride, outputs), out + i * columns);
      }
    });
    return table;
  }

  /// `result(place of its class)` for each row. Without ranks the loop vectorises.
  template <class T, class Result>
  std::vector<T> elect(const MatrixView& x, const Execution& execution, Result result) const {
    const auto with = [&](auto ties) {
      return tabulate<T>(x, execution, 1, [&](std::span<double> z, T* out) {
        *out = result(winner(z.data(), z.size(), ties()));
      });
    };
    return parts.class_ranks.empty() ? with([] { return Ties(); })
                                     : with([&] { return Ties{parts.class_ranks}; });
  }

  void require_classes() const {
    if (parts.classes.empty()) {
      throw OptionError(
          message("this needs a classifier, and ", name_of(parts.method), " is not one"));
    }
  }

  LinearParts parts;
  Scorer scorer;
};

LinearModel::LinearModel(LinearParts parts)
    : state_(std::make_shared<const State>(std::move(parts))) {}

const LinearModel::State& LinearModel::state() const {
  if (!state_) throw Error("this model holds no linear model");
  return *state_;
}

const LinearParts& LinearModel::parts() const { return state().parts; }

std::vector<double> LinearModel::predict(const MatrixView& x, const Execution& execution) const {
  const std::vector<double>& classes = parts().classes;
  if (classes.empty()) return decision_values(x, execution);
  return state().elect<double>(x, execution, [&](std::size_t place) { return classes[place]; });
}

std::vector<std::int64_t> LinearModel::classify(const MatrixView& x,
                                                const Execution& execution) const {
  state().require_classes();
  return state().elect<std::int64_t>(
      x, execution, [](std::size_t place) { return static_cast<std::int64_t>(place); });
}

std::vector<double> LinearModel::decision_values(const MatrixView& x,
                                                 const Execution& execution) const {
  return state().tabulate<double>(x, execution, parts().outputs.size(),
                                  [](std::span<double> z, double* out) {
                                    *out = z[0];
                                    if (z.size() > 1) std::ranges::copy(z, out);
                                  });
}

std::vector<double> LinearModel::class_scores(const MatrixView& x,
                                              const Execution& execution) const {
  const LayerActivation activation = activation_of(parts());
  return state().tabulate<double>(x, execution, parts().outputs.size(),
                                  [&](std::span<double> z, double* out) {
                                    activate(activation, z);
                                    std::ranges::copy(z, out);
                                  });
}

bool LinearModel::has_probabilities() const {
  const auto* options = std::get_if<LinearOptions>(&parts().method);
  return options != nullptr ? options->loss == Loss::logistic
                            : activation_of(parts()) <= LayerActivation::sigmoid;
}

std::vector<double> LinearModel::probabilities(const MatrixView& x,
                                               const Execution& execution) const {
  if (!has_probabilities()) {
    throw OptionError("probabilities need the logistic loss, or a softmax or sigmoid layer");
  }
  const auto* options = std::get_if<LinearOptions>(&parts().method);
  const bool separate = options != nullptr ? options->one_against_rest
                                           : activation_of(parts()) == LayerActivation::sigmoid;
  return state().tabulate<double>(
      x, execution, parts().classes.size(), [&](std::span<double> z, double* out) {
        if (z.size() == 1) {
          const double odds = std::exp(-std::abs(z[0]));
          out[z[0] > 0 ? 1 : 0] = 1 / (1 + odds);
          out[z[0] > 0 ? 0 : 1] = odds / (1 + odds);
          return;
        }
        // The softmax of their logarithms makes sigmoids add up to 1, however small they are.
        for (double& value : separate ? z : z.first(0)) {
          value = std::min(value, 0.0) - std::log1p(std::exp(-std::abs(value)));
        }
        activate(LayerActivation::softmax, z);
        std::ranges::copy(z, out);
      });
}

double LinearModel::lipschitz_constant() const {
  constexpr int squarings = 45;
  require_planes(parts());
  const Scorer& scorer = state().scorer;
  const Execution execution;
  Executor executor(execution);
  const double square =
      squared_spectral_norm(scorer.weights().data(), scorer.weights().size() / scorer.stride(),
                            scorer.stride(), squarings, executor);
  return steepness(activation_of(parts())) * std::sqrt(square) * (1 + 1e-13);
}

// The activations keep the order of the values, so the boundaries are planes.
std::vector<double> LinearModel::certified_radii(const MatrixView& x,
                                                 const Execution& execution) const {
  state().require_classes();
  require_planes(parts());
  const std::vector<LinearOutput>& outputs = parts().outputs;
  std::vector<Vector> distances(outputs.size());
  std::vector<std::once_flag> measured(outputs.size());
  return state().tabulate<double>(x, execution, 1, [&](std::span<double> z, double* radius) {
    const std::size_t own = z.size() == 1 ? 0 : winner(z.data(), z.size());
    std::call_once(measured[own], [&] { distances[own] = distances_from(own, state().scorer); });
    *radius = HUGE_VAL;
    for (std::size_t k = 0; k < z.size(); ++k) {
      if (distances[own][k] == 0) continue;
      const double lead = z.size() == 1 ? std::abs(z[0]) : z[own] - z[k];
      const double rounding =
          1e-10 * lead + 1e-14 * (std::abs(outputs[own].bias) + std::abs(outputs[k].bias));
      *radius = std::min(*radius, std::max(lead - rounding, 0.0) / distances[own][k]);
    }
  });
}

std::optional<std::string> LinearModel::warning() const {
  const FitSummary& summary = parts().summary;
  if (const auto* options = std::get_if<StepwiseOptions>(&parts().method)) {
    return stepwise_warning(parts(), *options);
  }
  if (summary.reason == StopReason::converged || summary.reason == StopReason::stalled) {
    return std::nullopt;
  }
  if (name_of(parts().method) == "best-subset") {
    return "there were too many subsets to search them all; this is the best one found";
  }
  return message("the fit stopped short of tol, with a gap of ", summary.gap, ": ",
                 summary.reason == StopReason::iteration_limit
                     ? "it reached the iteration limit. Raise the limit, or scale the features"
                     : "rounding error is too large. Scale the features, or raise tol");
}

}  // namespace margent
