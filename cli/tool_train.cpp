// margent svm-train and margent liblinear-train
#include <cmath>
#include <filesystem>

#include "input.hpp"
#include "margent/libsvm_tools.hpp"
#include "margent/metrics.hpp"
#include "output.hpp"
#include "tools.hpp"

namespace margent::cli {
namespace {

SvmOptions libsvm_options_from(const ToolArguments& arguments) {
  constexpr std::array types{SvmType::c_svc, SvmType::nu_svc, SvmType::one_class,
                             SvmType::epsilon_svr, SvmType::nu_svr};
  SvmOptions options;
  Kernel& kernel = options.kernel;
  options.type = types.at(arguments.whole('s', 0, 4).value_or(0));
  kernel.type = static_cast<KernelType>(arguments.whole('t', 0, 4).value_or(2));
  const std::string of_kernel = fmt::format("the {} kernel", name_of(kernel.type));
  const auto take = [&](char letter, double& option, bool applies, std::string_view subject) {
    const double value = arguments.number(letter).value_or(option);
    if (arguments.uses(letter, applies, subject)) option = value;
  };
  double gamma = 0;  // As in LIBSVM, this stands for the default.
  take('g', gamma, uses_gamma(kernel.type), of_kernel);
  if (gamma != 0) kernel.gamma = gamma;
  take('r', kernel.coef0, uses_coef0(kernel.type), of_kernel);
  if (arguments.uses('d', kernel.type == KernelType::polynomial, of_kernel)) {
    kernel.degree = arguments.whole('d', 0, 1000).value_or(kernel.degree);
  }
  const std::string_view type = name_of(options.type);
  take('c', options.c, uses_c(options.type), type);
  take('n', options.nu, uses_nu(options.type), type);
  take('p', options.epsilon, options.type == SvmType::epsilon_svr, type);
  if (arguments.uses('w', is_classifier(options.type), type)) {
    options.class_weights = arguments.class_weights();
  }
  options.tol = arguments.number('e').value_or(options.tol);
  options.cache_size = arguments.number('m').value_or(100);
  options.shrinking = arguments.whole('h', 0, 1) != 0;
  options.validate();
  options.probability = arguments.whole('b', 0, 1) == 1;
  return options;
}

LiblinearOptions liblinear_options_from(const ToolArguments& arguments) {
  LiblinearOptions options;
  options.solver = arguments.whole('s', 0, 21).value_or(arguments.has('C') ? 2 : 1);
  const LiblinearSolver& solver = liblinear_solver(options.solver);
  const std::string subject = fmt::format("solver {}", solver.number);
  const auto take = [&](char letter, double& option, bool applies) {
    const double value = arguments.number(letter).value_or(option);
    if (arguments.uses(letter, applies, subject)) option = value;
  };
  take('c', options.c, !solver.is_one_class());
  take('p', options.epsilon, solver.regresses());
  take('n', options.nu, solver.is_one_class());
  take('B', options.bias, true);
  if (arguments.uses('w', solver.classifies(), subject)) {
    options.class_weights = arguments.class_weights();
  }
  options.tolerance = arguments.number('e');
  options.free_bias = arguments.has('R');
  options.validate();
  return options;
}

/// By default, the data's name with ".model", in the current folder.
std::string model_path(const ToolArguments& arguments) {
  const std::vector<std::string>& files = arguments.files();
  if (files.size() == 1 && files[0] == "-") {
    throw OptionError("data from standard input needs a name for the model");
  }
  const std::string path = plain_output(
      files.size() > 1 ? files[1] : std::filesystem::path(files[0]).filename().string() + ".model");
  check_output(path, {files[0]});
  return path;
}

std::string result_lines(const ToolFit<LibsvmModel>& fit) {
  std::string text;
  for (const MachineReport& machine : fit.machines) {
    text += fmt::format("optimization finished, #iter = {}\n", machine.iterations);
    if (machine.nu) text += fmt::format("nu = {:f}\n", *machine.nu);
    if (machine.c) text += fmt::format("C = {:f}\n", *machine.c);
    if (machine.epsilon) text += fmt::format("epsilon = {:f}\n", *machine.epsilon);
    text += fmt::format("obj = {:f}, rho = {:f}\nnSV = {}, nBSV = {}\n", machine.objective,
                        *machine.rho, *machine.support_vectors, machine.bounded_vectors);
  }
  const LibsvmModel& model = fit.model;
  if (is_classifier(model.type)) {
    return text + fmt::format("Total nSV = {}\n", model.vectors.rows());
  }
  return model.prob_a.empty() ? text
                              : text + fmt::format("{} {:g}\n", noise_model_words, model.prob_a[0]);
}

std::string result_lines(const ToolFit<LiblinearModel>& fit) {
  std::string text;
  for (const MachineReport& machine : fit.machines) {
    text += fmt::format("optimization finished, #iter = {}\nObjective value = {:f}\n",
                        machine.iterations, machine.objective);
    if (machine.support_vectors) text += fmt::format("nSV = {}\n", *machine.support_vectors);
    if (machine.rho) text += fmt::format("rho = {:f}\n", *machine.rho);
    if (machine.nonzero_weights) {
      text += fmt::format(
          "#nonzeros/#features = {}/{}\n", *machine.nonzero_weights,
          fit.model.features + 1 - fit.model.first_index() + (fit.model.bias >= 0 ? 1 : 0));
    }
  }
  return text;
}

std::optional<std::size_t> folds_from(const ToolArguments& arguments) {
  return arguments.whole('v', 2, INT32_MAX);
}

/// Runs `work(execution)` under a line of progress.
template <class Work>
auto with_progress(const ToolArguments& arguments, const SampleFile& samples, Work work) {
  const ProgressLine progress({.quiet = arguments.has('q')}, "training");
  return samples.with_locations([&] { return work(progress.execution()); });
}

template <class Options>
void report_cross_validation(const ToolArguments& arguments, const SampleFile& samples,
                             const Options& options, bool regresses) {
  const std::size_t folds = *folds_from(arguments);
  if (folds > samples.y.size()) warn("there are more folds than samples, so each sample is a fold");
  const ToolPredictions held_out =
      with_progress(arguments, samples, [&](const Execution& execution) {
        return cross_validate(samples, options, folds, execution);
      });
  for (const std::string& warning : held_out.warnings) warn(warning);
  write_output("-", regresses
                        ? fmt::format("Cross Validation Mean squared error = {:g}\n"
                                      "Cross Validation Squared correlation coefficient = {:g}\n",
                                      mean_squared_error(samples.y, held_out.values),
                                      squared_correlation(samples.y, held_out.values))
                        : fmt::format("Cross Validation Accuracy = {:g}%\n",
                                      100 * accuracy(samples.y, held_out.values)));
}

/// Trains, saves and reports or, with -v, only cross-validates.
template <class Options, class Train>
void run_training(const ToolArguments& arguments, const Options& options, LibsvmOptions reading,
                  bool regresses, Train train) {
  const std::string& data = arguments.files()[0];
  if (folds_from(arguments)) {
    reading.labels_optional = false;
    return report_cross_validation(arguments, read_samples(data, reading), options, regresses);
  }
  const std::string path = model_path(arguments);
  const SampleFile samples = read_samples(data, reading);
  const auto fit = with_progress(arguments, samples, [&](const Execution& execution) {
    return train(samples, options, execution);
  });
  write_output(path, to_text(fit.model));
  for (const std::string& warning : fit.warnings) warn(warning);
  if (!arguments.has('q')) write_results(result_lines(fit), path == "-");
}

void svm_train(const ToolArguments& arguments) {
  const SvmOptions options = libsvm_options_from(arguments);
  run_training(arguments, options,
               {.columns = 1,
                .labels_optional = options.type == SvmType::one_class,
                .precomputed = options.kernel.type == KernelType::precomputed},
               is_regressor(options.type), train_libsvm);
}

void search_parameters(const ToolArguments& arguments, const LiblinearOptions& options,
                       bool regresses) {
  LiblinearSearch search{folds_from(arguments).value_or(5), arguments.number('c')};
  if (regresses && arguments.number('p') > 0) search.highest_epsilon = options.epsilon;
  search.on_point = [&](const SearchPoint& point) {
    if (arguments.has('q')) return;
    const double log2c = std::log2(point.c);
    write_output("-", regresses
                          ? fmt::format("log2c={:7.2f}\tp={:7.2f}\tMean squared error={:g}\n",
                                        log2c, point.epsilon, point.score)
                          : fmt::format("log2c={:7.2f}\trate={:g}\n", log2c, 100 * point.score));
  };
  const SampleFile samples = read_samples(arguments.files()[0], {.columns = 1});
  const SearchPoint best =
      samples.with_locations([&] { return search_liblinear(samples, options, search); });
  write_output("-", regresses ? fmt::format("Best C = {:g} Best p = {:g}  CV MSE = {:g}\n", best.c,
                                            best.epsilon, best.score)
                              : fmt::format("Best C = {:g}  CV accuracy = {:g}%\n", best.c,
                                            100 * best.score));
}

void liblinear_train(const ToolArguments& arguments) {
  const LiblinearOptions options = liblinear_options_from(arguments);
  const LiblinearSolver& solver = liblinear_solver(options.solver);
  if (arguments.has('C')) return search_parameters(arguments, options, solver.regresses());
  run_training(arguments, options, {.columns = 1, .labels_optional = solver.is_one_class()},
               solver.regresses(), train_liblinear);
}

constexpr std::string_view training_files = "DATA [MODEL]";
constexpr ToolFlag weight_flag{'w', "X", "Multiply C for that class by X, as in -w1 5 -w-1 2"};
constexpr ToolFlag folds_flag{'v', "N",
                              "Print the score of N-fold cross-validation, and save no model"};
constexpr ToolFlag cost_flag{'c', "X", "C, the price of an error [1]"};
constexpr ToolFlag tube_flag{'p', "X", "Epsilon, the error that costs a regression nothing [0.1]"};

}  // namespace

Tool svm_train_tool() {
  return {"svm-train",
          "Train a kernel SVM, with LIBSVM's flags and model file",
          training_files,
          {{'s', "TYPE", "0 C-SVC, 1 nu-SVC, 2 one-class, 3 epsilon-SVR, 4 nu-SVR [0]"},
           {'t', "KERNEL", "0 linear, 1 polynomial, 2 RBF, 3 sigmoid, 4 precomputed [2]"},
           {'d', "N", "The polynomial's degree [3]"},
           {'g', "X", "Gamma [1 / the highest index]"},
           {'r', "X", "The polynomial's or the sigmoid's coef0 [0]"},
           cost_flag,
           {'n', "X", "Nu, for types 1, 2 and 4 [0.5]"},
           tube_flag,
           {'m', "MIB", "Memory for kernel values [100]"},
           {'e', "X", "The optimality gap at which to stop [0.001]"},
           {'h', "0|1", "Set aside the samples that seem settled [1]"},
           {'b', "0|1", "Also fit probabilities [0]"},
           weight_flag,
           folds_flag,
           quiet_flag},
          svm_train};
}

Tool liblinear_train_tool() {
  return {"liblinear-train",
          "Train a linear model, with LIBLINEAR's flags and model file",
          training_files,
          {{'s', "SOLVER",
            "The problem to solve [1]\n"
            "0, 7 logistic    1, 2 squared hinge    3 hinge    4 Crammer and Singer\n"
            "5 squared hinge and 6 logistic, with an L1 penalty\n"
            "11, 12 squared SVR    13 SVR    21 one-class"},
           cost_flag,
           tube_flag,
           {'n', "X", "Nu, for one-class [0.5]"},
           {'e', "X",
            "The tolerance; lower comes nearer the optimum\n"
            "[0.01 for 0, 2, 5, 6 and 21; 0.0001 for 11; else 0.1]"},
           {'B', "X", "Add a feature of this value to each sample, unless it is negative [-1]"},
           {'R', "", "With -B 1, leave that feature out of the penalty; for 0, 2, 5, 6 and 11"},
           weight_flag,
           folds_flag,
           {'C', "", "Search C from -c up, for 0 and 2 (the default), and with -p down for 11"},
           quiet_flag},
          liblinear_train};
}

}  // namespace margent::cli
