// The margent command: its options, its help and its exit status.
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <csignal>
#include <iostream>
#include <new>

#include "commands.hpp"
#include "flags.hpp"
#include "margent/error.hpp"
#include "output.hpp"

namespace margent::cli {
namespace {

enum ExitStatus { done = 0, failed = 1, bad_usage = 2, interrupted = 130 };

/// CLI11 would take an empty word, as from an unset shell variable, to mean the default.
void refuse_empty_words(std::span<char* const> words) {
  for (std::size_t i = 1; i < words.size(); ++i) {
    if (*words[i] == '\0') {
      throw OptionError(fmt::format("the argument after {} is empty", words[i - 1]));
    }
  }
}

void add_common(CLI::App& command, CommonArguments& common) {
  command
      .add_option("DATA", common.data,
                  "A LIBSVM file: plain, gzip, bzip2 or xz; - is standard input")
      ->required()
      ->type_name("");
  command
      .add_option("--first-index", common.first_index,
                  "The first feature's index, 0 or 1 [as in training, or 0 if the file has one]")
      ->transform(whole_number(0, 1))
      ->type_name("N");
  command.add_option("--threads", common.threads, "It never changes the result [every core]")
      ->transform(whole_number(1, 4096))
      ->type_name("N");
  add_output_flags(command, common);
}

void add_model(CLI::App& command, std::string& model) {
  command.add_option("MODEL", model, "A model file; - is standard input")
      ->required()
      ->type_name("");
}

void add_train(CLI::App& app, TrainArguments& arguments) {
  CLI::App& command = *app.add_subcommand("train", "Fit a model to labelled samples");
  command
      .add_option("-o,--output", arguments.output, "The model file to write; - is standard output")
      ->required()
      ->transform(plain_output)
      ->type_name("MODEL");
  add_common(command, arguments.common);

  const OptionAdder option{command};
  SvmOptions& options = arguments.options;
  option("Model", "--model", arguments.model, "NAME",
         "svc, nu-svc, svr, nu-svr or one-class [svc]");
  option("Model", "--scale", arguments.scale, "HOW",
         "auto, none, standard or minmax; kept in the model [auto]");
  option("Model", "--C", arguments.c, "X", "The price of an error; inf asks for a hard margin [1]");
  option("Model", "--nu", arguments.nu, "X",
         "The largest share of margin errors, for nu-* and one-class [0.5]");
  option("Model", "--epsilon", arguments.epsilon, "X",
         "Errors up to this size cost nothing, for svr [0.1]");
  option("Model", "--class-weight", arguments.class_weights, "LABEL=X",
         "Weigh a class more or less, or 'balanced'; may be repeated")
      ->allow_extra_args(false);
  option("Model", "--weights", arguments.weights, "FILE",
         "A weight for each sample, one to a line");
  command
      .add_flag("--probability", options.probability,
                "Calibrate class probabilities, by five more fits")
      ->group("Model");
  option("Model", "--seed", options.seed, "N",
         "Shuffles the folds for --probability; nothing else is random [0]")
      ->transform(whole_number(0, UINT64_MAX));
  option("Kernel", "--kernel", arguments.kernel, "NAME",
         "rbf, linear, poly, sigmoid or precomputed [rbf]");
  option("Kernel", "--gamma", arguments.gamma, "X",
         "A number, scale = 1/(features × variance), or auto = 1/features [scale]");
  option("Kernel", "--degree", arguments.degree, "N", "For poly [3]")
      ->transform(whole_number(0, 1000));
  option("Kernel", "--coef0", arguments.coef0, "X", "For poly and sigmoid [0]");
  option("Solver", "--tol", arguments.tol, "X", "The optimality gap at which to stop [0.001]");
  option("Solver", "--time-limit", options.time_limit, "SECONDS",
         "Stop then, and keep the model reached so far");
  option("Solver", "--max-iter", options.max_iterations, "N",
         "The same, after this many steps for each pair of classes")
      ->transform(whole_number(1, UINT64_MAX));
  option("Solver", "--cache-size", options.cache_size, "MIB", "Memory for kernel values [200]");
  option("Solver", "--warm-start", arguments.warm_start, "MODEL",
         "Start from a model of the same rows, or of the first of them");
  command
      .add_flag_callback(
          "--no-shrinking", [&] { options.shrinking = false; }, "Never set settled samples aside")
      ->group("Solver");
  command.footer(R"(Examples:
  margent train train.svm -o my.model
  margent train train.svm.gz -o my.model --C 10 --gamma 0.5 --probability
  margent train prices.svm -o prices.model --model svr
  sort -R train.svm | margent train - -o my.model --class-weight balanced)");
  command.callback([&] { train(arguments); });
}

void add_predict(CLI::App& app, PredictArguments& arguments) {
  CLI::App& command = *app.add_subcommand("predict", "Write a prediction for each sample, as CSV");
  add_model(command, arguments.model);
  command.add_option("-o,--output", arguments.output, "The file to write [standard output]")
      ->transform(plain_output)
      ->type_name("OUT.csv");
  command.add_flag("--probability", arguments.probability,
                   "Add each class's probability; train with it too");
  command.add_flag("--decision-values", arguments.decision_values,
                   "Add the decision value of each pair of classes");
  add_common(command, arguments.common);
  command.footer(R"(The samples need no labels.

Examples:
  margent predict my.model new.svm
  margent predict my.model new.svm --probability -o answers.csv)");
  command.callback([&] { predict(arguments); });
}

void add_evaluate(CLI::App& app, EvaluateArguments& arguments) {
  CLI::App& command = *app.add_subcommand("evaluate", "Score a model on labelled samples");
  add_model(command, arguments.model);
  add_common(command, arguments.common);
  command.footer(R"(Examples:
  margent evaluate my.model test.svm
  margent evaluate my.model test.svm.xz --json)");
  command.callback([&] { evaluate(arguments); });
}

void add_inspect(CLI::App& app, InspectArguments& arguments) {
  CLI::App& command =
      *app.add_subcommand("inspect", "Describe a model, and how near the optimum it is");
  add_model(command, arguments.model);
  command.add_flag("--json", arguments.json, "Print the description as one JSON object");
  command.footer(R"(Examples:
  margent inspect my.model
  margent inspect my.model --json)");
  command.callback([&] { inspect(arguments); });
}

int run(int count, char** words) {
  CLI::App app("Fast, exact support vector machines.", "margent");
  app.set_version_flag("--version", fmt::format("margent {}", version()));
  app.require_subcommand(0, 1);
  app.footer(R"(Examples:
  margent train train.svm -o my.model
  margent evaluate my.model test.svm
  margent stream events.csv --target fraud
  margent train --help

Exit status: 0 done, 1 bad data or a failed run, 2 bad usage, 130 interrupted.)");
  TrainArguments for_train;
  PredictArguments for_predict;
  EvaluateArguments for_evaluate;
  InspectArguments for_inspect;
  StreamArguments for_stream;
  add_train(app, for_train);
  add_predict(app, for_predict);
  add_evaluate(app, for_evaluate);
  add_inspect(app, for_inspect);
  add_stream(app, for_stream);
  refuse_empty_words({words, words + count});
  try {
    app.parse(count, words);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    const auto chosen = app.get_subcommands();
    throw OptionError(fmt::format("{}; see 'margent {}--help'", error.what(),
                                  chosen.empty() ? "" : chosen[0]->get_name() + " "));
  }
  if (!app.get_subcommands().empty()) return done;
  std::cerr << app.help();
  return bad_usage;
}

// Nothing is written until the end, and then signals wait, so there is nothing to clean up.
// `stream`, which writes as it goes, has its own handler.
void stop_at_once(int /*signal*/) {
  constexpr std::string_view notice = "\nmargent: interrupted\n";
  [[maybe_unused]] const auto written = write(STDERR_FILENO, notice.data(), notice.size());
  _exit(interrupted);
}

int fail(const char* cause, ExitStatus status) {
  std::cerr << "margent: error: " << cause << '\n';
  return status;
}

}  // namespace
}  // namespace margent::cli

int main(int count, char** words) {
  using namespace margent::cli;
  std::signal(SIGINT, stop_at_once);
  std::signal(SIGXFSZ, SIG_IGN);  // A file size limit is then an ordinary write error.
  try {
    return run(count, words);
  } catch (const margent::OptionError& error) {
    return fail(error.what(), bad_usage);
  } catch (const margent::Cancelled&) {
    std::cerr << "margent: interrupted\n";
    return interrupted;
  } catch (const std::bad_alloc&) {
    return fail("out of memory", failed);
  } catch (const std::exception& error) {
    return fail(error.what(), failed);
  }
}
