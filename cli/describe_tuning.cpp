// What a model's notes keep of its tuning, and how that is shown.
#include "grid.hpp"
#include "input.hpp"
#include "scores.hpp"
#include "tune.hpp"

namespace margent::cli {
namespace {

constexpr std::string_view tuning_prefix = "tuning_";

/// The facts in the order in which they are shown. "other" is the best of the family that lost.
constexpr std::array tuning_facts{"scoring",
                                  "model",
                                  "score",
                                  "standard_error",
                                  "folds_scored",
                                  "other_model",
                                  "other_score",
                                  "other_standard_error",
                                  "other_folds_scored",
                                  "baseline",
                                  "folds",
                                  "settings",
                                  "out_of_time"};

/// A note is text, which is shown as what it spells.
Report fact_of(const std::string& text) {
  if (const auto count = parse<std::uint64_t>(text)) return *count;
  if (const auto number = parse<double>(text)) return *number;
  return text == "true" || text == "false" ? Report(text == "true") : Report(text);
}

double number_in(const Report& tuning, const std::string& key) {
  const auto found = tuning.find(key);
  return found != tuning.end() && found->is_number() ? found->get<double>() : NAN;
}

std::string name_in(const Report& tuning, const std::string& key) {
  const auto found = tuning.find(key);
  return found != tuning.end() && found->is_string() ? short_name(found->get<std::string>()) : "";
}

std::string score_in(const Report& tuning, const std::string& key) {
  return score_text(number_in(tuning, key), name_in(tuning, "scoring").ends_with("error"));
}

std::vector<std::string> family_line(const Report& tuning, const std::string& family) {
  const double scored = number_in(tuning, family + "folds_scored");
  std::string score = score_in(tuning, family + "score");
  if (scored > 1) score += " ± " + score_in(tuning, family + "standard_error");
  if (scored < number_in(tuning, "folds")) score += fmt::format(", on {} of the folds", scored);
  return {name_in(tuning, family + "model") + (family.empty() ? " (chosen)" : ""), score};
}

}  // namespace

void remember_tuning(const Tuning& tuning, const TuningOptions& options, Model& model) {
  const auto keep = [&](std::string_view family, std::string_view fact, const auto& value) {
    model.notes[fmt::format("{}{}{}", tuning_prefix, family, fact)] = fmt::format("{}", value);
  };
  for (const std::optional<std::size_t>& best : {tuning.best_svm, tuning.best_linear}) {
    if (!best) continue;
    const Trial& trial = tuning.trials[*best];
    const std::string_view family = best == tuning.best ? "" : "other_";
    keep(family, "model", trial.linear ? name_of(*options.linear) : name_of(options.svm.type));
    keep(family, "folds_scored", trial.scores.size());
    if (!trial.scores.empty()) keep(family, "score", trial.mean);
    if (trial.scores.size() > 1) keep(family, "standard_error", trial.standard_error);
  }
  keep("", "scoring", name_of(tuning.scoring));
  keep("", "baseline", tuning.baseline);
  keep("", "folds", tuning.folds);
  keep("", "settings", tuning.trials.size());
  keep("", "out_of_time", tuning.out_of_time);
}

Report describe_tuning(const Model& model) {
  Report tuning;
  for (const char* fact : tuning_facts) {
    const auto found = model.notes.find(fmt::format("{}{}", tuning_prefix, fact));
    if (found != model.notes.end()) tuning[fact] = fact_of(found->second);
  }
  return tuning;
}

std::string tuning_text(const Report& tuning) {
  std::string scoring = name_in(tuning, "scoring");
  const bool of_classes = scoring.ends_with("accuracy") || scoring == "roc_auc";
  std::ranges::replace(scoring, '_', ' ');
  Grid grid{{"", (scoring == "r2" ? "R²" : scoring) + " ± standard error"},
            family_line(tuning, "")};
  if (tuning.contains("other_model")) grid.push_back(family_line(tuning, "other_"));
  grid.push_back({of_classes ? "always the commonest class" : "always the mean",
                  score_in(tuning, "baseline")});
  const bool cut_short = tuning.value("out_of_time", Report()) == true;
  std::string text =
      fmt::format("Scores on rows held out in {} folds, the best of {} settings{}:\n{}",
                  number_in(tuning, "folds"), number_in(tuning, "settings"),
                  cut_short ? " tried before --time-limit" : "", grid_text(grid));
  const bool linear_won = name_in(tuning, "other_model").starts_with("sv");
  if (linear_won && number_in(tuning, "score") < number_in(tuning, "other_score")) {
    text += "The linear model is chosen, being simpler and within one standard error.\n";
  }
  return text;
}

}  // namespace margent::cli
