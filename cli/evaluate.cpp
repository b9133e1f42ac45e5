// margent evaluate
#include <cmath>

#include "input.hpp"
#include "margent/metrics.hpp"
#include "output.hpp"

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

void score_classifier(const Model& model, const SampleFile& samples,
                      std::vector<double> predictions, Report& report) {
  const std::vector<double>& classes = model.classes();
  const auto is_unknown = [&](double label) {
    return !std::binary_search(classes.begin(), classes.end(), label);
  };
  if (!model.class_names.empty()) {
    use_names_as_labels(model, predictions);
  } else if (const auto first = std::find_if(samples.y.begin(), samples.y.end(), is_unknown);
             first != samples.y.end()) {
    warn(fmt::format(
        "{}, line {}: the model has no class {}; rows with such labels ({}) count as wrong",
        samples.name, samples.lines[first - samples.y.begin()], number_text(*first),
        std::count_if(first, samples.y.end(), is_unknown)));
  }
  report["accuracy"] = accuracy(samples.y, predictions);
}

void score_one_class(const SampleFile& samples, const std::vector<double>& predictions,
                     Report& report) {
  report["outliers"] = std::count(predictions.begin(), predictions.end(), -1);
  if (std::all_of(samples.y.begin(), samples.y.end(),
                  [](double label) { return std::abs(label) == 1; })) {
    report["accuracy"] = accuracy(samples.y, predictions);
  }
}

}  // namespace

void evaluate(const EvaluateArguments& arguments) {
  check_one_reads_stdin({arguments.model, arguments.common.data});
  const Model model = read_model(arguments.model);
  const bool one_class = model.classes().empty() && !predicts_quantities(model);
  if (model.linear && model.classes().empty() && model.linear.parts().outputs.size() > 1) {
    throw DataError("the model predicts several targets, and a LIBSVM file has one");
  }
  const SampleFile samples = read_samples_for(model, arguments.common, !one_class);
  Report report{{"rows", samples.y.size()}};
  samples.with_locations([&] {
    const std::vector<double> predictions =
        model.predict(samples.x.view(), ProgressLine(arguments.common, "predicting").execution());
    if (!model.classes().empty()) return score_classifier(model, samples, predictions, report);
    if (one_class) return score_one_class(samples, predictions, report);
    report["r2"] = r_squared(samples.y, predictions);
    report["rmse"] = root_mean_squared_error(samples.y, predictions);
  });
  print_report(report, arguments.common.json);
}

}  // namespace margent::cli
