// The options of margent stream: their help, and the learner that they ask for.
#include "stream_options.hpp"

#include "flags.hpp"
#include "given_flags.hpp"
#include "output.hpp"

namespace margent::cli {
namespace {

void add_learner_options(const OptionAdder& option, StreamArguments& arguments) {
  option("Learner", "--model", arguments.model, "NAME",
         "adaptive, svc, svr or knn [adaptive, or the one that the other options fit]");
  option("Learner", "--window", arguments.window, "N", "The most samples to hold [1000]")
      ->transform(whole_number(1, max_window));
  option("Learner", "--max-age", arguments.max_age, "T",
         "Forget older samples; in the units of --time, seconds for dates, or else rows");
  option("Learner", "--half-life", arguments.half_life, "T",
         "Halve a sample's weight in this time");
  option("Learner", "--scale", arguments.scale, "HOW", "standard or none [standard]");
  option("Learner", "--C", arguments.c, "X", "The price of an error [1]");
  option("Learner", "--epsilon", arguments.epsilon, "X",
         "Errors up to this size cost nothing, for svr [0.1]");
  option("Learner", "--kernel", arguments.kernel, "NAME", "rbf, linear, poly or sigmoid [rbf]");
  option("Learner", "--gamma", arguments.gamma, "X",
         "A number, or scale = 1/(the scaled features' total variance) [scale]");
  option("Learner", "--degree", arguments.degree, "N", "For poly [3]")
      ->transform(whole_number(0, 1000));
  option("Learner", "--coef0", arguments.coef0, "X", "For poly and sigmoid [0]");
  option("Learner", "--neighbors", arguments.neighbors, "N", "For knn [5]")
      ->transform(whole_number(1, max_window));
  option("Budgets", "--budget", arguments.budget, "B", "The most kernel values for a prediction")
      ->transform(whole_number(1, max_budget));
  option("Budgets", "--policy", arguments.policy, "NAME",
         "How to meet it: project, or newest [project]");
  option("Budgets", "--update-work", arguments.update_work, "N",
         "The most operations for an update; a million take about 0.1 ms")
      ->transform(whole_number(1, UINT64_MAX));
  option("Budgets", "--tol", arguments.tol, "X", "The optimality gap to restore [0.001]");
  option("Budgets", "--cache-size", arguments.cache_size, "MIB", "Memory for kernel values [32]");
}

OnlineType implied_type(const StreamArguments& a) {
  if (a.epsilon) return OnlineType::svr;
  if (a.neighbors) return OnlineType::knn;
  const bool tuned = a.window || a.max_age || a.half_life || a.scale || a.c || a.kernel ||
                     a.gamma || a.degree || a.coef0 || a.budget || a.policy || a.tol ||
                     a.cache_size;
  return tuned ? OnlineType::svc : OnlineType::adaptive;
}

void take_kernel(const StreamArguments& arguments, Kernel& kernel) {
  const std::optional<std::string> gamma = take_kernel_flags(arguments, kernel);
  if (!gamma) return;
  kernel.gamma = parse<double>(*gamma);
  if (!kernel.gamma && gamma != "scale") {
    throw OptionError(fmt::format("gamma must be a positive number or scale, got '{}'", *gamma));
  }
}

}  // namespace

OnlineOptions options_from(const StreamArguments& arguments, const OnlineOptions* saved) {
  OnlineOptions options = saved ? *saved : OnlineOptions{.type = implied_type(arguments)};
  if (arguments.model) options.type = online_type_named(*arguments.model);
  const OnlineType type = options.type;
  const std::string subject = fmt::format("--model {}", name_of(type));
  const bool svm = type == OnlineType::svc || type == OnlineType::svr;
  const bool tunable = type != OnlineType::adaptive;
  std::optional<std::string> word;
  take(arguments.window, options.window, "--window", tunable, subject);
  take(arguments.max_age, options.max_age, "--max-age", tunable, subject);
  take(arguments.half_life, options.half_life, "--half-life", tunable, subject);
  take(arguments.budget, options.budget, "--budget", tunable, subject);
  take(arguments.c, options.c, "--C", svm, subject);
  take(arguments.tol, options.tol, "--tol", svm, subject);
  take(arguments.cache_size, options.cache_size, "--cache-size", svm, subject);
  take(arguments.epsilon, options.epsilon, "--epsilon", type == OnlineType::svr, subject);
  take(arguments.neighbors, options.neighbors, "--neighbors", type == OnlineType::knn, subject);
  take(arguments.update_work, options.update_work, "--update-work", type != OnlineType::knn,
       subject);
  take(arguments.kernel, word, "--kernel", svm, subject);
  take(arguments.gamma, word, "--gamma", svm, subject);
  take(arguments.policy, word, "--policy", svm && options.budget,
       svm ? "a model with no --budget" : subject);
  take(arguments.scale, word, "--scale", tunable, subject);
  take_kernel(arguments, options.kernel);
  if (arguments.policy) options.policy = budget_policy_named(*arguments.policy);
  if (arguments.scale) {
    if (arguments.scale != "standard" && arguments.scale != "none") {
      throw OptionError(
          fmt::format("--scale must be standard or none, got '{}'", *arguments.scale));
    }
    options.scale = arguments.scale == "standard";
  }
  if (saved && options != *saved) {
    throw OptionError(fmt::format(
        "{0} was saved with other options, which 'margent inspect {0}' shows; leave these out, or "
        "name a new --state",
        arguments.state));
  }
  options.validate();
  return options;
}

void add_stream(CLI::App& app, StreamArguments& arguments) {
  CLI::App& command =
      *app.add_subcommand("stream", "Predict each sample of a stream, then learn it");
  command
      .add_option("DATA", arguments.common.data,
                  "A CSV or LIBSVM file: plain, gzip, bzip2 or xz; - is standard input")
      ->required()
      ->type_name("");
  const OptionAdder option{command};
  option("Options", "--state", arguments.state, "FILE",
         "Resume from this file if it is there, and keep saving to it");
  option("Options", "-o,--output", arguments.output, "OUT.csv",
         "Write each prediction as it is made; - is standard output")
      ->transform(plain_output);
  option("Options", "--delay", arguments.delay, "N", "Each label arrives this many rows late [0]")
      ->transform(whole_number(0, max_window));
  option("Options", "--every", arguments.every, "N", "Show the score of each N rows [1000]")
      ->transform(whole_number(1, max_window));
  add_report_flag(command, arguments.common);
  add_output_flags(command, arguments.common);

  TableArguments& table = arguments.table;
  option("Input", "--target", table.target, "COLUMN",
         "The labels, by name or by number from 1 [the last]");
  option("Input", "--time", table.time, "COLUMN", "Each row's date: a number, or as in ISO 8601");
  add_table_flags(command, table, {"--ignore", "--decimal"});
  option("Input", "--first-index", arguments.common.first_index, "N",
         "A LIBSVM file's first index, for a state that began on other input [1]")
      ->transform(whole_number(0, 1));
  option("Input", "--skip", arguments.skip, "N", "Pass over this many rows first [0]")
      ->transform(whole_number(0, UINT64_MAX));
  command.add_flag("--skip-bad-rows", arguments.skip_bad_rows, "Warn of a bad row, and go on")
      ->group("Input");
  add_learner_options(option, arguments);
  command.footer(R"(A row with no label is only predicted.

Examples:
  margent stream events.csv --target fraud
  margent stream prices.csv --model svr --time date --max-age 86400 --C 10
  tail -f -n +1 log.csv | margent stream - --state live.model -o -)");
  command.callback([&] { stream(arguments); });
}

}  // namespace margent::cli
