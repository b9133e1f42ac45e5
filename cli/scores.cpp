#include "scores.hpp"

#include <cmath>

#include "margent/metrics.hpp"

namespace margent::cli {
namespace {

/// Each class against the rest. It is NaN for a class with no rows, or that the model lacks.
std::vector<double> roc_areas(const ClassAnswers& answers, std::span<const double> labels) {
  std::vector<double> areas;
  for (const double label : labels) {
    const auto c = static_cast<std::size_t>(label);
    areas.push_back(c < answers.scores.size() ? roc_area(answers.truth, answers.scores[c], label)
                                              : NAN);
  }
  return areas;
}

void add_each_class(const ClassAnswers& answers, Report& report, Report& baseline) {
  const Confusion counts = confusion(answers.truth, answers.predicted);
  const std::size_t size = counts.labels.size();
  const std::vector<double> areas = roc_areas(answers, counts.labels);
  std::vector<double> known_areas = areas;
  std::erase_if(known_areas, [](double area) { return std::isnan(area); });
  report["balanced_accuracy"] = counts.balanced_accuracy();
  report["roc_auc"] = known_areas.empty() ? NAN : mean_of(known_areas);

  Report classes = Report::array();
  Report matrix = Report::array();
  std::size_t present = 0;
  for (std::size_t c = 0; c < size; ++c) {
    present += counts.support(c) > 0 ? 1 : 0;
    classes.push_back({{"class", answers.classes[static_cast<std::size_t>(counts.labels[c])]},
                       {"rows", std::llround(counts.support(c))},
                       {"precision", counts.precision(c)},
                       {"recall", counts.recall(c)},
                       {"roc_auc", areas[c]}});
    Report& row = matrix.emplace_back();
    for (std::size_t k = 0; k < size; ++k) row.push_back(std::llround(counts.count(c, k)));
  }
  report["classes"] = std::move(classes);
  report["confusion"] = std::move(matrix);
  baseline["balanced_accuracy"] = 1 / static_cast<double>(present);
  baseline["roc_auc"] = known_areas.empty() ? NAN : 0.5;
}

void add_errors(std::span<const double> truth, std::span<const double> predicted, Report& report) {
  report["r2"] = r_squared(truth, predicted);
  report["rmse"] = root_mean_squared_error(truth, predicted);
  report["mae"] = mean_absolute_error(truth, predicted);
}

}  // namespace

void add_class_scores(const ClassAnswers& answers, Report& report) {
  const double guess = commonest_label(answers.truth);
  report["accuracy"] = accuracy(answers.truth, answers.predicted);
  Report baseline{{"prediction", answers.classes[static_cast<std::size_t>(guess)]},
                  {"accuracy", accuracy(answers.truth, std::vector(answers.truth.size(), guess))}};
  if (answers.classes.size() <= max_classes) {
    add_each_class(answers, report, baseline);
  } else {
    warn(fmt::format("with over {} classes, only the accuracy is given", max_classes));
  }
  report["baseline"] = std::move(baseline);
}

void add_quantity_scores(std::span<const double> truth, std::span<const double> predicted,
                         Report& report) {
  const double guess = mean_of(truth);
  add_errors(truth, predicted, report);
  report["baseline"] = {{"prediction", guess}};
  add_errors(truth, std::vector(truth.size(), guess), report["baseline"]);
}

}  // namespace margent::cli
