// The options of margent train, and their help.
#include "flags.hpp"
#include "margent/tuning.hpp"
#include "output.hpp"

namespace margent::cli {
namespace {

void add_solver_options(CLI::App& command, TrainArguments& arguments) {
  const OptionAdder option{command};
  option("Kernel", "--kernel", arguments.kernel, "NAME",
         "rbf, linear, poly, sigmoid or precomputed [rbf; for pla, linear]");
  option("Kernel", "--gamma", arguments.gamma, "X",
         "A number, scale = 1/(features × variance), or auto = 1/features [scale]");
  option("Kernel", "--degree", arguments.degree, "N", "For poly [3]")
      ->transform(whole_number(0, 1000));
  option("Kernel", "--coef0", arguments.coef0, "X", "For poly and sigmoid [0]");
  option("Solver", "--tol", arguments.tol, "X",
         "How near the optimum to stop [0.001; most linear models 0.0001]");
  option("Solver", "--time-limit", arguments.time_limit, "SECONDS",
         "Stop then, and keep the model reached so far; with --tune, end the search then");
  option("Solver", "--max-iter", arguments.max_iterations, "N",
         "The same, after this many steps or passes")
      ->transform(whole_number(1, UINT64_MAX));
  option("Solver", "--cache-size", arguments.cache_size, "MIB",
         "Memory for kernel values [200; with --tune, 1000]");
  option("Solver", "--warm-start", arguments.warm_start, "MODEL",
         "Start from a model of the same rows, or of the first of them");
  command.add_flag("--no-shrinking", arguments.no_shrinking, "Never set settled samples aside")
      ->group("Solver");
}

void add_linear_options(CLI::App& command, LinearArguments& arguments) {
  const OptionAdder option{command};
  const char* group = "Linear models";
  const auto flag = [&](const char* name, bool& value, const char* help) {
    command.add_flag(name, value, help)->group(group);
  };
  option(group, "--loss", arguments.loss, "NAME",
         "For linear-svc: squared-hinge, hinge or crammer-singer;\nfor linear-svr: "
         "epsilon-insensitive or squared-epsilon-insensitive");
  option(group, "--penalty", arguments.penalty, "NAME",
         "l2, l1, elastic-net or none, for linear-*, logistic and perceptron");
  option(group, "--alpha", arguments.alpha, "X",
         "The strength of the penalty, for models that take no --C");
  option(group, "--l1-ratio", arguments.l1_ratio, "X", "The share of L1 in the elastic net");
  option(group, "--bound", arguments.bound, "X",
         "In place of --alpha or --C: the largest norm of the weights,\nor for best-subset the "
         "most features");
  flag("--positive", arguments.positive, "Allow no negative weight");
  flag("--no-intercept", arguments.no_intercept, "Fit no intercept");
  option(group, "-B,--intercept-scaling", arguments.intercept_scaling, "X",
         "Penalise the intercept as the weight of a feature with this value");
  option(group, "--polynomial", arguments.polynomial, "N",
         "Use all products of the features up to this degree")
      ->transform(whole_number(1, 100));
  option(group, "--activation", arguments.activation, "NAME",
         "For single-layer: softmax, sigmoid, tanh, relu or identity [softmax]");
  option(group, "--norm", arguments.norm, "NAME",
         "For single-layer: spectral or frobenius [spectral]");
  group = "pla, perceptron and lms";
  option(group, "--eta", arguments.eta, "X", "The step size [1; for lms, one that cannot diverge]");
  option(group, "--form", arguments.form, "NAME",
         "For pla: primal or dual [primal, or dual with a kernel]");
  option(group, "--variant", arguments.variant, "NAME",
         "plain or normalized; for pla also: pocket or averaged [plain]");
  command
      .add_flag_function(
          "--shuffle,!--no-shuffle", [&](std::int64_t count) { arguments.shuffle = count > 0; },
          "A new random order on each pass [for perceptron]")
      ->group(group);
  flag("--record", arguments.record, "For pla: keep and show every update");
  flag("--novikoff", arguments.novikoff, "For pla: show Novikoff's bound on the number of updates");
}

void add_neighbors_options(CLI::App& command, TrainArguments& arguments) {
  const OptionAdder option{command};
  const char* group = "knn and knn-regression";
  option(group, "--neighbors", arguments.neighbors, "N", "How many vote [up to 5]")
      ->transform(whole_number(1, max_rows));
  option(group, "--votes", arguments.votes, "HOW", "uniform or distance, for 1/distance [uniform]");
  option(group, "--metric", arguments.metric, "NAME",
         "euclidean, manhattan, chebyshev, cosine, or Minkowski's power\n[euclidean; for text, "
         "cosine]");
}

void add_tuning_options(CLI::App& command, TrainArguments& arguments) {
  const OptionAdder option{command};
  const char* group = "Tuning";
  TuningArguments& tuning = arguments.tuning;
  command
      .add_flag("--tune", arguments.tune,
                "Choose C, gamma and epsilon by cross-validation, apart from those given;\n"
                "unless a kernel or gamma is given, try a linear model too")
      ->group(group);
  const auto list = [&](const char* name, std::vector<double>& values, const char* single) {
    const std::string help = fmt::format("The values of {} to try [a range that it finds]", single);
    option(group, name, values, "X,Y,...", help.c_str())
        ->delimiter(',')
        ->allow_extra_args(false)
        ->excludes(single);
  };
  list("--Cs", tuning.cs, "--C");
  list("--gammas", tuning.gammas, "--gamma");
  list("--epsilons", tuning.epsilons, "--epsilon");
  list("--alphas", tuning.alphas, "--alpha");
  command
      .add_flag("--exhaustive", tuning.exhaustive,
                "Score every combination on every fold, and drop none early")
      ->group(group);
  option(group, "--folds", tuning.folds, "N", "How many [5]")
      ->transform(whole_number(2, max_folds));
  option(group, "--scoring", tuning.scoring, "NAME",
         "accuracy, balanced-accuracy, roc-auc; r2, neg-mean-squared-error,\n"
         "neg-root-mean-squared-error or neg-mean-absolute-error [accuracy or r2]");
}

void add_model_options(CLI::App& command, TrainArguments& arguments) {
  const OptionAdder option{command};
  option("Model", "--model", arguments.model, "NAME",
         "svc, nu-svc, svr, nu-svr, one-class;\nlinear-svc, linear-svr, logistic, single-layer;\n"
         "least-squares, ridge, lasso, elastic-net, best-subset;\npla, perceptron, lms; knn or "
         "knn-regression [svc; for a regression, svr]");
  option("Model", "--task", arguments.task, "NAME",
         "classification or regression [as a table's target suggests]");
  option("Model", "--scale", arguments.scale, "HOW",
         "auto, none, standard or minmax; kept in the model [auto]");
  add_pca_flag(command, arguments.pca);
  option("Model", "--lsa", arguments.lsa, "N",
         "For text: use N topics in place of the words' TF-IDF")
      ->transform(whole_number(1, max_columns));
  option("Model", "--C", arguments.c, "X", "The price of an error; inf asks for a hard margin [1]");
  option("Model", "--nu", arguments.nu, "X",
         "The largest share of margin errors, for nu-* and one-class [0.5]");
  option("Model", "--epsilon", arguments.epsilon, "X",
         "Errors up to this size cost nothing, for svr [0.1] and linear-svr [0]");
  option("Model", "--class-weight", arguments.class_weights, "LABEL=X",
         "Weigh a class more or less, or 'balanced'; may be repeated")
      ->allow_extra_args(false);
  option("Model", "--weights", arguments.weights, "FILE",
         "A weight for each sample, one to a line");
  command
      .add_flag("--probability", arguments.probability,
                "Calibrate class probabilities, by five more fits")
      ->group("Model");
  option("Model", "--seed", arguments.seed, "N",
         "For --tune, --probability, --shuffle, --pca, --lsa and the perceptron [0]")
      ->transform(whole_number(0, UINT64_MAX));
}

}  // namespace

void add_train(CLI::App& app, TrainArguments& arguments) {
  CLI::App& command = *app.add_subcommand("train", "Fit a model to labelled samples");
  command
      .add_option("-o,--output", arguments.output, "The model file to write; - is standard output")
      ->required()
      ->transform(plain_output)
      ->type_name("MODEL");
  add_report_flag(command, arguments.common);
  add_common(command, arguments.common, "A table (CSV, TSV or .xlsx) or a LIBSVM file");

  add_model_options(command, arguments);
  add_solver_options(command, arguments);
  add_linear_options(command, arguments.linear);
  add_neighbors_options(command, arguments);
  add_tuning_options(command, arguments);
  add_table_flags(command, arguments.table, {"--text", "--target", "--ignore"});
  add_column_flags(command, arguments.columns);
  add_vocabulary_flags(command, arguments.vocabulary);
  command.footer(R"(Examples:
  margent train students.csv --target excellent --tune -o rule.model
  margent train houses.xlsx --target price --ignore street --category zip -o houses.model
  margent train train.svm -o my.model --tune --Cs 1,10,100 --gammas 0.01,0.1 --exhaustive
  margent train train.svm -o my.model
  margent train train.svm.gz -o my.model --C 10 --gamma 0.5 --probability
  margent train prices.svm -o prices.model --model svr
  margent train prices.svm -o prices.model --model lasso --alpha 0.1 --polynomial 2
  margent train digits.svm -o digits.model --pca 0.95 --model knn --neighbors 3
  margent train reviews.csv -o reviews.model --text review --target mood --model linear-svc
  margent train news.tsv -o news.model --lsa 100
  sort -R train.svm | margent train - -o my.model --class-weight balanced)");
  command.callback([&] {
    arguments.given = options_given(command, false);
    train(arguments);
  });
}

}  // namespace margent::cli
