#include "explain/evidence.hpp"

#include "base/message.hpp"
#include "data/validation.hpp"
#include "neighbors/distance.hpp"

namespace margent {
namespace {

void check_same_row(const Row& held, const TrainingData& data, std::size_t row) {
  RowBuffer buffer;
  if (!is_same_row(held, data.x.row(row, buffer), data.x.columns())) {
    refuse_data("the model has other values for this row", row);
  }
}

void check_same_label(double held, const TrainingData& data, std::size_t row) {
  if (!std::isnan(held) && held != data.y[row]) {
    refuse_data("the model has another label for this row", row);
  }
}

/// How far apart two models' values on these rows are, as a share of their spread or, if that is
/// next to nothing, of the targets'. The biases count only under the squared loss, as others may
/// leave them open.
double disagreement(const LinearModel& model, const LinearModel& other, const TrainingData& data,
                    const Execution& execution) {
  const LinearParts& parts = model.parts();
  const auto* options = std::get_if<LinearOptions>(&parts.method);
  const bool biases_count = options != nullptr && options->loss == Loss::squared;
  const Vector own = model.decision_values(data.x, execution);
  const Vector theirs = other.decision_values(data.x, execution);
  double spread = 0;
  double apart = 0;
  for (std::size_t at = 0; at < own.size(); ++at) {
    const std::size_t first = at % parts.outputs.size();
    const double unit = parts.classes.empty() ? data.y[at] - data.y[0] : 1;
    spread += std::pow(own[at] - own[first], 2) + 1e-2 * unit * unit +
              std::pow(1e-6 * (biases_count ? own[at] : 0), 2);
    apart += std::pow(own[at] - theirs[at] - (biases_count ? 0 : own[first] - theirs[first]), 2);
  }
  return apart == 0 ? 0 : std::sqrt(apart / spread);
}

/// Each objective is within its gap of the one optimum.
bool objectives_agree(const FitSummary& first, const FitSummary& second) {
  return std::abs(first.objective - second.objective) <=
         (2 * (first.gap + second.gap) + 1e-7) * std::abs(first.objective);
}

}  // namespace

bool is_same_row(const Row& held, const Row& given, std::size_t width) {
  const double square =
      std::inner_product(held.values.begin(), held.values.end(), held.values.begin(), 0.0);
  return total_between(held, given, width) <= 1e-12 * square + 1e-24;
}

void refuse_data(std::string_view cause, std::optional<std::size_t> row) {
  const std::string text = message("this is not the data that the model was fitted to: ", cause);
  throw row ? DataError(*row, text) : DataError(text);
}

PreparedData::PreparedData(const Model& model, const TrainingData& given,
                           const Execution& execution)
    : data_(given) {
  if (model.notes.contains(imported_note)) {
    throw OptionError(
        "a model from another tool's file does not say how it was fitted to its rows");
  }
  const auto [rows, features] = model.visit([](const auto& learner) {
    return std::pair(learner.parts().training_rows, learner.parts().features);
  });
  if (given.x.rows() != rows) {
    refuse_data(message("that had ", rows, " rows, and this has ", given.x.rows()));
  }
  prepared_ = model.prepare(given.x, execution);
  if (prepared_) data_.x = prepared_->view();
  if (data_.x.columns() != features) {
    refuse_data(message("that had ", features, " features, and this has ", data_.x.columns()));
  }
  const bool has_labels = !model.svm || model.svm.parts().options.type != SvmType::one_class;
  check_training_data(data_, has_labels ? "label or target" : "",
                      !model.svm && model.classes().empty());
}

Vector labels_of_vectors(const SvmParts& parts) {
  Vector labels;
  for (std::size_t c = 0; c < parts.support_per_class.size(); ++c) {
    labels.insert(labels.end(), parts.support_per_class[c], parts.classes[c]);
  }
  labels.resize(parts.support_rows.size(), NAN);
  return labels;
}

void check_support_vectors(const SvmParts& parts, const TrainingData& data) {
  const Vector labels = labels_of_vectors(parts);
  RowBuffer buffer;
  for (std::size_t v = 0; v < labels.size(); ++v) {
    check_same_label(labels[v], data, parts.support_rows[v]);
    if (parts.options.kernel.type == KernelType::precomputed) continue;
    check_same_row(parts.support_vectors.view().row(v, buffer), data, parts.support_rows[v]);
  }
}

void check_held_rows(const NeighborsParts& parts, const TrainingData& data) {
  RowBuffer buffer;
  for (std::size_t row = 0; row < parts.training_rows; ++row) {
    check_same_label(parts.y[row], data, row);
    check_same_row(parts.samples.view().row(row, buffer), data, row);
  }
}

// A stepwise rule takes the same steps again. Any other goes on from the model, if that is quicker.
Refit refit(const LinearModel& model, const TrainingData& data, const Execution& execution) {
  const LinearParts& parts = model.parts();
  Refit again;
  const auto* stepwise = std::get_if<StepwiseOptions>(&parts.method);
  if (stepwise != nullptr) {
    StepwiseOptions options = *stepwise;
    options.record = options.novikoff = false;
    again.parts = fit_method(data, options, execution, {}, &again.pulls);
  } else {
    LinearOptions options = std::get<LinearOptions>(parts.method);
    options.enough_slope = 0;
    again.parts = fit_method(data, options, execution, {.model = &model}, &again.pulls);
  }
  if (again.parts.classes != parts.classes || again.parts.outputs.size() != parts.outputs.size()) {
    refuse_data("it has other classes or targets");
  }
  const double apart = disagreement(model, LinearModel(again.parts), data, execution);
  const bool is_same_problem = objectives_agree(parts.summary, again.parts.summary);
  if (stepwise != nullptr && !(apart <= 1e-6)) {
    throw DataError(
        "one fit to these rows from zero does not give this model. It had other rows, labels or "
        "weights, or it went on from an earlier model");
  }
  if (stepwise == nullptr && !(apart <= 1e-9 || (apart <= 0.1 && is_same_problem))) {
    throw DataError(
        "this model is not the optimum for these rows. It had other rows, labels or weights, or it "
        "stopped short, or its weights were changed");
  }
  return again;
}

}  // namespace margent
