// The options of predict, evaluate, inspect, separable and convert, and their help.
#include "flags.hpp"
#include "output.hpp"

namespace margent::cli {

void add_predict(CLI::App& app, PredictArguments& arguments) {
  CLI::App& command = *app.add_subcommand("predict", "Write a prediction for each sample, as CSV");
  add_model(command, arguments.model);
  command.add_option("-o,--output", arguments.output, "The file to write [standard output]")
      ->transform(plain_output)
      ->type_name("OUT.csv");
  command.add_flag("--probability", arguments.probability,
                   "Add each class's probability; train an SVM with it too");
  command.add_flag("--decision-values", arguments.decision_values,
                   "Add the decision value of each pair of classes, or of each class");
  command.add_flag("--radius", arguments.radius,
                   "For a linear classifier: add the distance to the nearest other answer");
  command
      .add_option("--keep", arguments.keep,
                  "Add this column of the table, such as a name; may be repeated")
      ->type_name("COLUMN")
      ->allow_extra_args(false);
  command.add_flag_function(
      "--bom,!--no-bom", [&](std::int64_t count) { arguments.bom = count > 0; },
      "Mark the output as UTF-8 for Excel [if the input came from a spreadsheet]");
  add_common(command, arguments.common,
             "A table, a LIBSVM file or text, as the model was fitted on");
  add_table_flags(command, arguments.table, {"--text", "--plain", "--ignore"});
  command.footer(
      R"(The samples need no labels. A PCA or topics give coordinates, and k-means cluster numbers.
A model of text also takes a folder, or a document on each line.

Examples:
  margent predict rule.model new-students.csv --keep id -o answers.csv
  margent predict my.model new.svm
  margent predict my.model new.svm --probability -o answers.csv
  echo "oil prices rose again" | margent predict news.model -)");
  command.callback([&] { predict(arguments); });
}

void add_evaluate(CLI::App& app, EvaluateArguments& arguments) {
  CLI::App& command = *app.add_subcommand("evaluate", "Score a model on labelled samples");
  add_model(command, arguments.model);
  add_common(command, arguments.common,
             "A table, a LIBSVM file or text, as the model was fitted on");
  add_table_flags(command, arguments.table, {"--text", "--target", "--ignore"});
  command.footer(R"(k-means needs no labels, and gets the inertia.

Examples:
  margent evaluate rule.model last-year.xlsx
  margent evaluate my.model test.svm.xz --json
  margent evaluate reviews.model more.csv --target stars)");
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

void add_separable(CLI::App& app, SeparableArguments& arguments) {
  CLI::App& command =
      *app.add_subcommand("separable", "Decide whether planes separate the classes, with evidence");
  add_common(command, arguments.common, "A table (CSV, TSV or .xlsx) or a LIBSVM file");
  add_table_flags(command, arguments.table, {"--target", "--ignore"});
  add_column_flags(command, arguments.columns);
  command.footer(R"(It gives a separating plane, or a point in both classes' convex hulls.

Examples:
  margent separable train.svm
  margent separable students.csv --target excellent --json)");
  command.callback([&] { separable(arguments); });
}

void add_convert(CLI::App& app, ConvertArguments& arguments) {
  CLI::App& command =
      *app.add_subcommand("convert", "Go between margent's model files, LIBSVM's and LIBLINEAR's");
  add_model(command, arguments.model);
  command.add_option("-o,--output", arguments.output, "The file to write")
      ->required()
      ->transform(plain_output)
      ->type_name("MODEL");
  command
      .add_option("--to", arguments.to,
                  "margent, libsvm or liblinear [margent, or from margent the one that suits]")
      ->check(CLI::IsMember({"margent", "libsvm", "liblinear"}).description(""))
      ->type_name("NAME");
  command
      .add_option("--range", arguments.range,
                  "svm-scale's range file: read with their model, or written with ours")
      ->type_name("FILE");
  command
      .add_option("--features", arguments.features,
                  "How many features their model takes [as many as it uses]")
      ->transform(whole_number(1, max_columns))
      ->type_name("N");
  command.footer(R"(Examples:
  margent convert train.svm.model -o my.model --range train.range
  margent convert my.model -o theirs.model)");
  command.callback([&] { convert(arguments); });
}

}  // namespace margent::cli
