// margent train
#include <unistd.h>

#include "describe.hpp"
#include "input.hpp"
#include "train_options.hpp"

namespace margent::cli {
namespace {

void check_arguments(const TrainArguments& arguments) {
  const std::string& scale = arguments.scale;
  if (scale != "auto" && scale != "none") {
    if (scale != "standard" && scale != "minmax") {
      throw OptionError(
          fmt::format("--scale must be auto, none, standard or minmax, got '{}'", scale));
    }
    if (arguments.kernel == "precomputed") {
      throw OptionError("--scale does not apply to --kernel precomputed");
    }
  }
  if (arguments.linear.polynomial && arguments.kernel.value_or("linear") != "linear") {
    throw OptionError("--polynomial does not apply to a kernel");
  }
  if (arguments.output == "-" && (arguments.common.json || isatty(STDOUT_FILENO) != 0)) {
    throw OptionError(
        "a model can go to standard output only if that is a pipe or a file, and without --json");
  }
  check_one_reads_stdin({arguments.common.data, arguments.weights, arguments.warm_start});
  check_output(arguments.output, {arguments.common.data, arguments.weights});
}

/// A file of weights reads as a LIBSVM file of labels alone.
std::vector<double> read_weights(const std::string& path, const SampleFile& samples) {
  if (path.empty()) return {};
  const SampleFile file = read_samples(path, {}, 1);
  file.with_locations([&] {
    if (file.x.columns() > 0) {
      throw DataError("a file of weights must have one number on each line");
    }
    check_weights(file.y, samples.y.size());
  });
  return file.y;
}

/// Scales the samples in place, and returns the steps that did so.
std::vector<Step> scale(const TrainArguments& arguments, SampleFile& samples,
                        std::span<const double> weights) {
  const bool automatic = arguments.scale == "auto";
  if (arguments.scale == "none" || arguments.kernel == "precomputed") return {};
  // Their fits are the same at any scale, and a bound is in the user's own units.
  if (automatic && (arguments.model == "least-squares" || arguments.model == "best-subset" ||
                    arguments.linear.bound)) {
    return {};
  }
  const MatrixView x = samples.x.view();
  const std::optional<Scaling> scaling =
      automatic ? choose_scaling(x, weights)
                : fit_scaling(x, scaling_type_named(arguments.scale), weights);
  if (!scaling) return {};
  if (automatic) {
    note(arguments.common, fmt::format("standardising {} of the {} features, as their ranges call "
                                       "for (--scale none keeps them)",
                                       scaling->features.size(), x.columns()));
  }
  samples.x = scaling->apply(x);
  return {*scaling};
}

std::vector<Step> prepare(const TrainArguments& arguments, SampleFile& samples,
                          std::span<const double> weights) {
  std::vector<Step> steps = scale(arguments, samples, weights);
  if (arguments.linear.polynomial) {
    const Polynomial polynomial{samples.x.columns(), *arguments.linear.polynomial};
    samples.x = polynomial.apply(samples.x.view());
    steps.emplace_back(polynomial);
  }
  return steps;
}

std::vector<Step> repeat_steps(const TrainArguments& arguments, const Model& earlier,
                               SampleFile& samples) {
  if (arguments.linear.polynomial ||
      (arguments.scale != "auto" && (arguments.scale != "none" || !earlier.steps.empty()))) {
    throw OptionError(fmt::format(
        "--model {} keeps the steps of its --warm-start, so --scale and --polynomial do not apply",
        arguments.model));
  }
  if (std::optional<Matrix> prepared = earlier.prepare(samples.x.view())) {
    samples.x = std::move(*prepared);
  }
  return earlier.steps;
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
  const TrainingData data{samples.x.view(), samples.y, weights};
  const ProgressLine progress(arguments.common, "training");
  if (svm != nullptr) {
    model.svm =
        fit_svm(data, *svm, progress.execution(), earlier != nullptr ? &earlier->svm : nullptr);
  } else {
    model.linear = fit_linear(data, std::get<LinearMethod>(options), progress.execution(),
                              {.model = earlier != nullptr ? &earlier->linear : nullptr});
  }
}

}  // namespace

void train(const TrainArguments& arguments) {
  const TrainOptions options = options_from(arguments);
  check_arguments(arguments);
  const std::optional<Model> earlier =
      arguments.warm_start.empty() ? std::nullopt : std::optional(read_model(arguments.warm_start));
  if (earlier && static_cast<bool>(earlier->svm) != std::holds_alternative<SvmOptions>(options)) {
    throw OptionError(
        fmt::format("--warm-start needs a model of the same kind as --model {}", arguments.model));
  }
  SampleFile samples = read_samples(arguments.common.data,
                                    {.first_index = arguments.common.first_index,
                                     .labels_optional = arguments.model == "one-class",
                                     .precomputed = arguments.kernel == "precomputed"},
                                    arguments.common.threads);
  const std::vector<double> weights = read_weights(arguments.weights, samples);

  Model model;
  const auto* linear = std::get_if<LinearMethod>(&options);
  samples.with_locations([&] {
    check_indices(samples);
    // A stepwise rule's answer depends on its start, which means nothing after other steps.
    const bool resumes =
        earlier && linear != nullptr && std::holds_alternative<StepwiseOptions>(*linear);
    model.steps =
        resumes ? repeat_steps(arguments, *earlier, samples) : prepare(arguments, samples, weights);
    fit(arguments, options, samples, weights, earlier ? &*earlier : nullptr, model);
  });
  model.notes[first_index_note] = std::to_string(samples.first_index);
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
