#include "describe.hpp"

#include "margent/lsa.hpp"
#include "tune.hpp"

namespace margent::cli {
namespace {

void describe_options(const SvmOptions& options, Report& report) {
  report["model"] = name_of(options.type);
  describe_kernel(options.kernel, report);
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

void describe_kernel(const Kernel& kernel, Report& report) {
  report["kernel"] = name_of(kernel.type);
  if (uses_gamma(kernel.type)) report["gamma"] = kernel.gamma.value();
  if (kernel.type == KernelType::polynomial) report["degree"] = kernel.degree;
  if (uses_coef0(kernel.type)) report["coef0"] = kernel.coef0;
}

Report column_json(const std::string& name, std::size_t place) {
  return name.empty() ? Report(place + 1) : Report(name);
}

void describe_columns(const Model& model, Report& report) {
  if (!model.feature_names.empty() && !model.encoding) report["columns"] = model.feature_names;
  if (!model.encoding) return;
  Report& columns = report["columns"] = Report::array();
  for (const EncodedColumn& column : model.encoding.parts().columns) {
    columns.push_back(column_json(column.name, column.place));
  }
}

Report describe_steps(const Model& model) {
  Report steps = Report::array();
  if (model.text) steps.push_back("TF-IDF");
  for (const Step& step : model.steps) {
    if (const auto* scaling = std::get_if<Scaling>(&step)) {
      steps.push_back(fmt::format("{} scaling", name_of(scaling->type)));
    } else if (const auto* pca = std::get_if<Pca>(&step)) {
      const char* method = pca->parts().options.centre ? "PCA"
                           : pca == topics_of(model)   ? "LSA"
                                                       : "truncated SVD";
      steps.push_back(fmt::format("{} to dimension {}", method, pca->components()));
    } else {
      steps.push_back(fmt::format("products to degree {}", std::get<Polynomial>(step).degree));
    }
  }
  return steps;
}

Report describe(const Model& model) {
  if (model.linear) return describe_linear(model);
  if (!model.svm) return describe_structure(model);
  const SvmParts& parts = model.svm.parts();
  Report report;
  describe_options(parts.options, report);
  report["steps"] = describe_steps(model);
  report["rows"] = parts.training_rows;
  report["features"] = model.features();
  if (is_classifier(parts.options.type)) describe_classes(model, report);
  report["support_vectors"] = parts.support_rows.size();
  report["stop_reason"] = name_of(parts.summary.reason);
  report["gap"] = parts.summary.gap;
  report["tol"] = parts.options.tol;
  report["objective"] = parts.summary.objective;
  report["iterations"] = parts.summary.iterations;
  return report;
}

void print_description(const Model& model, Report report, bool json) {
  const Report tuning = describe_tuning(model);
  if (json) {
    if (!tuning.is_null()) report["tuning"] = tuning;
    if (has_short_rule(model)) report["rules"] = describe_rules(model);
    return print_report(report, true);
  }
  std::string closing = tuning.is_null() ? "" : '\n' + tuning_text(tuning);
  if (has_rule(model)) {
    drop_weights(report);
    closing += '\n' + rule_text(model);
  }
  write_output("-", report_text(report) + closing);
}

Report describe(const OnlineLearner& learner, const StreamNames& names) {
  const OnlineOptions& options = learner.options();
  const OnlineStatus status = learner.status();
  Report report{{"model", name_of(options.type)}};
  if (options.type != OnlineType::adaptive) report["window"] = options.window;
  if (options.max_age) report["max_age"] = *options.max_age;
  if (options.half_life) report["half_life"] = *options.half_life;
  if (options.budget) report["budget"] = *options.budget;
  if (options.type == OnlineType::knn) report["neighbors"] = options.neighbors;
  report["features"] = learner.features();
  for (const double label : learner.classes()) {
    report["classes"].push_back(label_json(names, label));
  }
  report["learned"] = status.learned;
  report["held"] = status.samples;
  if (options.type != OnlineType::svc && options.type != OnlineType::svr) return report;
  Kernel kernel = options.kernel;
  kernel.gamma = learner.gamma();
  describe_kernel(kernel, report);
  report["C"] = options.c;
  if (options.type == OnlineType::svr) report["epsilon"] = options.epsilon;
  report["support_vectors"] = learner.support_vectors();
  report["gap"] = learner.gap();
  if (options.update_work) report["backlog"] = status.backlog;
  if (options.budget) report["budget_error"] = learner.budget_error();
  return report;
}

}  // namespace margent::cli
