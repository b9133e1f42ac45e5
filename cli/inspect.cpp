// margent inspect
#include <cmath>

#include "describe.hpp"
#include "input.hpp"

namespace margent::cli {
namespace {

void describe_options(const SvmOptions& options, Report& report) {
  const Kernel& kernel = options.kernel;
  report["model"] = name_of(options.type);
  report["kernel"] = name_of(kernel.type);
  if (uses_gamma(kernel.type)) report["gamma"] = kernel.gamma.value();
  if (kernel.type == KernelType::polynomial) report["degree"] = kernel.degree;
  if (uses_coef0(kernel.type)) report["coef0"] = kernel.coef0;
  if (uses_c(options.type)) report["C"] = std::isinf(options.c) ? Report("inf") : Report(options.c);
  if (uses_nu(options.type)) report["nu"] = options.nu;
  if (options.type == SvmType::epsilon_svr) report["epsilon"] = options.epsilon;
}

void describe_classes(const Model& model, Report& report) {
  const SvmParts& parts = model.svm.parts();
  for (const double label : parts.classes) report["classes"].push_back(label_json(model, label));
  if (parts.options.balance_classes || !parts.options.class_weights.empty()) {
    report["class_weights"] = parts.class_factors;
  }
  report["probability"] = parts.options.probability;
}

}  // namespace

Report describe(const Model& model) {
  const SvmParts& parts = model.svm.parts();
  Report report;
  describe_options(parts.options, report);
  report["steps"] = Report::array();
  for (const Step& step : model.steps) {
    report["steps"].push_back(fmt::format("{} scaling", name_of(std::get<Scaling>(step).type)));
  }
  report["rows"] = parts.training_rows;
  report["features"] = parts.features;
  if (is_classifier(parts.options.type)) describe_classes(model, report);
  report["support_vectors"] = parts.support_rows.size();
  report["stop_reason"] = name_of(parts.summary.reason);
  report["gap"] = parts.summary.gap;
  report["tol"] = parts.options.tol;
  report["objective"] = parts.summary.objective;
  report["iterations"] = parts.summary.iterations;
  return report;
}

void inspect(const InspectArguments& arguments) {
  const Model model = read_model(arguments.model);
  const SvmParts& parts = model.svm.parts();
  Report report = describe(model);
  if (is_classifier(parts.options.type)) report["support_per_class"] = parts.support_per_class;
  for (const Machine& machine : parts.machines) report["bias"].push_back(machine.bias);
  print_report(report, arguments.json);
  if (const auto warning = model.svm.warning()) warn(*warning);
}

}  // namespace margent::cli
