#include "train_options.hpp"

#include "describe.hpp"
#include "given_flags.hpp"
#include "input.hpp"
#include "margent/cells.hpp"
#include "model_flags.hpp"

namespace margent::cli {
namespace {

template <class T, class Option>
void set(const std::optional<T>& given, Option& option) {
  if (given) option = T{*given};
}

/// The command line has hyphens where the library's names have underscores.
template <class Enum>
void set_named(std::optional<std::string> given, Enum& option) {
  if (!given) return;
  std::replace(given->begin(), given->end(), '-', '_');
  read_name(*given, option);
}

template <class Options>
void read_class_weights(const std::vector<std::string>& words, std::span<const std::string> names,
                        Options& options) {
  const NameIndex classes(names);
  for (const std::string_view word : words) {
    const std::size_t equals = word.rfind('=');
    const std::string name(word.substr(0, equals));
    const double label = names.empty() ? parse<double>(name).value_or(NAN)
                                       : std::optional<double>(classes.find(name)).value_or(NAN);
    const auto weight =
        equals == std::string_view::npos ? std::nullopt : parse<double>(word.substr(equals + 1));
    if (word == "balanced") {
      options.balance_classes = true;
    } else if (std::isnan(label) && weight && !names.empty()) {
      throw DataError(
          fmt::format("a weight is given for {}, which is not among the labels", in_quotes(name)));
    } else if (std::isnan(label) || !weight ||
               !options.class_weights.emplace(label, *weight).second) {
      throw OptionError(fmt::format(
          "--class-weight must be 'balanced', or LABEL=WEIGHT with each label once, got '{}'",
          word));
    }
  }
  options.validate();
}

void read_kernel(const TrainArguments& arguments, Kernel& kernel) {
  const std::string gamma = take_kernel_flags(arguments, kernel).value_or("scale");
  kernel.gamma = parse<double>(gamma);
  if (!kernel.gamma && gamma != "scale" && gamma != "auto") {
    throw OptionError(
        fmt::format("gamma must be a positive number, scale or auto, got '{}'", gamma));
  }
}

void read_own(const TrainArguments& arguments, SvmOptions& options) {
  options.type = svm_type_named(arguments.model);
  read_kernel(arguments, options.kernel);
  set(arguments.c, options.c);
  set(arguments.nu, options.nu);
  set(arguments.epsilon, options.epsilon);
  set(arguments.cache_size, options.cache_size);
  set(arguments.seed, options.seed);
  if (!arguments.tune) options.time_limit = arguments.time_limit;
  options.probability = arguments.probability;
  options.shrinking = !arguments.no_shrinking;
}

template <class Options>
void read_penalty(const TrainArguments& arguments, Options& options) {
  set_named(arguments.linear.penalty, options.penalty);
  const std::string subject = fmt::format("--penalty {}", name_of(options.penalty));
  take(arguments.linear.l1_ratio, options.l1_ratio, "--l1-ratio",
       options.penalty == Penalty::elastic_net, subject);
  take(arguments.linear.alpha, options.alpha, "--alpha", options.penalty != Penalty::none, subject);
  set(arguments.seed, options.seed);
}

void read_own(const TrainArguments& arguments, LinearOptions& options) {
  const LinearArguments& linear = arguments.linear;
  read_penalty(arguments, options);
  set_named(linear.loss, options.loss);
  if (name_of(options) != arguments.model) {
    throw OptionError(
        fmt::format("--loss {} does not apply to --model {}", *linear.loss, arguments.model));
  }
  if (linear.bound && (linear.alpha || arguments.c)) {
    throw OptionError("--bound takes the place of --alpha and --C");
  }
  take(arguments.c, options.c, "--C", options.penalty != Penalty::none, "--penalty none");
  if (options.c == HUGE_VAL && options.loss == Loss::logistic) {
    options.c = 1;
    options.penalty = Penalty::none;
  }
  set(arguments.epsilon, options.epsilon);
  take(linear.intercept_scaling, options.intercept_scaling, "-B", !linear.no_intercept,
       "--no-intercept");
  options.bound = linear.bound;
  options.positive = linear.positive;
  if (options.penalty == Penalty::l0 && !linear.bound && !linear.alpha) {
    throw OptionError(
        "--model best-subset needs --bound, the most features, or --alpha, the price of each");
  }
}

void read_own(const TrainArguments& arguments, StepwiseOptions& options) {
  const LinearArguments& linear = arguments.linear;
  read_penalty(arguments, options);
  read_kernel(arguments, options.kernel);
  if (options.kernel.type != KernelType::linear) options.form = Form::dual;
  set_named(linear.form, options.form);
  set_named(linear.variant, options.variant);
  take(arguments.cache_size, options.cache_size, "--cache-size", options.form == Form::dual,
       "--form primal");
  set(linear.shuffle, options.shuffle);
  options.eta = linear.eta;
  options.record = linear.record;
  options.novikoff = linear.novikoff;
}

void read_own(const TrainArguments& arguments, LayerOptions& options) {
  set_named(arguments.linear.activation, options.activation);
  set_named(arguments.linear.norm, options.norm);
  set(arguments.linear.alpha, options.alpha);
  if (arguments.probability && options.activation > LayerActivation::sigmoid) {
    throw OptionError("--probability needs --activation softmax or sigmoid");
  }
}

template <class Options>
void read_options(const TrainArguments& arguments, Options& options) {
  read_own(arguments, options);
  if constexpr (!std::is_same_v<Options, SvmOptions>) {
    options.fit_intercept = !arguments.linear.no_intercept;
  }
  set(arguments.tol, options.tol);
  set(arguments.max_iterations, options.max_iterations);
  options.validate();
}

NeighborsOptions neighbors_options_from(const TrainArguments& arguments) {
  NeighborsOptions options;
  options.task = neighbors_task_named(arguments.model);
  set(arguments.neighbors, options.neighbors);
  options.by_distance = arguments.votes == "distance";
  if (!options.by_distance && arguments.votes.value_or("uniform") != "uniform") {
    throw OptionError(
        fmt::format("--votes must be uniform or distance, got '{}'", *arguments.votes));
  }
  const std::string metric =
      arguments.metric.value_or(arguments.reads_text() ? "cosine" : "euclidean");
  std::optional<double> power = parse<double>(metric);
  for (const auto& [name, known] : minkowski_metrics) {
    if (name == metric) power = known;
  }
  if (!power && metric != "cosine") {
    throw OptionError(fmt::format(
        "--metric must be euclidean, manhattan, chebyshev, cosine or a number, got '{}'", metric));
  }
  if (!power) options.metric = NeighborsMetric::cosine;
  set(power, options.p);
  options.validate();
  return options;
}

}  // namespace

TrainOptions options_from(const TrainArguments& arguments) {
  check_flags(arguments);
  if (arguments.model.starts_with("knn")) return neighbors_options_from(arguments);
  if (std::optional<LinearMethod> method = linear_method_named(arguments.model)) {
    std::visit([&](auto& options) { read_options(arguments, options); }, *method);
    return *method;
  }
  SvmOptions options;
  read_options(arguments, options);
  return options;
}

std::optional<TableTask> task_asked(const TrainArguments& arguments) {
  if (arguments.task == "classification") return TableTask::classification;
  if (arguments.task == "regression") return TableTask::regression;
  if (arguments.task) {
    throw OptionError(
        fmt::format("--task must be classification or regression, got '{}'", *arguments.task));
  }
  if (!arguments.table.target || arguments.reads_text()) return std::nullopt;
  const TuningArguments& tuning = arguments.tuning;
  if (arguments.probability || !arguments.class_weights.empty()) return TableTask::classification;
  if (arguments.epsilon || !tuning.epsilons.empty()) return TableTask::regression;
  if (!tuning.scoring) return std::nullopt;
  return is_for_classes(scoring_from(*tuning.scoring)) ? TableTask::classification
                                                       : TableTask::regression;
}

Scoring scoring_from(std::string name) {
  std::ranges::replace(name, '-', '_');
  return scoring_named(name);
}

void add_class_weights(const TrainArguments& arguments, std::span<const std::string> class_names,
                       TrainOptions& options) {
  const auto add = [&](auto& own) {
    read_class_weights(arguments.class_weights, class_names, own);
  };
  if (auto* svm = std::get_if<SvmOptions>(&options)) add(*svm);
  if (auto* method = std::get_if<LinearMethod>(&options)) std::visit(add, *method);
}

bool trains_classifier(const TrainOptions& options) {
  if (const auto* svm = std::get_if<SvmOptions>(&options)) return is_classifier(svm->type);
  if (const auto* method = std::get_if<LinearMethod>(&options)) return is_classifier(*method);
  return std::get<NeighborsOptions>(options).task == NeighborsTask::classify;
}

Kernel* kernel_in(TrainOptions& options) {
  if (auto* svm = std::get_if<SvmOptions>(&options)) return &svm->kernel;
  auto* stepwise = std::get_if<StepwiseOptions>(std::get_if<LinearMethod>(&options));
  return stepwise != nullptr ? &stepwise->kernel : nullptr;
}

}  // namespace margent::cli
