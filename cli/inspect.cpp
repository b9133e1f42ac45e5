// margent inspect
#include "describe.hpp"
#include "input.hpp"
#include "tune.hpp"

namespace margent::cli {

void inspect(const InspectArguments& arguments) {
  const std::string bytes = read_bytes(arguments.model);
  if (is_online_learner(bytes)) {
    const SavedLearner saved = naming(arguments.model, [&] { return learner_from_bytes(bytes); });
    return print_report(describe(saved.learner, saved.names), arguments.json);
  }
  const Model model = parse_model(arguments.model, bytes);
  Report report = describe(model);
  if (const auto source = model.notes.find(imported_note); source != model.notes.end()) {
    // Those files say nothing of the fit.
    for (const char* name :
         {"C", "nu", "epsilon", "rows", "stop_reason", "gap", "tol", "objective", "iterations"}) {
      report.erase(name);
    }
    report[imported_note] = source->second;
  }
  const std::size_t most = arguments.json ? SIZE_MAX : most_shown_weights;
  if (model.linear) {
    describe_weights(model, most, report);
  } else if (!model.svm) {
    describe_findings(model, arguments.json, most, report);
  } else {
    const SvmParts& parts = model.svm.parts();
    if (is_classifier(parts.options.type)) report["support_per_class"] = parts.support_per_class;
    for (const Machine& machine : parts.machines) report["bias"].push_back(machine.bias);
  }
  if (model.encoding && model.encoding.parts().target_place) {
    const EncodingParts& parts = model.encoding.parts();
    report["target"] = column_json(parts.target_name, *parts.target_place);
    describe_columns(model, report);
  }
  print_description(model, std::move(report), arguments.json);
  if (const auto warning = model.warning()) warn(*warning);
}

}  // namespace margent::cli
