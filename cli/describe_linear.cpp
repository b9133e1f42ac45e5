// The facts about a linear model that train and inspect show.
#include "describe.hpp"
#include "input.hpp"

namespace margent::cli {
namespace {

std::string hyphenated(std::string_view name) {
  std::string text(name);
  std::ranges::replace(text, '_', '-');
  return text;
}

/// The one output's value, or a list of each output's.
template <class Pick>
Report for_outputs(const LinearParts& parts, Pick pick) {
  Report list = Report::array();
  for (const LinearOutput& output : parts.outputs) list.push_back(pick(output));
  return list.size() == 1 ? list[0] : list;
}

void describe_method(const LinearParts& parts, const LinearOptions& options, Report& report) {
  const bool by_c = options.loss != Loss::squared;
  report["loss"] = hyphenated(name_of(options.loss));
  report["penalty"] = hyphenated(name_of(options.penalty));
  if (options.penalty == Penalty::elastic_net) report["l1_ratio"] = options.l1_ratio;
  if (options.bound) report["bound"] = *options.bound;
  if (by_c && !options.bound) report["C"] = options.c;
  if (options.penalty != Penalty::none && (!by_c || options.bound)) {
    report["alpha"] = for_outputs(parts, [](const LinearOutput& output) { return output.alpha; });
  }
  if (by_c && parts.classes.empty()) report["epsilon"] = options.epsilon;
  if (options.intercept_scaling) report["intercept_scaling"] = *options.intercept_scaling;
  if (parts.rank) report["rank"] = *parts.rank;
  report["gap"] = parts.summary.gap;
}

void describe_method(const LinearParts& parts, const StepwiseOptions& options, Report& report) {
  if (options.rule == Rule::pla) report["form"] = name_of(options.form);
  if (options.kernel.type != KernelType::linear) describe_kernel(options.kernel, report);
  if (options.rule != Rule::perceptron) report["variant"] = name_of(options.variant);
  if (options.penalty != Penalty::none) report["penalty"] = hyphenated(name_of(options.penalty));
  if (options.eta) report["eta"] = *options.eta;
  if (options.rule == Rule::lms) return;
  report["converged"] = parts.summary.reason == StopReason::converged;
  report["updates"] = for_outputs(parts, [](const LinearOutput& output) { return output.updates; });
  if (options.novikoff) {
    report["novikoff_bound"] = for_outputs(parts, [](const LinearOutput& output) {
      return output.novikoff ? Report(output.novikoff->bound) : Report("none: not separable");
    });
  }
  report["mistakes"] =
      for_outputs(parts, [](const LinearOutput& output) { return output.mistakes; });
  if (!options.record) return;
  report["updated_rows"] = for_outputs(parts, [](const LinearOutput& output) {
    std::vector<std::uint32_t> rows = output.updated_rows;
    for (std::uint32_t& row : rows) ++row;
    return rows;
  });
  report["alpha"] = for_outputs(parts, [](const LinearOutput& output) { return output.votes; });
}

void describe_method(const LinearParts& /*parts*/, const LayerOptions& options, Report& report) {
  report["activation"] = name_of(options.activation);
  report["norm"] = name_of(options.norm);
  report["alpha"] = options.alpha;
}

template <class Kind>
bool has_step(const Model& model) {
  return std::ranges::any_of(model.steps,
                             [](const Step& step) { return std::holds_alternative<Kind>(step); });
}

Report weights_by_term(const Matrix& weights, std::size_t row,
                       const std::vector<std::string>& terms) {
  RowBuffer buffer;
  const Row values = weights.view().row(row, buffer);
  Report::object_t entries;
  for (std::size_t entry = 0; entry < values.values.size(); ++entry) {
    entries.emplace_back(terms[values.column(entry)], values.values[entry]);
  }
  return entries;
}

}  // namespace

bool is_linear_in_input(const Model& model) {
  return model.kernel().type == KernelType::linear && !has_step<Polynomial>(model);
}

Report row_json(const Matrix& matrix, std::size_t row, int first_index) {
  RowBuffer buffer;
  const Row values = matrix.view().row(row, buffer);
  if (values.values.size() == matrix.columns()) {
    return std::vector(values.values.begin(), values.values.end());
  }
  Report::object_t entries;
  for (std::size_t entry = 0; entry < values.values.size(); ++entry) {
    entries.emplace_back(std::to_string(values.column(entry) + first_index), values.values[entry]);
  }
  return entries;
}

void describe_weights(const Model& model, std::size_t most, Report& report) {
  if (model.kernel().type != KernelType::linear) return;
  const bool folds = is_linear_in_input(model);
  const Matrix& own = model.linear.parts().weights;
  // Through a PCA, every feature has a weight.
  const bool is_full = folds && has_step<Pca>(model);
  if ((is_full ? own.rows() * model.features() : own.values().size()) > most) return;
  const LinearModel plain = folds ? model.without_steps() : model.linear;
  const LinearParts& parts = plain.parts();
  const int first_index = first_index_of(model).value_or(1);
  report["weights"] = for_outputs(parts, [&](const LinearOutput& output) {
    const std::size_t row = &output - parts.outputs.data();
    return model.text && folds ? weights_by_term(parts.weights, row, model.text->terms())
                               : row_json(parts.weights, row, first_index);
  });
  if (model.encoding && folds) report["feature_names"] = model.encoding.feature_names();
  report["bias"] = for_outputs(parts, [](const LinearOutput& output) { return output.bias; });
}

Report describe_linear(const Model& model) {
  const LinearParts& parts = model.linear.parts();
  Report report{{"model", name_of(parts.method)},
                {"steps", describe_steps(model)},
                {"rows", parts.training_rows},
                {"features", model.features()}};
  for (const double label : parts.classes) report["classes"].push_back(label_json(model, label));
  std::visit([&](const auto& options) { describe_method(parts, options, report); }, parts.method);
  report["stop_reason"] = name_of(parts.summary.reason);
  report["objective"] = parts.summary.objective;
  report["iterations"] = parts.summary.iterations;
  const std::span<const double> weights = parts.weights.values();
  report["nonzero_weights"] =
      std::ranges::count_if(weights, [](double weight) { return weight != 0; });
  if (!parts.classes.empty() && is_linear_in_input(model)) {
    report["lipschitz"] = model.without_steps().lipschitz_constant();
  }
  describe_weights(model, most_shown_weights, report);
  return report;
}

}  // namespace margent::cli
