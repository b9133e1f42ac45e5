#include "linear/training.hpp"

#include "base/message.hpp"
#include "data/feature_index.hpp"
#include "data/validation.hpp"

namespace margent {
namespace {

/// A model may hold this many weights.
constexpr double most_weights = 1e9;

Fitted scaled(Fitted fitted, double factor) {
  for (double& weight : fitted.weights) weight *= factor;
  for (double& value : fitted.output.path) value *= factor;
  for (double& pull : fitted.pulls) pull *= factor;
  fitted.output.bias *= factor;
  fitted.output.summary.objective /= 2;
  return fitted;
}

}  // namespace

Intercept intercept_of(const LinearMethod& method) {
  if (!std::visit([](const auto& options) { return options.fit_intercept; }, method)) {
    return Intercept::none();
  }
  if (std::holds_alternative<StepwiseOptions>(method)) return {1, false};
  const auto* options = std::get_if<LinearOptions>(&method);
  return options != nullptr && options->intercept_scaling
             ? Intercept{*options->intercept_scaling, false}
             : Intercept();
}

Training::Training(const TrainingData& data, const LinearMethod& method, const Execution& execution,
                   std::span<const double> known_classes, bool keeps_columns)
    : data_(data),
      method_(method),
      executor_(execution),
      weights_(weigh_rows(known_classes)),
      design_(data.x, weights_, intercept_of(method), executor_, keeps_columns) {
  const std::size_t held = widened_width(design_.width(), data.x);
  if (static_cast<double>(outputs()) * static_cast<double>(held + 1) > most_weights) {
    throw DataError(message(outputs(), " outputs of ", held, " features are past the limit of ",
                            most_weights, " weights"));
  }
}

Vector Training::weigh_rows(std::span<const double> known_classes) {
  std::visit([](const auto& options) { options.validate(); }, method_);
  const bool classifies = is_classifier(method_);
  check_training_data(data_, classifies ? "label" : "target", !classifies);
  Vector weights(data_.weights.begin(), data_.weights.end());
  weights.resize(data_.x.rows(), 1);
  if (classifies) {
    classes_ = std::visit(
        [&](const auto& options) {
          return find_classes(data_.y, weights, options.class_weights, options.balance_classes,
                              known_classes);
        },
        method_);
    for (Index c = 0; c < classes_.labels.size(); ++c) {
      if (classes_.totals[c] > 0 || !known_classes.empty()) live_classes_.push_back(c);
    }
  }
  rows_ = first_indices(weights.size());
  std::erase_if(rows_, [&](Index row) { return weights[row] == 0; });
  if (rows_.empty()) throw DataError("no sample has a positive weight");
  return weights;
}

std::size_t Training::outputs() const {
  const std::size_t classes = classes_.labels.size();
  if (classes == 0) return data_.targets;
  return classes == 2 && !std::holds_alternative<LayerOptions>(method_) ? 1 : classes;
}

std::size_t Training::tasks() const {
  if (live_classes_.empty()) return data_.targets;
  return live_classes_.size() == 2 ? 1 : live_classes_.size();
}

LinearTask Training::task(std::size_t number, double factor) const {
  const std::size_t count = data_.x.rows();
  LinearTask task{rows_,
                  gather(data_.y.subspan(live_classes_.empty() ? number * count : 0, count), rows_),
                  gather(weights_, rows_)};
  if (!live_classes_.empty()) {
    const bool both = live_classes_.size() == 2;
    const double label = classes_.labels[live_classes_[both ? 1 : number]];
    const bool weighted = std::ranges::any_of(classes_.factors, [](double f) { return f != 1; });
    for (std::size_t i = 0; weighted && !both && i < rows_.size(); ++i) {
      if (task.targets[i] != label) {
        task.costs[i] = data_.weights.empty() ? 1 : data_.weights[rows_[i]];
      }
    }
    for (double& target : task.targets) target = target == label ? 1 : -1;
  }
  for (double& cost : task.costs) cost *= factor;
  return task;
}

LinearTask Training::joint_task(double factor) const {
  Vector numbers(data_.x.rows());
  for (std::size_t k = 0; k < live_classes_.size(); ++k) {
    for (const Index row : classes_.rows[live_classes_[k]]) numbers[row] = static_cast<double>(k);
  }
  LinearTask task{rows_, gather(numbers, rows_), gather(weights_, rows_), live_classes_.size()};
  for (double& cost : task.costs) cost *= factor;
  return task;
}

std::optional<Plane> Training::start_for(const LinearStart& start, std::size_t number) const {
  if (start.model == nullptr && start.weights.empty() && start.biases.empty()) return std::nullopt;
  const std::size_t features = data_.x.columns();
  const bool shared = live_classes_.size() == 2 && !std::holds_alternative<LayerOptions>(method_);
  const std::size_t output =
      outputs() == 1 || live_classes_.empty() ? number : live_classes_[shared ? 1 : number];
  const LinearParts* earlier = start.model != nullptr ? &start.model->parts() : nullptr;
  const auto fits = [](std::span<const double> given, std::size_t size) {
    return given.empty() || given.size() == size;
  };
  if (earlier != nullptr
          ? earlier->outputs.size() != outputs() || earlier->features != features ||
                earlier->vectors.rows() > 0
          : !fits(start.weights, outputs() * features) || !fits(start.biases, outputs())) {
    throw DataError(message("a start for this data needs ", outputs(), " × ", features,
                            " weights and ", outputs(), " biases"));
  }

  if (earlier != nullptr && earlier->classes != classes_.labels) {
    throw DataError("the model to start from has other classes than this data");
  }
  if (design_.intercept().constant == 0 &&
      std::ranges::any_of(start.biases, [](double bias) { return bias != 0; })) {
    throw OptionError("a starting intercept needs a model with an intercept");
  }

  const MatrixView weights = earlier != nullptr
                                 ? earlier->weights.view()
                                 : MatrixView::dense(start.weights.data(), outputs(), features);
  RowBuffer buffer;
  const Row row =
      earlier != nullptr || !start.weights.empty() ? weights.row(output, buffer) : Row();
  Plane plane{design_.columns_of(row), earlier != nullptr     ? earlier->outputs[output].bias
                                       : start.biases.empty() ? 0
                                                              : start.biases[output]};
  if (!is_usable(plane.bias) || !std::ranges::all_of(plane.weights, is_usable)) {
    throw DataError("the starting weights and biases must be finite");
  }
  return plane;
}

// A class without weight loses to all.
std::vector<Fitted> Training::cover_classes(std::vector<Fitted> fitted) const {
  if (fitted.size() == outputs()) return fitted;
  if (fitted.size() == 1) fitted = {scaled(fitted[0], -0.5), scaled(fitted[0], 0.5)};
  std::vector<Fitted> all(outputs(),
                          Fitted({Vector(fitted[0].weights.size()), -max_magnitude}, {}));
  for (std::size_t k = 0; k < fitted.size(); ++k) all[live_classes_[k]] = std::move(fitted[k]);
  return all;
}

Matrix Training::weights_of(const std::vector<Fitted>& fitted) const {
  const std::size_t width = fitted[0].weights.size();
  Vector values;
  values.reserve(fitted.size() * width);
  for (const Fitted& one : fitted) {
    values.append_range(one.weights);
  }
  const auto* stepwise = std::get_if<StepwiseOptions>(&method_);
  if (stepwise != nullptr && stepwise->kernel.type != KernelType::linear) {
    return Matrix::dense(std::move(values), fitted.size(), width);
  }
  return widened(std::move(values), fitted.size(), design_.features(), data_.x);
}

LinearParts Training::assemble(std::vector<Fitted> fitted, Pulls* pulls) const {
  fitted = cover_classes(std::move(fitted));
  LinearParts parts;
  parts.method = method_;
  parts.features = data_.x.columns();
  parts.training_rows = data_.x.rows();
  parts.classes = classes_.labels;
  parts.weights = weights_of(fitted);
  FitSummary& total = parts.summary;
  for (Fitted& one : fitted) {
    if (pulls != nullptr) pulls->push_back(std::move(one.pulls));
    const FitSummary& own = parts.outputs.emplace_back(std::move(one.output)).summary;
    total = {std::max(total.reason, own.reason), std::max(total.iterations, own.iterations),
             total.objective + own.objective, std::max(total.gap, own.gap), executor_.seconds()};
  }
  const std::span<const double> weights = parts.weights.values();
  if (!std::ranges::all_of(weights, [](double weight) { return std::isfinite(weight); })) {
    throw DataError("the fit diverged: the weights overflow. Scale the features and the targets");
  }
  return parts;
}

LinearModel fit_linear(const TrainingData& data, const LinearMethod& method,
                       const Execution& execution, const LinearStart& start) {
  return LinearModel(std::visit(
      [&](const auto& options) { return fit_method(data, options, execution, start); }, method));
}

}  // namespace margent
