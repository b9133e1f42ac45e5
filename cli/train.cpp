// margent train
#include <unistd.h>

#include "describe.hpp"
#include "input.hpp"

namespace margent::cli {
namespace {

void read_class_weights(const std::vector<std::string>& words, SvmOptions& options) {
  for (const std::string_view word : words) {
    const std::size_t equals = word.find('=');
    const auto label = parse<double>(word.substr(0, equals));
    const auto weight =
        equals == std::string_view::npos ? std::nullopt : parse<double>(word.substr(equals + 1));
    if (word == "balanced") {
      options.balance_classes = true;
    } else if (!label || !weight || !options.class_weights.emplace(*label, *weight).second) {
      throw OptionError(fmt::format(
          "--class-weight must be 'balanced', or LABEL=WEIGHT with each label once, got '{}'",
          word));
    }
  }
}

SvmOptions options_from(const TrainArguments& arguments) {
  SvmOptions options = arguments.options;
  const SvmType type = options.type = svm_type_named(arguments.model);
  const KernelType kernel = options.kernel.type = kernel_type_named(arguments.kernel);
  const std::string this_model = "--model " + arguments.model;
  const std::string this_kernel = "--kernel " + arguments.kernel;
  std::string gamma = "scale";
  take(arguments.c, options.c, "--C", uses_c(type), this_model);
  take(arguments.nu, options.nu, "--nu", uses_nu(type), this_model);
  take(arguments.epsilon, options.epsilon, "--epsilon", type == SvmType::epsilon_svr, this_model);
  take(arguments.gamma, gamma, "--gamma", uses_gamma(kernel), this_kernel);
  take(arguments.degree, options.kernel.degree, "--degree", kernel == KernelType::polynomial,
       this_kernel);
  take(arguments.coef0, options.kernel.coef0, "--coef0", uses_coef0(kernel), this_kernel);
  options.tol = arguments.tol.value_or(options.tol);
  options.kernel.gamma = parse<double>(gamma);
  if (!options.kernel.gamma && gamma != "scale" && gamma != "auto") {
    throw OptionError(
        fmt::format("gamma must be a positive number, scale or auto, got '{}'", gamma));
  }
  read_class_weights(arguments.class_weights, options);
  options.validate();
  return options;
}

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
  const SampleFile file = read_samples(path, {});
  file.with_locations([&] {
    if (file.x.columns() > 0) {
      throw DataError("a file of weights must have one number on each line");
    }
    check_weights(file.y, samples.y.size());
  });
  return file.y;
}

void check_indices(const SampleFile& samples) {
  if (samples.row_with_zero && samples.first_index == 1) {
    throw DataError(*samples.row_with_zero, "there is an index 0, though --first-index is 1");
  }
  for (std::size_t row = 0; row < samples.serials.size(); ++row) {
    if (samples.serials[row] != static_cast<double>(row + 1)) {
      throw DataError(
          row, fmt::format(
                   "with a precomputed kernel, this sample must start with its serial number, 0:{}",
                   row + 1));
    }
  }
}

/// Scales the samples in place, and returns the steps that did so.
std::vector<Step> prepare(const TrainArguments& arguments, SampleFile& samples,
                          std::span<const double> weights) {
  const bool automatic = arguments.scale == "auto";
  if (arguments.scale == "none" || arguments.kernel == "precomputed") return {};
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

void suit_defaults_to_data(const TrainArguments& arguments, const SampleFile& samples,
                           std::span<const double> weights, SvmOptions& options) {
  if (arguments.gamma == "auto") {
    options.kernel.gamma = 1 / std::max(1.0, static_cast<double>(samples.x.columns()));
  }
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

}  // namespace

void train(const TrainArguments& arguments) {
  SvmOptions options = options_from(arguments);
  check_arguments(arguments);
  const std::optional<Model> earlier =
      arguments.warm_start.empty() ? std::nullopt : std::optional(read_model(arguments.warm_start));
  SampleFile samples = read_samples(
      arguments.common.data, {.first_index = arguments.common.first_index,
                              .labels_optional = options.type == SvmType::one_class,
                              .precomputed = options.kernel.type == KernelType::precomputed});
  const std::vector<double> weights = read_weights(arguments.weights, samples);

  Model model = samples.with_locations([&] {
    check_indices(samples);
    std::vector<Step> steps = prepare(arguments, samples, weights);
    suit_defaults_to_data(arguments, samples, weights, options);
    const ProgressLine progress(arguments.common, "training");
    return Model{std::move(steps),
                 fit_svm({samples.x.view(), samples.y, weights}, options, progress.execution(),
                         earlier ? &earlier->svm : nullptr)};
  });
  model.notes[first_index_note] = std::to_string(samples.first_index);
  samples = {};  // Its memory is needed for the file.
  write_output(arguments.output, to_bytes(model));

  if (const auto warning = model.svm.warning()) warn(*warning);
  Report report = describe(model);
  report["seconds"] = model.svm.parts().summary.seconds;
  if (arguments.common.json || (arguments.output != "-" && !arguments.common.quiet)) {
    print_report(report, arguments.common.json);
  }
}

}  // namespace margent::cli
