// The options of margent explain and roles, and their help.
#include "flags.hpp"
#include "output.hpp"

namespace margent::cli {
namespace {

void add_training_flags(CLI::App& command, std::string& weights, std::vector<std::string>& keep) {
  const OptionAdder option{command};
  option("Input", "--weights", weights, "FILE", "The weights that training was given");
  option("Input", "--keep", keep, "COLUMN",
         "Show this column of the training table; may be repeated [the first unused one]")
      ->allow_extra_args(false);
}

}  // namespace

void add_explain(CLI::App& app, ExplainArguments& arguments) {
  CLI::App& command =
      *app.add_subcommand("explain", "Show which training rows, or features, decide a prediction");
  const OptionAdder option{command};
  add_model(command, arguments.model);
  add_common(command, arguments.common, "The samples, as predict takes them");
  option("Options", "--row", arguments.row, "N",
         "Which of them, counted from 1 below any header [1]")
      ->transform(whole_number(1, UINT64_MAX));
  option("Options", "--train", arguments.train, "FILE",
         "The training data, which a linear model needs to give the part of each row");
  option("Options", "--top", arguments.top, "N",
         "List the N largest parts [10, or all with --json]")
      ->transform(whole_number(0, UINT64_MAX));
  command.add_flag("--all", arguments.all,
                   "Explain every class or pair, and not only the decisive one");
  add_training_flags(command, arguments.weights, arguments.keep);
  add_table_flags(command, arguments.table, {"--text", "--target", "--plain", "--ignore"});
  command.footer(R"(MODEL may also be the --state of margent stream.

Examples:
  margent explain rule.model new-students.csv --row 3
  margent explain rule.model new-students.csv --row 3 --train students.csv
  margent explain my.model test.svm --row 12 --all --json)");
  command.callback([&] { explain(arguments); });
}

void add_roles(CLI::App& app, RolesArguments& arguments) {
  CLI::App& command = *app.add_subcommand(
      "roles", "Show where an SVM leaves its training rows, and the likeliest wrong labels");
  const OptionAdder option{command};
  add_model(command, arguments.model);
  add_common(command, arguments.common, "The data that the model was trained on");
  option("Options", "-o,--output", arguments.output, "OUT.csv",
         "Write each row's role, alpha, margin and slack; - is standard output")
      ->transform(plain_output);
  option("Options", "--top", arguments.top, "N", "List N suspects [10, or all with --json]")
      ->transform(whole_number(0, UINT64_MAX));
  add_training_flags(command, arguments.weights, arguments.keep);
  add_table_flags(command, arguments.table, {"--text", "--target", "--ignore"});
  command.footer(R"(Examples:
  margent roles my.model train.svm
  margent roles marks.model students.csv --keep name -o roles.csv)");
  command.callback([&] { roles(arguments); });
}

}  // namespace margent::cli
