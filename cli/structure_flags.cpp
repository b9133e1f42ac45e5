// The options of margent reduce, cluster and topics, and their help.
#include "flags.hpp"
#include "output.hpp"

namespace margent::cli {
namespace {

void add_outputs(CLI::App& command, StructureArguments& arguments, const char* csv_help) {
  const OptionAdder option{command};
  option("Options", "-o,--output", arguments.output, "MODEL",
         "Save the model; - is standard output")
      ->transform(plain_output);
  option("Options", "--csv", arguments.csv, "OUT.csv", csv_help)->transform(plain_output);
  add_report_flag(command, arguments.common);
}

void add_seed(CLI::App& command, StructureArguments& arguments) {
  OptionAdder{command}("Model", "--seed", arguments.seed, "N", "For the random start [0]")
      ->transform(whole_number(0, UINT64_MAX));
}

void add_numbers(CLI::App& command, NumbersArguments& arguments) {
  const OptionAdder option{command};
  add_common(command, arguments.common,
             "A table (CSV, TSV or .xlsx), or a LIBSVM file with or without labels");
  option("Model", "--scale", arguments.scale, "HOW",
         "none, standard, minmax or auto; kept in the model [none]");
  option("Model", "--weights", arguments.weights, "FILE",
         "A weight for each sample, one to a line");
  add_seed(command, arguments);
  add_table_flags(command, arguments.table, {"--ignore"});
  add_column_flags(command, arguments.columns);
}

}  // namespace

void add_reduce(CLI::App& app, ReduceArguments& arguments) {
  CLI::App& command = *app.add_subcommand("reduce", "Find the directions of most variance: PCA");
  const OptionAdder option{command};
  add_outputs(command, arguments, "Write each sample's coordinates");
  option("Model", "--components", arguments.components, "N",
         "How many to keep, or a share of the variance such as 0.95 [up to 10]");
  command.add_flag("--whiten", arguments.whiten, "Give each coordinate variance 1")->group("Model");
  command
      .add_flag("--no-centre,--no-center", arguments.no_centre, "Keep the mean: the truncated SVD")
      ->group("Model");
  option("Model", "--solver", arguments.solver, "NAME",
         "auto, exact or randomized; a hint, as each gives the same answer [auto]");
  add_numbers(command, arguments);
  command.footer(R"(Examples:
  margent reduce data.svm
  margent reduce flowers.csv --ignore species --scale standard --components 2 --csv plane.csv
  margent reduce data.svm --components 0.95 -o pca.model)");
  command.callback([&] { reduce(arguments); });
}

void add_cluster(CLI::App& app, ClusterArguments& arguments) {
  CLI::App& command = *app.add_subcommand("cluster", "Group samples around centres: k-means");
  const OptionAdder option{command};
  add_outputs(command, arguments, "Write each sample's cluster, numbered from 0");
  option("Model", "--clusters", arguments.clusters, "N", "How many [up to 8]")
      ->transform(whole_number(1, max_rows));
  option("Model", "--init", arguments.seeding, "NAME", "k-means++ or random [k-means++]");
  option("Model", "--restarts", arguments.restarts, "N",
         "Keep the best of this many runs [1; for random, 10]")
      ->transform(whole_number(1, max_rows));
  option("Model", "--max-iter", arguments.max_iterations, "N", "The most passes in a run [300]")
      ->transform(whole_number(1, UINT64_MAX));
  option("Model", "--tol", arguments.tol, "X",
         "Stop when the centres move less, as a share of the variance [0.0001]");
  add_pca_flag(command, arguments.pca);
  add_numbers(command, arguments);
  command.footer(R"(Examples:
  margent cluster data.svm --clusters 5
  margent cluster customers.csv --ignore id --scale standard --clusters 4 --csv groups.csv
  margent cluster images.svm.xz --pca 50 --clusters 10 --restarts 5 -o groups.model)");
  command.callback([&] { cluster(arguments); });
}

void add_topics(CLI::App& app, TopicsArguments& arguments) {
  CLI::App& command =
      *app.add_subcommand("topics", "Find the topics of documents, and search by them: LSA");
  const OptionAdder option{command};
  option("Options", "PATH", arguments.common.data, "",
         "A folder, a file with a document on each line, or a saved model;\n- is standard input")
      ->required();
  add_outputs(command, arguments,
              "Write each document's file or line, and its weight in each topic");
  option("Options", "--words", arguments.words, "N", "How many to show of each topic [10]")
      ->transform(whole_number(1, max_columns));
  CLI::Option* search =
      option("Options", "--search", arguments.search, "QUERY", "List the documents most like this");
  option("Options", "--matches", arguments.matches, "N", "How many of them at most [10]")
      ->transform(whole_number(1, max_rows))
      ->needs(search);
  add_threads(command, arguments.common);
  add_output_flags(command, arguments.common);
  option("Model", "--topics", arguments.topics, "N", "How many [up to 100, of which 10 are shown]")
      ->transform(whole_number(1, max_columns));
  add_seed(command, arguments);
  add_vocabulary_flags(command, arguments.vocabulary);
  add_table_flags(command, arguments.table, {"--text", "--plain"}, false);
  command.footer(R"(Examples:
  margent topics letters/ --topics 5 --stop-words common.txt
  margent topics reviews.csv --text review --csv weights.csv -o reviews.model
  margent topics reviews.model --search "late delivery")");
  command.callback([&] {
    arguments.given = options_given(command);
    topics(arguments);
  });
}

}  // namespace margent::cli
