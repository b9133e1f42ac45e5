// margent evaluate
#include <cmath>

#include "margent/metrics.hpp"
#include "margent/table_model.hpp"
#include "model_input.hpp"
#include "scores.hpp"

namespace margent::cli {
namespace {

/// Counts rows of some kind, and remembers the first.
struct Count {
  std::size_t rows = 0;
  std::string first = {};

  template <class Describe>
  void add(Describe describe) {
    if (rows++ == 0) first = describe();
  }
};

/// Gathers the truth and the model's answers, chunk by chunk.
class Evaluation {
 public:
  Evaluation(const Model& model, const TableArguments& table) : model_(model), table_(table) {
    for (const double label : model.classes()) answers_.classes.push_back(label_json(model, label));
    if (model.classes().size() <= max_classes) answers_.scores.resize(model.classes().size());
  }

  void add(Chunk& chunk, const Execution& execution) {
    const MatrixView x = chunk.x.view();
    rows_ += x.rows();
    if (model_.kmeans) {
      const std::optional<Matrix> prepared = model_.prepare(x, execution);
      inertia_ += model_.kmeans.inertia(prepared ? prepared->view() : x, {}, execution);
    } else if (model_.classes().empty()) {
      add_quantities(chunk, model_.predict(x, execution));
    } else {
      add_classes(chunk, model_.predict(x, execution), class_scores(x, execution));
    }
  }

  [[nodiscard]] Report report(const std::string& name) const {
    Report report{{"rows", rows_ - unlabelled_.rows}};
    if (rows_ == unlabelled_.rows) throw DataError(name + ": no row has a true answer to score");
    if (unlabelled_.rows > 0) {
      warn(fmt::format("{}: the true answer is missing; such rows ({}) are left out",
                       unlabelled_.first, unlabelled_.rows));
      report["rows_left_out"] = unlabelled_.rows;
    }
    if (unknown_.rows > 0) {
      warn(fmt::format("{}; rows with such labels ({}) count as wrong", unknown_.first,
                       unknown_.rows));
      report["rows_of_unknown_classes"] = unknown_.rows;
    }
    if (model_.kmeans) {
      report["inertia"] = inertia_;
    } else if (!model_.classes().empty()) {
      add_class_scores(answers_, report);
    } else if (model_.predicts_quantities()) {
      add_quantity_scores(answers_.truth, answers_.predicted, report);
    } else {
      score_one_class(report);
    }
    return report;
  }

 private:
  /// rows × classes, or one for each row that rises with the second of two classes.
  [[nodiscard]] std::vector<double> class_scores(const MatrixView& x,
                                                 const Execution& execution) const {
    if (answers_.scores.empty()) return {};
    // Probabilities round to 0 and 1, which would tie rows that the decision value tells apart.
    const bool has_one_output = model_.linear ? model_.linear.parts().outputs.size() == 1
                                              : model_.svm && model_.classes().size() == 2;
    if (has_one_output) return model_.decision_values(x, execution);
    return model_.has_probabilities() ? model_.probabilities(x, execution)
                                      : model_.class_scores(x, execution);
  }

  [[nodiscard]] double place_of(double label) const {
    const std::vector<double>& classes = model_.classes();
    return static_cast<double>(std::ranges::lower_bound(classes, label) - classes.begin());
  }

  /// The place of a class that the model lacks, after those that it has.
  double place_of_unknown(const Chunk& chunk, const Column& truth, std::size_t row) {
    const std::string cell = truth.cell(row);
    unknown_.add([&] {
      return fmt::format("{}: the model has no class {}", chunk.place_of(row),
                         truth.type == ColumnType::text ? in_quotes(cell) : cell);
    });
    const auto [entry, is_new] =
        unknown_places_.try_emplace(label_key(cell), answers_.classes.size());
    if (is_new) {
      const auto whole = model_.class_names.empty() ? parse<std::int64_t>(cell) : std::nullopt;
      answers_.classes.push_back(whole ? Report(*whole) : Report(cell));
    }
    return static_cast<double>(entry->second);
  }

