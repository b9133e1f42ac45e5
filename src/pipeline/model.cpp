// What a model is as a whole, and prediction through its steps.
#include "margent/model.hpp"

#include "data/model_checks.hpp"
#include "margent/cells.hpp"
#include "pipeline/widths.hpp"

namespace margent {
namespace {

/// Calls `use` with x after the steps.
template <class Use>
std::vector<double> after_steps(const Model& model, const MatrixView& x, const Execution& execution,
                                Use use) {
  const std::optional<Matrix> prepared = model.prepare(x, execution);
  return use(prepared ? prepared->view() : x);
}

std::size_t learner_width(const Model& model) {
  return model.visit([](const auto& learner) { return learner.parts().features; });
}

bool widths_fit(const Model& model) {
  std::size_t width = model.features();
  for (const Step& step : model.steps) {
    if (const std::optional<Widths> widths = widths_of(step)) {
      if (widths->input != width) return false;
      width = widths->output;
    }
  }
  return !model.has_learner() || width == learner_width(model);
}

std::optional<std::string> step_warning(const Step& step) {
  const auto* pca = std::get_if<Pca>(&step);
  if (pca == nullptr || pca->parts().summary.reason == StopReason::converged) return std::nullopt;
  return message("the components did not converge: after ", pca->parts().summary.iterations,
                 " steps their residual is ", pca->parts().summary.gap, ", and tol is ",
                 pca->parts().options.tol);
}

}  // namespace

std::string_view Model::kind() const {
  if (linear) return "a linear model";
  if (kmeans) return "a k-means model";
  if (neighbors) {
    const NeighborsTask task = neighbors.parts().options.task;
    if (task == NeighborsTask::search) return text ? "a topic model" : "a search index";
    return task == NeighborsTask::classify ? "a nearest-neighbour classifier"
                                           : "a nearest-neighbour regression";
  }
  if (svm) return "an SVM";
  if (steps.empty() && encoding) return "an encoding";
  if (steps.empty()) return text ? "a vocabulary" : "an empty model";
  if (!std::holds_alternative<Pca>(steps.back())) return "a list of steps";
  return text ? "a topic model" : "a PCA";
}

void Model::refuse(std::string_view lack) const {
  throw OptionError(message("this is ", kind(), ", which ", lack));
}

std::size_t Model::features() const {
  if (text) return text->terms().size();
  if (encoding) return encoding.features();
  for (const Step& step : steps) {
    if (const std::optional<Widths> widths = widths_of(step)) return widths->input;
  }
  return has_learner() || steps.empty() ? learner_width(*this)
                                        : std::get<Scaling>(steps.front()).columns;
}

const std::vector<double>& Model::classes() const {
  static const std::vector<double> none;
  if (linear) return linear.parts().classes;
  if (neighbors) return neighbors.parts().classes;
  return svm ? svm.parts().classes : none;
}

bool Model::predicts_quantities() const {
  if (svm) return is_regressor(svm.parts().options.type);
  if (neighbors) return neighbors.parts().options.task == NeighborsTask::regress;
  return linear && classes().empty();
}

std::vector<std::string> Model::input_names() const {
  if (text) return {std::from_range, text->terms()};
  if (!encoding) return feature_names;
  std::vector<std::string> names = encoding.feature_names();
  std::size_t first = 0;
  for (const EncodedColumn& column : encoding.parts().columns) {
    if (column.type == ColumnType::date) {
      names[first] += message(" (days from ", date_text(column.fill.value_or(0)), ')');
    }
    first += column.features();
  }
  return names;
}

Kernel Model::kernel() const {
  if (svm) return svm.parts().options.kernel;
  const auto* stepwise = linear ? std::get_if<StepwiseOptions>(&linear.parts().method) : nullptr;
  return stepwise != nullptr ? stepwise->kernel : StepwiseOptions().kernel;
}

bool Model::has_probabilities() const {
  if (linear) return linear.has_probabilities();
  return svm ? svm.parts().options.probability : !classes().empty();
}

std::optional<std::string> Model::warning() const {
  std::optional<std::string> all;
  const auto add = [&](const std::optional<std::string>& one) {
    if (one) all = all ? message(*all, "; ", *one) : *one;
  };
  for (const Step& step : steps) add(step_warning(step));
  if (svm) add(svm.warning());
  if (linear) add(linear.warning());
  if (kmeans) add(kmeans.warning());
  return all;
}

void Model::validate() const {
  const std::array held{bool(svm), bool(linear), bool(kmeans), bool(neighbors)};
  const auto learners = std::ranges::count(held, true);
  require_of_model(learners > 0 || !steps.empty() || text || encoding,
                   "it holds no learner and no step");
  require_of_model(!text || !encoding, "it must read documents or a table, and not both");
  require_of_model(learners <= 1 && widths_fit(*this),
                   "it needs one learner, which takes what its steps give");
  const auto fits = [](const std::vector<std::string>& names, std::size_t count) {
    return names.empty() || names.size() == count;
  };
  require_of_model(fits(class_names, classes().size()) && fits(feature_names, features()),
                   "it must name all of its classes or none, and so for its features");
  require_of_model(fits(row_names, neighbors ? neighbors.parts().training_rows : 0),
                   "it must name all of the rows that it holds, or none");
  require_of_model(std::ranges::is_sorted(row_runs, {}, &RowRun::first),
                   "its runs of rows must rise");
}

std::optional<int> first_index_of(const Model& model) {
  const auto note = model.notes.find(first_index_note);
  return note == model.notes.end() ? std::nullopt : std::optional(note->second == "0" ? 0 : 1);
}

std::optional<Matrix> Model::prepare(const MatrixView& x, const Execution& execution) const {
  std::optional<Matrix> prepared;
  for (const Step& step : steps) {
    const MatrixView input = prepared ? prepared->view() : x;
    prepared = std::visit(
        [&]<class Kind>(const Kind& kind) {
          if constexpr (std::is_same_v<Kind, Scaling>) {
            return kind.apply(input);
          } else {
            return kind.apply(input, execution);
          }
        },
        step);
  }
  return prepared;
}

std::vector<double> Model::predict(const MatrixView& x, const Execution& execution) const {
  if (neighbors && neighbors.parts().options.task == NeighborsTask::search) {
    refuse("has no targets, so it cannot predict");
  }
  return visit([&](const auto& learner) {
    return after_steps(*this, x, execution,
                       [&](const MatrixView& rows) { return learner.predict(rows, execution); });
  });
}

std::vector<double> Model::decision_values(const MatrixView& x, const Execution& execution) const {
  if (!linear && !svm) refuse("has no decision values");
  return after_steps(*this, x, execution, [&](const MatrixView& rows) {
    return linear ? linear.decision_values(rows, execution) : svm.decision_values(rows, execution);
  });
}

std::vector<double> Model::class_scores(const MatrixView& x, const Execution& execution) const {
  if (neighbors && has_probabilities()) return probabilities(x, execution);
  if (!linear && !svm) refuse("has no class scores");
  return after_steps(*this, x, execution, [&](const MatrixView& rows) {
    return linear ? linear.class_scores(rows, execution) : svm.class_scores(rows, execution);
  });
}

std::vector<double> Model::probabilities(const MatrixView& x, const Execution& execution) const {
  // Those two say themselves what would give them probabilities.
  if (!linear && !svm && !has_probabilities()) refuse("has no probabilities");
  return after_steps(*this, x, execution, [&](const MatrixView& rows) {
    if (neighbors) return neighbors.probabilities(rows, execution);
    return linear ? linear.probabilities(rows, execution) : svm.probabilities(rows, execution);
  });
}

}  // namespace margent
