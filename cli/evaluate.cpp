// margent evaluate
#include <cmath>

#include "margent/metrics.hpp"
#include "model_input.hpp"
#include "output.hpp"
#include "text_labels.hpp"

namespace margent::cli {
namespace {

/// A LIBSVM file's labels are numbers, so named classes can be scored only if their names are too.
void use_names_as_labels(const Model& model, std::vector<double>& predictions) {
  for (double& prediction : predictions) {
    const std::string& name = class_name_of(model, prediction);
    const std::optional<double> label = parse<double>(name);
    if (!label) {
      throw DataError(fmt::format(
          "the model has classes with names, such as '{}', and these labels are numbers", name));
    }
    prediction = *label;
  }
}

/// One that the model does not have becomes a label that it never predicts.
void find_document_classes(const Model& model, SampleFile& samples) {
  const ClassFinder classes(model);
  for (const std::string& cell : samples.labels) {
    samples.y.push_back(classes.find(cell).value_or(HUGE_VAL));
  }
}

void score_classifier(const Model& model, const SampleFile& samples,
                      std::vector<double> predictions, Report& report) {
  const std::vector<double>& classes = model.classes();
  const auto is_unknown = [&](double label) { return !std::ranges::binary_search(classes, label); };
  if (!model.class_names.empty() && !model.text) {
    use_names_as_labels(model, predictions);
  } else if (const auto first = std::ranges::find_if(samples.y, is_unknown);
             first != samples.y.end()) {
    const std::size_t row = first - samples.y.begin();
    warn(fmt::format("{}: the model has no class {}; rows with such labels ({}) count as wrong",
                     samples.place_of(row),
                     model.text ? in_quotes(samples.labels[row]) : number_text(*first),
                     std::count_if(first, samples.y.end(), is_unknown)));
  }
  report["accuracy"] = accuracy(samples.y, predictions);
}

void score_one_class(const SampleFile& samples, const std::vector<double>& predictions,
                     Report& report) {
  report["outliers"] = std::ranges::count(predictions, -1);
  if (!samples.y.empty() &&
      std::ranges::all_of(samples.y, [](double label) { return std::abs(label) == 1; })) {
    report["accuracy"] = accuracy(samples.y, predictions);
  }
}

double inertia_of(const Model& model, const MatrixView& x, const Execution& execution) {
  const std::optional<Matrix> prepared = model.prepare(x, execution);
  return model.kmeans.inertia(prepared ? prepared->view() : x, {}, execution);
}

bool predicts_several_targets(const Model& model) {
  if (!predicts_quantities(model) || model.svm) return false;
  return model.linear ? model.linear.parts().outputs.size() > 1
                      : model.neighbors.parts().y.size() > model.neighbors.parts().samples.rows();
}

void score(const EvaluateArguments& arguments, const Model& model, SampleFile& samples,
           Report& report) {
  const MatrixView x = samples.x.view();
  if (model.kmeans) {
    report["inertia"] =
        inertia_of(model, x, ProgressLine(arguments.common, "predicting").execution());
    return;
  }
  const std::vector<double> predictions =
      model.predict(x, ProgressLine(arguments.common, "predicting").execution());
  if (!model.classes().empty()) {
    find_document_classes(model, samples);
    return score_classifier(model, samples, predictions, report);
  }
  read_quantities(arguments.table, samples);
  if (!predicts_quantities(model)) return score_one_class(samples, predictions, report);
  report["r2"] = r_squared(samples.y, predictions);
  report["rmse"] = root_mean_squared_error(samples.y, predictions);
}

}  // namespace

void evaluate(const EvaluateArguments& arguments) {
  check_one_reads_stdin({arguments.model, arguments.common.data});
  const Model model = read_model(arguments.model);
  if (gives_coordinates(model)) {
    model.refuse("predicts nothing that can be scored; margent predict gives its coordinates");
  }
  if (predicts_several_targets(model)) {
    throw DataError("the model predicts several targets, and a LIBSVM file has one");
  }
  const bool need_labels = !model.classes().empty() || predicts_quantities(model) ||
                           (model.svm && arguments.table.target);
  SampleFile samples = read_input_for(model, arguments.common, arguments.table, need_labels);
  Report report{{"rows", samples.x.rows()}};
  samples.with_locations([&] { score(arguments, model, samples, report); });
  print_report(report, arguments.common.json);
}

}  // namespace margent::cli