  void add_classes(Chunk& chunk, std::span<const double> predictions,
                   std::span<const double> scores) {
    const Column truth = labels_in(model_, chunk);
    const Targets targets = targets_for(model_, truth);
    const std::size_t width = scores.size() / predictions.size();
    for (std::size_t row = 0; row < predictions.size(); ++row) {
      const bool is_unknown = std::ranges::binary_search(targets.unknown, row);
      if (!is_unknown && std::isnan(targets.y[row])) {
        unlabelled_.add([&] { return chunk.place_of(row); });
        continue;
      }
      answers_.truth.push_back(is_unknown ? place_of_unknown(chunk, truth, row)
                                          : place_of(targets.y[row]));
      answers_.predicted.push_back(place_of(predictions[row]));
      for (std::size_t c = 0; c < answers_.scores.size(); ++c) {
        answers_.scores[c].push_back(width > 1 ? scores[row * width + c]
                                     : c == 0  ? -scores[row]
                                               : scores[row]);
      }
    }
  }

  void add_quantities(Chunk& chunk, std::span<const double> predictions) {
    take_quantities(model_, table_, chunk);
    for (std::size_t row = 0; row < predictions.size(); ++row) {
      if (std::isnan(chunk.y[row]) && model_.predicts_quantities()) {
        unlabelled_.add([&] { return chunk.place_of(row); });
        continue;
      }
      answers_.truth.push_back(chunk.y[row]);
      answers_.predicted.push_back(predictions[row]);
    }
  }

  void score_one_class(Report& report) const {
    report["outliers"] = std::ranges::count(answers_.predicted, -1);
    if (std::ranges::all_of(answers_.truth, [](double label) { return std::abs(label) == 1; })) {
      const double guess = commonest_label(answers_.truth);
      report["accuracy"] = accuracy(answers_.truth, answers_.predicted);
      report["baseline_accuracy"] = accuracy(answers_.truth, std::vector(rows_, guess));
    }
  }

  const Model& model_;
  const TableArguments& table_;
  std::size_t rows_ = 0;
  double inertia_ = 0;
  /// Quantities have only `truth` and `predicted`.
  ClassAnswers answers_;
  std::unordered_map<std::string, std::size_t> unknown_places_;
  Count unknown_;
  Count unlabelled_;
};

bool predicts_several_targets(const Model& model) {
  if (!model.predicts_quantities() || model.svm) return false;
  return model.linear ? model.linear.parts().outputs.size() > 1
                      : model.neighbors.parts().y.size() > model.neighbors.parts().samples.rows();
}

}  // namespace

void evaluate(const EvaluateArguments& arguments) {
  check_one_reads_stdin({arguments.model, arguments.common.data});
  const Model model = read_model(arguments.model);
  if (gives_coordinates(model)) {
    model.refuse("predicts nothing that can be scored; margent predict gives its coordinates");
  }
  if (predicts_several_targets(model)) {
    throw DataError("the model predicts several targets, and a LIBSVM file has one");
  }
  const bool need_labels = takes_labels(model) || (model.svm && arguments.table.target);
  ModelInput input(model, arguments.common, arguments.table, need_labels);
  Evaluation evaluation(model, arguments.table);
  while (std::optional<Chunk> chunk = input.next()) {
    const ProgressLine progress(arguments.common, fmt::format("predicting {}", chunk->place_of(0)));
    chunk->with_locations([&] { evaluation.add(*chunk, progress.execution()); });
  }
  const Report report = evaluation.report(name_of_input(arguments.common.data));
  if (arguments.common.json || !report.contains("baseline")) {
    return print_report(report, arguments.common.json);
  }
  write_output("-", scores_text(report));
}

}  // namespace margent::cli
