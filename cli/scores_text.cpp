// The scores of margent evaluate, as tables that fit a screen.
#include <cmath>
#include <numeric>

#include "grid.hpp"
#include "scores.hpp"

namespace margent::cli {
namespace {

constexpr std::size_t most_class_lines = 30;
constexpr std::size_t most_confusion_lines = 10;
constexpr std::size_t screen_width = 100;

std::string class_shown(const Report& name) {
  return name.is_string() ? short_name(name.get<std::string>()) : name.dump();
}

std::string summary_text(const Report& report) {
  constexpr std::array<std::array<const char*, 2>, 6> names{
      {{"accuracy", "accuracy"},
       {"balanced_accuracy", "balanced accuracy"},
       {"roc_auc", "ROC area"},
       {"r2", "R²"},
       {"rmse", "RMSE"},
       {"mae", "MAE"}}};
  const Report& baseline = report["baseline"];
  const Report& guess = baseline["prediction"];
  Grid grid{{fmt::format("{} rows", report["rows"].get<std::size_t>()), "model",
             report.contains("accuracy")
                 ? fmt::format("baseline: always {}", class_shown(guess))
                 : fmt::format("baseline: always the mean, {:.6g}", guess.get<double>())}};
  for (const auto& [key, name] : names) {
    if (!report.contains(key)) continue;
    const bool has_unit = key == std::string_view("rmse") || key == std::string_view("mae");
    grid.push_back({name, score_text(report[key], has_unit), score_text(baseline[key], has_unit)});
  }
  return grid_text(grid);
}

/// Of many classes, those that are found least often.
std::string classes_text(const Report& classes) {
  std::vector<std::size_t> order(classes.size());
  std::iota(order.begin(), order.end(), 0);
  std::string heading;
  if (order.size() > most_class_lines) {
    std::ranges::stable_sort(order, {}, [&](std::size_t c) {
      return classes[c]["rows"] == 0 ? HUGE_VAL : classes[c]["recall"].get<double>();
    });
    order.resize(most_class_lines);
    heading = fmt::format("The {} of {} classes with the lowest recall; --json has them all:\n",
                          order.size(), classes.size());
  }
  Grid grid{{"class", "rows", "precision", "recall", "ROC area"}};
  for (const std::size_t c : order) {
    const Report& own = classes[c];
    grid.push_back({class_shown(own["class"]), own["rows"].dump(), score_text(own["precision"]),
                    score_text(own["recall"]), score_text(own["roc_auc"])});
  }
  return heading + grid_text(grid, "<>");
}

std::string commonest_mistakes(const Report& classes, const Report& matrix) {
  // The count is negated, so that the largest comes first.
  std::vector<std::tuple<std::int64_t, std::size_t, std::size_t>> mistakes;
  for (std::size_t c = 0; c < matrix.size(); ++c) {
    for (std::size_t k = 0; k < matrix.size(); ++k) {
      const std::int64_t count = matrix[c][k];
      if (c != k && count > 0) mistakes.emplace_back(-count, c, k);
    }
  }
  if (mistakes.empty()) return "No class was taken for another.\n";
  std::ranges::sort(mistakes);
  mistakes.resize(std::min(mistakes.size(), most_confusion_lines));
  Grid grid{{"true", "predicted", "rows"}};
  for (const auto& [count, c, k] : mistakes) {
    grid.push_back({class_shown(classes[c]["class"]), class_shown(classes[k]["class"]),
                    std::to_string(-count)});
  }
  return "The commonest mistakes; --json has the whole confusion matrix:\n" +
         grid_text(grid, "<<>");
}

std::string confusion_text(const Report& classes, const Report& matrix) {
  if (classes.size() > most_class_lines) return commonest_mistakes(classes, matrix);
  Grid grid{{"true \\ predicted"}};
  for (std::size_t c = 0; c < classes.size(); ++c) {
    grid[0].push_back(class_shown(classes[c]["class"]));
    grid.push_back({grid[0].back()});
    for (const Report& count : matrix[c]) grid.back().push_back(count.dump());
  }
  return grid_width(grid) > screen_width ? commonest_mistakes(classes, matrix)
                                         : grid_text(grid, "<>");
}

}  // namespace

std::string score_text(double score, bool has_unit) {
  if (std::isnan(score)) return "-";
  const double size = std::abs(score);
  if (size >= 1e3 && size < 1e15) return fmt::format("{:.0f}", score);
  if (has_unit || size > 10) return fmt::format("{:.4g}", score);
  return fmt::format("{:.4f}", size < 5e-5 ? 0 : score);
}

std::string scores_text(const Report& report) {
  if (!report.contains("classes")) return summary_text(report);
  return fmt::format("{}\n{}\n{}", summary_text(report), classes_text(report["classes"]),
                     confusion_text(report["classes"], report["confusion"]));
}

}  // namespace margent::cli
