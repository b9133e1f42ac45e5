// Trains as LIBLINEAR's train does.
#include "linear/losses.hpp"
#include "tools/conversion.hpp"
#include "tools/liblinear_problem.hpp"

namespace margent {
namespace {

/// How many times its default the tolerance is.
double looseness(const LiblinearOptions& options) {
  const double usual = liblinear_solver(options.solver).tolerance;
  return options.tolerance.value_or(usual) / usual;
}

SvmOptions one_class_options_for(const LiblinearOptions& options) {
  return {.type = SvmType::one_class,
          .kernel = {KernelType::linear, 1.0},
          .nu = options.nu,
          .tol = options.tolerance.value_or(liblinear_solver(options.solver).tolerance)};
}

/// The model's own warning would ask for a limit that the command lacks.
std::vector<std::string> warnings_of(const Model& model) {
  const std::optional<std::string> warning = model.warning();
  if (!warning) return {};
  if (model.svm || model.linear.parts().summary.reason != StopReason::iteration_limit) {
    return {*warning};
  }
  return {message("the fit reached its limit of steps, with a gap of ",
                  model.linear.parts().summary.gap,
                  ". Scale the features or lower C, or lower the tolerance to let it go on")};
}

/// The rows whose loss is not zero, or that lie on its corner, for one of the model's outputs.
std::size_t count_support(const LinearParts& parts, std::span<const double> values,
                          std::size_t output, std::span<const double> y) {
  const auto& options = std::get<LinearOptions>(parts.method);
  const bool corner = has_corners(options.loss);
  const std::size_t outputs = parts.outputs.size();
  std::size_t count = 0;
  for (std::size_t row = 0; row < y.size(); ++row) {
    const double z = values[row * outputs + output];
    const double excess = parts.classes.empty() ? std::abs(y[row] - z) - options.epsilon
                          : y[row] == parts.classes[outputs == 1 ? 1 : output] ? 1 - z
                                                                               : 1 + z;
    count += excess > (corner ? -1e-3 : 0) ? 1 : 0;
  }
  return count;
}

std::vector<MachineReport> report_planes(const LinearModel& model, const LiblinearModel& file,
                                         const LibsvmData& samples, const Execution& execution) {
  const LinearParts& parts = model.parts();
  const LiblinearSolver& solver = liblinear_solver(file.solver);
  // A dual solver prints its own objective, which at the optimum is the primal one negated.
  const double sign = solver.dual ? -1 : 1;
  if (solver.loss == Loss::crammer_singer) {
    return {{parts.summary.iterations, sign * parts.summary.objective}};
  }
  const std::vector<double> values = solver.dual && solver.loss != Loss::logistic
                                         ? model.decision_values(samples.x.view(), execution)
                                         : std::vector<double>();
  const std::vector<Index> order =
      file_order(parts.classes, {}, file.labels, [](Index) { return true; });
  std::vector<MachineReport> reports;
  for (std::size_t column = 0; column < file.columns(); ++column) {
    const std::size_t output = parts.outputs.size() == 1 ? 0 : order[column];
    const FitSummary& summary = parts.outputs[output].summary;
    MachineReport& report =
        reports.emplace_back(MachineReport{summary.iterations, sign * summary.objective});
    if (!values.empty()) report.support_vectors = count_support(parts, values, output, samples.y);
    if (solver.penalty != Penalty::l1) continue;
    report.nonzero_weights = 0;
    for (std::size_t at = column; at < file.weights.size(); at += file.columns()) {
      *report.nonzero_weights += file.weights[at] != 0 ? 1 : 0;
    }
  }
  return reports;
}

}  // namespace

void LiblinearOptions::validate() const {
  const LiblinearSolver& kind = liblinear_solver(solver);
  if (tolerance) require_positive("the tolerance", *tolerance);
  require(std::abs(bias) <= max_magnitude, "the bias", "finite", bias);
  if (kind.is_one_class() && bias >= 0) throw OptionError("one-class takes no bias feature");
  if (free_bias && (bias != 1 || kind.dual)) {
    throw OptionError(
        "a bias without a penalty needs the bias feature 1, and solver 0, 2, 5, 6 or 11");
  }
  if (!kind.classifies() && !class_weights.empty()) {
    throw OptionError("class weights need a classifier");
  }
  kind.is_one_class() ? one_class_options_for(*this).validate()
                      : linear_options_for(*this).validate();
}

LinearOptions linear_options_for(const LiblinearOptions& options) {
  const LiblinearSolver& solver = liblinear_solver(options.solver);
  const bool has_no_slope = has_corners(solver.loss);
  const bool corners = has_no_slope || solver.penalty == Penalty::l1;
  // A tenth of what LIBLINEAR's Newton solvers stop at. A tighter -e asks the others to go on.
  const double slope = has_no_slope && looseness(options) < 1 ? 0
                       : solver.regresses()                   ? 1e-5
                                                              : 1e-3;
  return {.loss = solver.loss,
          .penalty = solver.penalty,
          .c = options.c,
          .epsilon = solver.regresses() ? options.epsilon : 0,
          .one_against_rest = solver.loss == Loss::logistic,
          .fit_intercept = options.bias > 0,
          .intercept_scaling =
              options.bias > 0 && !options.free_bias ? std::optional(options.bias) : std::nullopt,
          .class_weights = options.class_weights,
          .tol = std::min(0.1, (corners ? 1e-2 : std::sqrt(1e-5)) * looseness(options)),
          .enough_slope = slope * looseness(options)};
}

Model fit_liblinear(const LibsvmData& samples, const Part& part, const LiblinearOptions& options,
                    const Execution& execution, const LinearModel* start) {
  Model model{.notes = {{first_index_note, std::to_string(samples.first_index)}}};
  if (liblinear_solver(options.solver).is_one_class()) {
    model.svm =
        fit_svm({samples.x.view(), {}, part.weights}, one_class_options_for(options), execution);
    return model;
  }
  LinearParts parts = fit_linear({samples.x.view(), samples.y, part.weights},
                                 linear_options_for(options), execution, {.model = start})
                          .parts();
  // The classes that the part lacks come last.
  std::vector<double> labels = part.labels;
  for (const double label : parts.classes) {
    if (!std::ranges::contains(part.labels, label)) {
      labels.push_back(label);
    }
  }
  parts.class_ranks = RankedClasses(labels).ranks;
  model.linear = LinearModel(std::move(parts));
  return model;
}

ToolFit<LiblinearModel> train_liblinear(const LibsvmData& samples, const LiblinearOptions& options,
                                        const Execution& execution) {
  options.validate();
  const Part whole =
      whole_part(samples.y, liblinear_solver(options.solver).classifies(), options.class_weights);
  ToolFit<LiblinearModel> result;
  LiblinearModel& file = result.model;
  if (whole.labels.size() == 1) {
    file.labels = whole.labels;
    file.solver = options.solver;
    file.features = std::max(0, samples.highest_index);
    result.warnings = {warning_of_lone_label(file.labels[0])};
  } else {
    Model model = fit_liblinear(samples, whole, options, execution);
    model.notes[liblinear_solver_note] = std::to_string(options.solver);
    file = to_liblinear(model);
    result.warnings = warnings_of(model);
    if (model.linear) {
      result.machines = report_planes(model.linear, file, samples, execution);
    } else {
      const SvmParts& parts = model.svm.parts();
      result.machines = {
          {parts.summary.iterations, parts.summary.objective, file.rho, parts.support_rows.size()}};
    }
  }
  // A bias feature that has learned nothing still has its line.
  if (file.bias < 0 && options.bias >= 0) file.weights.resize(file.weights.size() + file.columns());
  file.bias = options.bias;
  return result;
}

ToolPredictions cross_validate(const LibsvmData& samples, const LiblinearOptions& options,
                               std::size_t folds, const Execution& execution) {
  options.validate();
  const Part whole =
      whole_part(samples.y, liblinear_solver(options.solver).classifies(), options.class_weights);
  return Folds(samples.y, whole, folds, false)
      .predict_held_out(
          samples.x.view(), [&](std::size_t /*fold*/, const Part& part, const MatrixView& held) {
            const Model model = fit_liblinear(samples, part, options, execution);
            return ToolPredictions{model.predict(held, execution), {}, warnings_of(model)};
          });
}

}  // namespace margent
