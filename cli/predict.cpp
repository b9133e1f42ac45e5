// margent predict
#include "documents.hpp"
#include "model_input.hpp"
#include "results.hpp"

namespace margent::cli {
namespace {

/// Further columns of numbers, row after row.
struct Extra {
  std::string key;
  std::vector<std::string> names;
  std::vector<double> values;

  [[nodiscard]] std::span<const double> row(std::size_t i) const {
    return std::span(values).subspan(i * names.size(), names.size());
  }
};

std::size_t count_outputs(const Model& model) {
  return model.linear ? model.linear.parts().outputs.size() : model.svm.parts().machines.size();
}

std::vector<std::string> decision_names(const Model& model) {
  if (count_outputs(model) == 1) return {"decision"};
  const std::size_t classes = model.classes().size();
  std::vector<std::string> names;
  for (std::size_t k = 0; model.linear && k < count_outputs(model); ++k) {
    names.push_back("decision_" + (classes > 0 ? class_text(model, k) : std::to_string(k + 1)));
  }
  for (std::size_t first = 0; model.svm && first < classes; ++first) {
    for (std::size_t second = first + 1; second < classes; ++second) {
      names.push_back(
          fmt::format("decision_{}_over_{}", class_text(model, second), class_text(model, first)));
    }
  }
  return names;
}

/// Leaves the first target of each row in `predictions`.
Extra take_further_targets(std::size_t targets, std::vector<double>& predictions) {
  Extra extra{"further_predictions", {}, {}};
  for (std::size_t k = 2; k <= targets; ++k) extra.names.push_back(fmt::format("prediction_{}", k));
  std::vector<double> firsts;
  for (std::size_t at = 0; at < predictions.size(); ++at) {
    (at % targets == 0 ? firsts : extra.values).push_back(predictions[at]);
  }
  predictions = std::move(firsts);
  return extra;
}

/// rows × outputs: the learner's predictions, or else what the steps give.
std::vector<double> answers_for(const Model& model, const MatrixView& x,
                                const Execution& execution) {
  if (!gives_coordinates(model)) return model.predict(x, execution);
  std::optional<Matrix> prepared = model.prepare(x, execution);
  if (!prepared || prepared->is_sparse()) model.refuse("gives neither predictions nor coordinates");
  return std::move(*prepared).release_values();
}

std::vector<Extra> extras_for(const PredictArguments& arguments, const Model& model,
                              const MatrixView& x, const Execution& execution) {
  const std::size_t classes = model.classes().size();
  std::vector<Extra> extras;
  if (arguments.probability) {
    Extra& extra =
        extras.emplace_back(Extra{"probabilities", {}, model.probabilities(x, execution)});
    for (std::size_t c = 0; c < classes; ++c) {
      extra.names.push_back("probability_" + class_text(model, c));
    }
  }
  if (arguments.decision_values) {
    Extra& extra =
        extras.emplace_back(Extra{"decision_values", {}, model.decision_values(x, execution)});
    extra.names = decision_names(model);
  }
  if (arguments.radius) {
    if (!model.linear) throw OptionError("--radius needs a linear classifier");
    extras.push_back({"radii", {"radius"}, model.without_steps().certified_radii(x, execution)});
  }
  return extras;
}

std::string as_csv(const Model& model, const SampleFile& samples,
                   const std::vector<double>& predictions, const std::vector<Extra>& extras) {
  std::string text = "prediction";
  for (const Extra& extra : extras) {
    for (const std::string& name : extra.names) text.append(1, ',').append(cell_of(name));
  }
  if (model.text) text.append(1, ',').append(origin_header(samples));
  for (std::size_t i = 0; i < predictions.size(); ++i) {
    text += '\n';
    text += model.class_names.empty() ? number_text(predictions[i])
                                      : cell_of(class_name_of(model, predictions[i]));
    for (const Extra& extra : extras) {
      for (const double value : extra.row(i)) text.append(1, ',').append(number_text(value));
    }
    if (model.text) text.append(1, ',').append(origin_cell(samples, i));
  }
  return text + '\n';
}

/// Each prediction of coordinates is a list.
void add_results(const Model& model, std::size_t rows, const std::vector<double>& predictions,
                 const std::vector<Extra>& extras, Report& report) {
  Report& list = report["predictions"];
  const std::size_t width = predictions.size() / rows;
  for (std::size_t i = 0; i < rows; ++i) {
    const auto first = predictions.begin() + static_cast<std::ptrdiff_t>(i * width);
    list.push_back(gives_coordinates(model)
                       ? Report(std::vector(first, first + static_cast<std::ptrdiff_t>(width)))
                       : label_json(model, *first));
  }
  for (const Extra& extra : extras) {
    Report& values = report[extra.key];
    for (std::size_t i = 0; i < rows; ++i) {
      values.push_back(std::vector(extra.row(i).begin(), extra.row(i).end()));
    }
  }
}

}  // namespace

void predict(const PredictArguments& arguments) {
  check_one_reads_stdin({arguments.model, arguments.common.data});
  check_output(arguments.output, {arguments.model, arguments.common.data});
  const Model model = read_model(arguments.model);
  if (model.text) check_output(arguments.output, files_in(arguments.common.data));
  if (gives_coordinates(model) && (arguments.probability || arguments.decision_values)) {
    model.refuse("gives coordinates, and no probabilities or decision values");
  }
  const SampleFile samples = read_input_for(model, arguments.common, arguments.table, false);
  auto [extras, predictions] = samples.with_locations([&] {
    const ProgressLine progress(arguments.common, "predicting");
    return std::pair{extras_for(arguments, model, samples.x.view(), progress.execution()),
                     answers_for(model, samples.x.view(), progress.execution())};
  });
  const std::size_t rows = samples.x.rows();
  const bool as_json = arguments.common.json && arguments.output == "-";
  if (predictions.size() > rows && !(as_json && gives_coordinates(model))) {
    extras.insert(extras.begin(), take_further_targets(predictions.size() / rows, predictions));
  }

  Report report{{"rows", rows}};
  if (as_json) {
    add_results(model, rows, predictions, extras, report);
    if (model.text && samples.files.empty()) report["lines"] = samples.lines;
    if (!samples.files.empty()) report["files"] = samples.files;
  } else {
    write_output(arguments.output, as_csv(model, samples, predictions, extras));
  }
  if (arguments.common.json) print_report(report, true);
}

}  // namespace margent::cli
