// margent train
#include "describe.hpp"
#include "documents.hpp"
#include "margent/lsa.hpp"
#include "results.hpp"
#include "steps.hpp"
#include "text_labels.hpp"
#include "train_options.hpp"

namespace margent::cli {
namespace {

void check_text_arguments(const TrainArguments& arguments, const TrainOptions& options) {
  if (arguments.kernel == "precomputed") {
    throw OptionError("--kernel precomputed does not apply to text");
  }
  if (!arguments.warm_start.empty()) throw OptionError("--warm-start does not apply to text");
  if (arguments.lsa && arguments.pca) throw OptionError("--lsa takes the place of --pca");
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
  const std::string& stop_words = arguments.vocabulary.stop_words;
  check_model_output(arguments.output, arguments.common.json);
  check_one_reads_stdin(
      {arguments.common.data, arguments.weights, arguments.warm_start, stop_words});
  check_output(arguments.output, {arguments.common.data, arguments.weights, stop_words});
  if (arguments.reads_text()) check_output(arguments.output, files_in(arguments.common.data));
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

SampleFile read_numbers(const TrainArguments& arguments, bool need_labels) {
  try {
    SampleFile samples = read_samples(arguments.common.data,
                                      {.first_index = arguments.common.first_index,
                                       .labels_optional = !need_labels,
                                       .precomputed = arguments.kernel == "precomputed"},
                                      arguments.common.threads);
    samples.notes[first_index_note] = std::to_string(samples.first_index);
    return samples;
  } catch (const DataError& error) {
    const std::string_view cause = error.what();
    if (!cause.contains(", line 1: the label must be")) throw;
    throw DataError(fmt::format("{}; for a table of labels and text, pass --text COLUMN", cause));
  }
}

/// Documents get their labels here, and the model its class names.
SampleFile read_training_data(const TrainArguments& arguments, const TrainOptions& options,
                              Model& model) {
  const bool need_labels = arguments.model != "one-class";
  if (!arguments.reads_text()) return read_numbers(arguments, need_labels);
  SampleFile samples = read_documents(arguments.common, arguments.table, need_labels);
  if (trains_classifier(options)) {
    model.class_names = read_classes(samples);
  } else {
    samples.with_locations([&] { read_quantities(arguments.table, samples); });
  }
  return samples;
}

void add_text_features(const TrainArguments& arguments, const TextOptions& options,
                       SampleFile& samples, Model& model) {
  TextFit fit =
      fit_text(samples.texts(), options, ProgressLine(arguments.common, "reading").execution());
  model.text = fit.features;
  samples.x = std::move(fit.x);
}

void add_topic_features(const TrainArguments& arguments, const TextOptions& text,
                        SampleFile& samples, Model& model) {
  const LsaOptions options{.topics = arguments.lsa,
                           .text = text,
                           .searchable = false,
                           .seed = arguments.seed.value_or(0)};
  Lsa lsa = fit_lsa(samples.texts(), options,
                    ProgressLine(arguments.common, "finding topics").execution());
  model.text = lsa.model.text;
  model.steps = lsa.model.steps;
  samples.x = std::move(lsa.vectors);
}

/// Words and topics have one unit already. Least squares fits the same at any scale, unless PCA
/// comes between, and a bound is in the user's own units.
bool needs_no_scaling(const TrainArguments& arguments) {
  const bool is_scale_free = arguments.model == "least-squares" || arguments.model == "best-subset";
  return arguments.reads_text() || arguments.kernel == "precomputed" || arguments.linear.bound ||
         (is_scale_free && !arguments.pca);
}

void add_steps(const TrainArguments& arguments, const std::optional<PcaOptions>& pca,
               std::span<const double> weights, SampleFile& samples, Model& model) {
  if (arguments.scale != "auto" || !needs_no_scaling(arguments)) {
    add_scaling(arguments.common, arguments.scale, weights, samples, model);
  }
  if (pca) add_pca(arguments.common, *pca, weights, samples, model);
  if (arguments.linear.polynomial) {
    const Polynomial polynomial{samples.x.columns(), *arguments.linear.polynomial};
    samples.x = polynomial.apply(samples.x.view());
    model.steps.emplace_back(polynomial);
  }
}

void repeat_steps(const TrainArguments& arguments, const Model& earlier, SampleFile& samples,
                  Model& model) {
  if (arguments.linear.polynomial || arguments.pca ||
      (arguments.scale != "auto" && (arguments.scale != "none" || !earlier.steps.empty()))) {
    throw OptionError(
        fmt::format("--model {} keeps the steps of its --warm-start, so --scale, --pca and "
                    "--polynomial do not apply",
                    arguments.model));
  }
  if (std::optional<Matrix> prepared = earlier.prepare(samples.x.view())) {
    samples.x = std::move(*prepared);
  }
  model.steps = earlier.steps;
}

void suit_defaults_to_targets(const TrainArguments& arguments, const SampleFile& samples,
                              std::span<const double> weights, SvmOptions& options) {
  if (!is_regressor(options.type) || arguments.scale == "none") return;
  const double unit = target_unit(samples.y, weights);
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
void suit_defaults_to_targets(const TrainArguments& arguments, const SampleFile& samples,
                              std::span<const double> weights, LinearOptions& options) {
  if (options.loss != Loss::epsilon_insensitive || options.penalty != Penalty::l2 ||
      options.bound || arguments.c || arguments.scale == "none") {
    return;
  }
  options.c = target_unit(samples.y, weights);
  if (options.c == 1) return;
  note(arguments.common,
       fmt::format("the targets vary by {:.4g}, so that is the default C", options.c));
}

void fit(const TrainArguments& arguments, TrainOptions options, const SampleFile& samples,
         std::span<const double> weights, const Model* earlier, Model& model) {
  if (arguments.gamma == "auto") {
    kernel_in(options)->gamma = 1 / std::max(1.0, static_cast<double>(samples.x.columns()));
  }
  auto* svm = std::get_if<SvmOptions>(&options);
  if (svm != nullptr) suit_defaults_to_targets(arguments, samples, weights, *svm);
  if (arguments.model == "linear-svr") {
    suit_defaults_to_targets(arguments, samples, weights,
                             std::get<LinearOptions>(std::get<LinearMethod>(options)));
  }
  const TrainingData data{samples.x.view(), samples.y, weights, model.class_names};
  const ProgressLine progress(arguments.common, "training");
  if (svm != nullptr) {
    model.svm =
        fit_svm(data, *svm, progress.execution(), earlier != nullptr ? &earlier->svm : nullptr);
  } else if (auto* knn = std::get_if<NeighborsOptions>(&options)) {
    if (!arguments.neighbors) knn->neighbors = std::min(knn->neighbors, samples.x.rows());
    model.neighbors = fit_neighbors(data, *knn, progress.execution());
  } else {
    model.linear = fit_linear(data, std::get<LinearMethod>(options), progress.execution(),
                              {.model = earlier != nullptr ? &earlier->linear : nullptr});
  }
}

}  // namespace

void train(const TrainArguments& arguments) {
  TrainOptions options = options_from(arguments);
  if (arguments.reads_text()) check_text_arguments(arguments, options);
  if (!arguments.reads_text()) add_class_weights(arguments, {}, options);
  std::optional<PcaOptions> pca;
  if (arguments.pca) pca = pca_options_from("--pca", *arguments.pca, arguments.seed);
  check_arguments(arguments);
  const TextOptions text = text_options_from(arguments.vocabulary);
  const std::optional<Model> earlier = read_earlier(arguments, options);
  Model model;
  SampleFile samples = read_training_data(arguments, options, model);
  const std::vector<double> weights = read_weights(arguments.weights, samples);

  samples.with_locations([&] {
    check_indices(samples);
    if (arguments.reads_text()) {
      add_class_weights(arguments, model.class_names, options);
      (arguments.lsa ? add_topic_features : add_text_features)(arguments, text, samples, model);
      note_empty_rows(arguments.common, samples);
    }
    // A stepwise rule's answer depends on its start, which means nothing after other steps.
    if (earlier && std::get_if<StepwiseOptions>(std::get_if<LinearMethod>(&options)) != nullptr) {
      repeat_steps(arguments, *earlier, samples, model);
    } else {
      add_steps(arguments, pca, weights, samples, model);
    }
    fit(arguments, options, samples, weights, earlier ? &*earlier : nullptr, model);
  });
  remember_layout(samples, model);
  samples = {};  // Its memory is needed for the file.
  write_output(arguments.output, to_bytes(model));

  if (const auto warning = model.warning()) warn(*warning);
  Report report = describe(model);
  report["seconds"] =
      model.visit([](const auto& learner) { return learner.parts().summary.seconds; });
  if (arguments.common.json || (arguments.output != "-" && !arguments.common.quiet)) {
    print_report(report, arguments.common.json);
  }
}

}  // namespace margent::cli
