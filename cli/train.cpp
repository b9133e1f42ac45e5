// margent train
#include "describe.hpp"
#include "describe_plan.hpp"
#include "documents.hpp"
#include "margent/explain.hpp"
#include "page_file.hpp"
#include "results.hpp"
#include "steps.hpp"
#include "text_labels.hpp"
#include "train_steps.hpp"
#include "tune.hpp"

namespace margent::cli {
namespace {

void check_text_arguments(const TrainArguments& arguments, const TrainOptions& options) {
  if (arguments.kernel == "precomputed") {
    throw OptionError("--kernel precomputed does not apply to text");
  }
  if (!arguments.warm_start.empty()) throw OptionError("--warm-start does not apply to text");
  if (arguments.lsa && arguments.pca) throw OptionError("--lsa takes the place of --pca");
  if (arguments.columns.any() || !arguments.table.ignore.empty() || arguments.table.dates) {
    throw OptionError(
        "with --text or --lsa only the text is a feature, so the options about other columns do "
        "not apply");
  }
  if (arguments.model == "one-class" && (arguments.table.target || arguments.table.decimal)) {
    throw OptionError("--target and --decimal do not apply to --model one-class");
  }
  if (arguments.table.decimal && trains_classifier(options)) {
    throw OptionError("--decimal applies only to the targets of a regression");
  }
}

void check_arguments(const TrainArguments& arguments) {
  check_scale(arguments.scale);
  if (arguments.kernel == "precomputed") {
    if (arguments.pca) throw OptionError("--pca does not apply to --kernel precomputed");
    if (arguments.scale != "auto" && arguments.scale != "none") {
      throw OptionError("--scale does not apply to --kernel precomputed");
    }
  }
  if (arguments.linear.polynomial && arguments.kernel.value_or("linear") != "linear") {
    throw OptionError("--polynomial does not apply to a kernel");
  }
  if (arguments.model == "one-class" && arguments.table.target) {
    throw OptionError(
        "--target does not apply to --model one-class; leave labels out with --ignore");
  }
  const std::string& stop_words = arguments.vocabulary.stop_words;
  check_model_output(arguments.output, arguments.common.json);
  check_one_reads_stdin(
      {arguments.common.data, arguments.weights, arguments.warm_start, stop_words});
  std::vector<std::string> files =
      arguments.reads_text() ? files_in(arguments.common.data) : std::vector{arguments.common.data};
  files.append_range(std::array{arguments.weights, stop_words});
  check_output(arguments.output, files);  // It may replace the model of a warm start.
  files.append_range(std::array{arguments.output, arguments.warm_start});
  check_page(arguments.common, files);
}

std::optional<Model> read_earlier(const TrainArguments& arguments, const TrainOptions& options) {
  if (arguments.warm_start.empty()) return std::nullopt;
  Model earlier = read_model(arguments.warm_start);
  if (earlier.text ||
      (std::holds_alternative<SvmOptions>(options) ? !earlier.svm : !earlier.linear)) {
    throw OptionError(
        fmt::format("--warm-start needs a model of the same kind as --model {}", arguments.model));
  }
  return earlier;
}

/// The model's own, if one was named.
std::optional<TableTask> task_of(const TrainArguments& arguments, const TrainOptions& options,
                                 bool names_model) {
  if (!names_model) return task_asked(arguments);
  std::optional<TableTask> task;
  if (arguments.model != "one-class") {
    task = trains_classifier(options) ? TableTask::classification : TableTask::regression;
  }
  if (arguments.task && task != task_asked(arguments)) {
    throw OptionError(
        fmt::format("--task {} does not apply to --model {}", *arguments.task, arguments.model));
  }
  return task;
}

TrainingSet read_samples_to_train(const TrainArguments& arguments, std::optional<TableTask> task) {
  const bool needs_labels = arguments.model != "one-class";
  if (!arguments.reads_text()) {
    return read_training_set(
        arguments.common, arguments.table, arguments.columns,
        {needs_labels, task, arguments.kernel == "precomputed", arguments.weights});
  }
  TrainingSet set{read_documents(arguments.common, arguments.table, needs_labels)};
  if (needs_labels && task != TableTask::regression) {
    set.class_names = read_classes(set.samples);
  } else {
    set.samples.with_locations([&] { read_quantities(arguments.table, set.samples); });
  }
  set.weights = read_weights(arguments.weights, set.samples.documents.size());
  return set;
}

/// A stepwise rule's answer depends on its start, which means nothing after other steps.
PreparedTable prepare_samples(const TrainSteps& steps, const TrainOptions& options,
                              const std::optional<Model>& earlier, TrainingSet& set) {
  if (earlier && std::get_if<StepwiseOptions>(std::get_if<LinearMethod>(&options)) != nullptr) {
    return steps.repeat(set, *earlier);
  }
  return set.samples.with_locations([&] { return steps.fit(set); });
}

void suit_defaults_to_targets(const TrainArguments& arguments, const TrainingData& data,
                              SvmOptions& options) {
  if (!is_regressor(options.type) || arguments.scale == "none") return;
  const double unit = target_unit(data.y, data.weights);
  if (unit == 1) return;
  if (!arguments.c) options.c *= unit;
  if (!arguments.epsilon) options.epsilon *= unit;
  if (!arguments.tol) options.tol *= unit;
  note(arguments.common,
       fmt::format(
           "the targets vary by {:.4g}, so the default C, epsilon and tol are multiplied by that",
           unit));
}

/// With any other loss or penalty, scaling the targets does not call for another C.
void suit_defaults_to_targets(const TrainArguments& arguments, const TrainingData& data,
                              LinearOptions& options) {
  if (options.loss != Loss::epsilon_insensitive || options.penalty != Penalty::l2 ||
      options.bound || arguments.c || arguments.scale == "none") {
    return;
  }
  options.c = target_unit(data.y, data.weights);
  if (options.c == 1) return;
  note(arguments.common,
       fmt::format("the targets vary by {:.4g}, so that is the default C", options.c));
}

void suit_defaults(const TrainArguments& arguments, const TrainingData& data,
                   TrainOptions& options) {
  if (arguments.gamma == "auto") {
    kernel_in(options)->gamma = 1 / std::max(1.0, static_cast<double>(data.x.columns()));
  }
  if (auto* svm = std::get_if<SvmOptions>(&options)) {
    suit_defaults_to_targets(arguments, data, *svm);
  }
  if (arguments.model == "linear-svr") {
    suit_defaults_to_targets(arguments, data,
                             std::get<LinearOptions>(std::get<LinearMethod>(options)));
  }
  if (auto* knn = std::get_if<NeighborsOptions>(&options); knn != nullptr && !arguments.neighbors) {
    knn->neighbors = std::min(knn->neighbors, data.x.rows());
  }
}

void fit(const CommonArguments& common, const TrainOptions& options, const TrainingData& data,
         const std::optional<Model>& earlier, Model& model) {
  const ProgressLine progress(common, "training");
  if (const auto* svm = std::get_if<SvmOptions>(&options)) {
    model.svm = fit_svm(data, *svm, progress.execution(), earlier ? &earlier->svm : nullptr);
  } else if (const auto* knn = std::get_if<NeighborsOptions>(&options)) {
    model.neighbors = fit_neighbors(data, *knn, progress.execution());
  } else {
    model.linear = fit_linear(data, std::get<LinearMethod>(options), progress.execution(),
                              {.model = earlier ? &earlier->linear : nullptr});
  }
}

/// It is said before the fit, so that a wrong decision need not be waited for.
Report announce_plan(const TrainArguments& arguments, const TrainingSet& set) {
  if (!set.table) return {};
  const CommonArguments& common = arguments.common;
  if (!common.quiet && !common.json) write_results(plan_text(set) + '\n', arguments.output == "-");
  const std::size_t left_out = set.table->lines.size() - set.plan.rows.size();
  if ((common.quiet || common.json) && left_out > 0) {
    warn(fmt::format("{}: rows with no target ({}) are left out", set.samples.name, left_out));
  }
  return common.json ? describe_plan(set) : Report();
}

void write_page(const TrainArguments& arguments, const Model& model, const TrainingSet& set,
                const TrainingData& data, const std::optional<Matrix>& input,
                const std::optional<SearchResult>& search) {
  Page page = page_for(arguments.common, "train");
  add_learner(arguments.common, model, data, input, page);
  if (search) {
    page.add_tuning(search->tuning);
    page.add_text("Cross-validation", tuning_text(describe_tuning(model)));
  }
  Report summary = describe(model);
  if (has_rule(model)) {
    drop_weights(summary);
    page.add_text("The rule", rule_text(model));
  }
  if (const auto warning = model.warning()) summary["warning"] = *warning;
  add_summary(summary, page);
  if (set.table) page.add_text("The table", plan_text(set));
  write_output(arguments.common.page, page.html());
}

}  // namespace

void train(TrainArguments arguments) {
  // Whatever svc takes here svr takes too, so the options are checked before the task is known.
  const bool names_model = !arguments.model.empty();
  if (!names_model) {
    arguments.model = task_asked(arguments) == TableTask::regression ? "svr" : "svc";
  }
  TrainOptions options = options_from(arguments);
  if (arguments.reads_text()) check_text_arguments(arguments, options);
  if (!arguments.reads_text() && !arguments.table.target) add_class_weights(arguments, {}, options);
  if (arguments.tune) tuning_options_from(arguments, options);
  check_arguments(arguments);
  const TrainSteps steps(arguments);
  const std::optional<Model> earlier = read_earlier(arguments, options);

  TrainingSet set = read_samples_to_train(arguments, task_of(arguments, options, names_model));
  if (!names_model && set.plan.task == TableTask::regression) arguments.model = "svr";
  options = options_from(arguments);
  set.samples.with_locations([&] { add_class_weights(arguments, set.class_names, options); });
  const Report decisions = announce_plan(arguments, set);

  const std::optional<Matrix> own_input = input_to_draw(arguments.common, set.samples.x);
  auto [model, x] = prepare_samples(steps, options, earlier, set);
  model.class_names = set.class_names;
  if (model.text) note_empty_rows(arguments.common, set.samples, x.view());
  const TrainingData data{x.view(), set.samples.y, set.weights, set.class_names};
  std::optional<SearchResult> search;
  set.samples.with_locations([&] {
    if (arguments.tune) {
      search = search_settings(arguments, data, steps.for_folds(set, model), options, model);
    } else {
      suit_defaults(arguments, data, options);
    }
    fit(arguments.common, options, data, earlier, model);
  });
  remember_layout(set.samples, model);
  note_origins(model, set.plan.rows, set.samples.lines);
  const bool has_page = !arguments.common.page.empty();
  if (!has_page) {  // Their memory is needed for the file.
    set = {};
    x = {};
  }
  write_output(arguments.output, to_bytes(model));
  if (has_page) write_page(arguments, model, set, data, set.input_for(model, own_input), search);

  if (const auto warning = model.warning()) warn(*warning);
  const bool json = arguments.common.json;
  if (!json && (arguments.output == "-" || arguments.common.quiet)) return;
  Report report = describe(model);
  report["seconds"] =
      model.visit([](const auto& learner) { return learner.parts().summary.seconds; });
  if (json && !decisions.is_null()) report.update(decisions);
  if (json && search) report["trials"] = std::move(search->trials);
  print_description(model, std::move(report), json);
}

}  // namespace margent::cli
