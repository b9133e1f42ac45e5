// The sections of a report that say how well a model does.
#include <map>
#include <set>

#include "margent/metrics.hpp"
#include "margent/page.hpp"
#include "report/figures.hpp"

namespace margent {
namespace {

constexpr std::string_view flattery =
    "The model has seen these rows, so it will do worse on new ones.";

/// Of many classes, those with the most mistakes.
std::string confusion_table(const Model& model, std::span<const double> truth,
                            std::span<const double> predicted, std::string& caption) {
  constexpr std::size_t most_classes = 26;
  std::map<double, std::size_t> mistakes;
  std::map<double, double> sizes;
  std::map<std::pair<double, double>, double> counts;
  for (std::size_t i = 0; i < truth.size(); ++i) {
    ++sizes[truth[i]];
    ++counts[{truth[i], predicted[i]}];
    mistakes[truth[i]] += truth[i] == predicted[i] ? 0 : 1;
  }
  const std::vector<double>& labels = model.classes();
  std::vector<Index> shown = first_indices(labels.size());
  if (shown.size() > most_classes) {
    std::ranges::stable_sort(shown, std::greater(), [&](Index c) { return mistakes[labels[c]]; });
    shown.resize(most_classes);
    caption += std::format(" Of {} classes, these are the {} with the most mistakes.",
                           labels.size(), most_classes);
  }
  HeatMap map{"true \\ predicted"};
  for (const Index row : shown) {
    map.row_names.push_back(class_name(model, row));
    for (const Index column : shown) {
      const double count = counts[{labels[row], labels[column]}];
      map.cells.push_back({std::format("{:.0f}", count), std::sqrt(count / sizes[labels[row]])});
    }
  }
  map.column_names = map.row_names;
  return map.html();
}

std::string predictions_chart(std::span<const double> truth, std::span<const double> predicted) {
  std::vector<double> both(std::from_range, truth);
  both.append_range(predicted);
  const Axis across = Axis::over("target", both);
  Chart chart(across, Axis::over("prediction", both));
  chart.line(std::array<Spot, 2>{{{across.low, across.low}, {across.high, across.high}}},
             R"(stroke="#9aa3b2")");
  chart.add_markup(std::format(R"(<g fill="{}" fill-opacity=".5">)", colour_of(0)));
  for (const Index i : spread_rows(truth.size(), PictureOptions().points)) {
    chart.dot({truth[i], predicted[i]}, 2.5, "");
  }
  chart.add_markup("</g>");
  return chart.svg("Predictions against targets");
}

/// A row for each C and a column for each gamma. Where epsilon varies too, the best counts.
HeatMap tuning_map(const Tuning& tuning, bool linear) {
  std::map<Spot, const Trial*> best;
  std::array<std::set<double>, 2> values;
  const auto rank = [](const Trial& trial) { return std::pair(trial.scores.size(), trial.mean); };
  double highest = -HUGE_VAL;
  for (const Trial& trial : tuning.trials) {
    if (trial.linear != linear || trial.scores.empty()) continue;
    const Trial*& held = best[{trial.c, trial.gamma}];
    if (held == nullptr || rank(trial) > rank(*held)) held = &trial;
    values[0].insert(trial.c);
    values[1].insert(trial.gamma);
    highest = std::max(highest, trial.mean);
  }
  const Trial& choice = tuning.trials[tuning.best];
  HeatMap map{values[1].contains(0) ? "C" : "C \\ γ"};
  for (const double gamma : values[1]) {
    map.column_names.push_back(gamma == 0 ? "score" : std::format("{:.3g}", gamma));
  }
  for (const double c : values[0]) {
    map.row_names.push_back(std::format("{:.4g}", c));
    for (const double gamma : values[1]) {
      HeatMap::Cell& cell = map.cells.emplace_back();
      if (!best.contains({c, gamma})) continue;
      const Trial& trial = *best[{c, gamma}];
      // Most of the shades go to the scores near the best.
      const double gain = (trial.mean - tuning.baseline) / (highest - tuning.baseline);
      cell = {std::format("{:#.3g}{}", trial.mean, trial.scores.size() < tuning.folds ? "*" : ""),
              highest > tuning.baseline ? std::pow(std::max(gain, 0.0), 4) : 0,
              linear == choice.linear && c == choice.c && gamma == choice.gamma};
    }
  }
  return map;
}

}  // namespace

std::string mistakes_section(const Model& model, const TrainingData& data,
                             const Execution& execution) {
  // Enough to tell a share to about one point, or all the rows if that is cheap.
  constexpr double cheap_work = 2e8;
  const std::size_t rows = data.x.rows();
  const double work = prediction_work(model);
  const bool takes_all = rows <= 20'000 && static_cast<double>(rows) * work <= 5 * cheap_work;
  const double least = model.neighbors ? 100 : 2000;
  const SampleOfRows sample(model, data,
                            spread_rows(rows, takes_all ? rows
                                                        : static_cast<std::size_t>(std::clamp(
                                                              cheap_work / work, least, 5000.0))),
                            execution);
  const std::span<const double> truth = sample.data().y;
  const std::vector<double> predicted = learner_of(model).predict(sample.data().x, execution);
  const std::string which = share_of_rows(truth.size(), rows);
  if (model.classes().empty()) {
    return section(
        "Predictions against targets", predictions_chart(truth, predicted),
        std::format("On {}, R² is {:.4f} and the mean absolute error {:.4g}. {}", which,
                    r_squared(truth, predicted), mean_absolute_error(truth, predicted), flattery));
  }
  std::string caption =
      std::format("On {}, the accuracy is {:.4f}, and that of the commonest class {:.4f}. {}",
                  which, accuracy(truth, predicted),
                  accuracy(truth, std::vector(truth.size(), commonest_label(truth))), flattery);
  const std::string table = confusion_table(model, truth, predicted, caption);
  return section("Confusion matrix", table, caption);
}

std::string support_section(const SupportPath& path, double own_c, std::size_t rows) {
  if (path.cs.size() < 2) return "";
  const std::vector<double> counts(std::from_range, path.support_vectors);
  Axis up = Axis::over("support vectors", counts, true);
  up.is_whole = true;
  Chart chart({"C", path.cs.front() / 2, path.cs.back() * 2, true}, up);
  std::vector<Spot> spots;
  spots.reserve(counts.size());
  for (std::size_t i = 0; i < counts.size(); ++i) spots.push_back({path.cs[i], counts[i]});
  chart.line(spots, std::format(R"(stroke="{}")", colour_of(0)));
  for (const auto& [c, count] : spots) {
    chart.dot({c, count}, c == own_c ? 6 : 4,
              std::format(R"(fill="{}")", colour_of(c == own_c ? 1 : 0)),
              std::format("{} at C = {:.4g}", count, c));
  }
  return section(
      "Support vectors against C", chart.svg("Support vectors against C"),
      std::format(
          "Each dot is a fit to {}, and the large one has the model's own C. A larger C "
          "allows fewer violations of the margin, which usually leaves fewer support vectors.",
          share_of_rows(path.rows, rows)));
}

void Page::add_tuning(const Tuning& tuning) {
  std::string score(name_of(tuning.scoring));
  std::ranges::replace(score, '_', ' ');
  for (const bool linear : {false, true}) {
    const HeatMap map = tuning_map(tuning, linear);
    if (map.cells.empty()) continue;
    sections_ += section(
        linear ? "Tuning the linear model" : "Tuning the SVM", map.html(),
        std::format("The {} on rows held out in {} folds, where the baseline has {:.3g}. {}A "
                    "setting with * was dropped before its last fold.",
                    score, tuning.folds, tuning.baseline,
                    linear == tuning.linear.has_value() ? "The choice is outlined. " : ""));
  }
}

void Page::add_rolling(std::span<const PrequentialScores> history, std::size_t window,
                       bool is_regression) {
  if (history.empty()) return;
  std::array<std::vector<Spot>, 2> lines;
  std::vector<double> scores;
  for (const PrequentialScores& moment : history) {
    for (const std::size_t k : {0, 1}) {
      const StreamScore& score = k == 0 ? moment.model : moment.no_change;
      scores.push_back(is_regression ? score.rmse : score.accuracy);
      lines.at(k).push_back({static_cast<double>(moment.rows), scores.back()});
    }
  }
  const std::string measure = is_regression ? "RMSE" : "accuracy";
  Chart chart({"rows", 0, static_cast<double>(history.back().rows), false, true},
              Axis::over(measure, scores));
  chart.line(lines[1], std::format(R"(stroke="{}" style="stroke-width:1")", colour_of(1)));
  chart.line(lines[0], std::format(R"(stroke="{}")", colour_of(0)));
  sections_ += section(
      "Rolling " + measure,
      legend(std::array<std::string, 2>{"the learner", "repeating the last label"}) +
          chart.svg("Rolling " + measure),
      std::format("Over the latest {} rows, each predicted before its label was learned.", window));
}

}  // namespace margent
