#include "margent/model.hpp"

#include <algorithm>

#include "margent/error.hpp"

namespace margent {
namespace {

/// Calls `use(learner, x)` with x after the steps.
template <class Use>
std::vector<double> run(const Model& model, const MatrixView& x, Use use) {
  const std::optional<Matrix> prepared = model.prepare(x);
  return model.visit(
      [&](const auto& learner) { return use(learner, prepared ? prepared->view() : x); });
}

/// Makes the weights and the biases apply to what the scaling is given.
void undo(const Scaling& scaling, LinearParts& parts) {
  const Matrix& weights = parts.weights;
  std::vector<double> values(weights.values().begin(), weights.values().end());
  const std::size_t width = values.size() / weights.rows();
  for (std::size_t at = 0; at < values.size(); ++at) {
    const std::size_t feature =
        weights.is_sparse() ? static_cast<std::size_t>(weights.indices()[at]) : at % width;
    const auto place = std::lower_bound(scaling.features.begin(), scaling.features.end(), feature);
    if (place == scaling.features.end() || *place != feature) continue;
    values[at] /= scaling.divisors[place - scaling.features.begin()];
    parts.outputs[at / width].bias -= values[at] * scaling.shifts[place - scaling.features.begin()];
  }
  parts.weights = weights.with_values(std::move(values));
}

}  // namespace

std::size_t Model::features() const {
  for (const Step& step : steps) {
    if (const auto* polynomial = std::get_if<Polynomial>(&step)) return polynomial->columns;
  }
  return visit([](const auto& learner) { return learner.parts().features; });
}

const std::vector<double>& Model::classes() const {
  return linear ? linear.parts().classes : svm.parts().classes;
}

Kernel Model::kernel() const {
  if (svm) return svm.parts().options.kernel;
  const auto* stepwise = std::get_if<StepwiseOptions>(&linear.parts().method);
  return stepwise != nullptr ? stepwise->kernel : StepwiseOptions().kernel;
}

std::optional<std::string> Model::warning() const {
  return visit([](const auto& learner) { return learner.warning(); });
}

std::optional<int> first_index_of(const Model& model) {
  const auto note = model.notes.find(first_index_note);
  return note == model.notes.end() ? std::nullopt : std::optional(note->second == "0" ? 0 : 1);
}

std::optional<Matrix> Model::prepare(const MatrixView& x) const {
  std::optional<Matrix> prepared;
  for (const Step& step : steps) {
    prepared = std::visit(
        [&](const auto& kind) { return kind.apply(prepared ? prepared->view() : x); }, step);
  }
  return prepared;
}

LinearModel Model::without_steps() const {
  if (steps.empty()) return linear;
  LinearParts parts = linear.parts();
  for (std::size_t left = steps.size(); left > 0; --left) {
    const auto* scaling = std::get_if<Scaling>(&steps[left - 1]);
    if (scaling == nullptr || parts.vectors.rows() > 0) {
      throw OptionError("this model is not linear in its input");
    }
    undo(*scaling, parts);
  }
  return LinearModel(std::move(parts));
}

std::vector<double> Model::predict(const MatrixView& x, const Execution& execution) const {
  return run(*this, x, [&](const auto& learner, const MatrixView& rows) {
    return learner.predict(rows, execution);
  });
}

std::vector<double> Model::decision_values(const MatrixView& x, const Execution& execution) const {
  return run(*this, x, [&](const auto& learner, const MatrixView& rows) {
    return learner.decision_values(rows, execution);
  });
}

std::vector<double> Model::class_scores(const MatrixView& x, const Execution& execution) const {
  return run(*this, x, [&](const auto& learner, const MatrixView& rows) {
    return learner.class_scores(rows, execution);
  });
}

std::vector<double> Model::probabilities(const MatrixView& x, const Execution& execution) const {
  return run(*this, x, [&](const auto& learner, const MatrixView& rows) {
    return learner.probabilities(rows, execution);
  });
}

}  // namespace margent
