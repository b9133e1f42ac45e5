#include "distributed/survey.hpp"

#include <map>
#include <ranges>

#include "base/message.hpp"
#include "data/classes.hpp"
#include "data/validation.hpp"
#include "kernel/kernel_options.hpp"

namespace margent {
namespace {

/// Each class stands in for its rows, as one row with all their weight.
void weigh_classes(std::span<const ShardSurvey> surveys, SvmParts& parts) {
  std::map<double, double> totals;
  for (const ShardSurvey& survey : surveys) {
    for (std::size_t c = 0; c < survey.labels.size(); ++c) {
      totals[survey.labels[c]] += survey.totals.at(c);
    }
  }
  if (totals.size() > max_classes) {
    throw DataError(message("there are more classes than the limit of ", max_classes));
  }
  const std::vector<double> labels(std::from_range, std::views::keys(totals));
  std::vector<double> weights(std::from_range, std::views::values(totals));
  Classes classes =
      find_classes(labels, weights, parts.options.class_weights, parts.options.balance_classes);
  parts.classes = std::move(classes.labels);
  parts.class_factors = std::move(classes.factors);
  parts.class_totals = std::move(classes.totals);
}

}  // namespace

ShardSurvey survey_rows(const TrainingData& data, bool classifies, Executor& executor) {
  const std::size_t rows = data.x.rows();
  // The weight may all be in other shards.
  const bool weightless = data.weights.size() == rows &&
                          std::ranges::all_of(data.weights, [](double w) { return w == 0; });
  check_training_data({data.x, data.y, weightless ? std::span<const double>() : data.weights},
                      classifies ? "label" : "target", false);
  ShardSurvey survey{
      rows,
      data.x.columns(),
      data.x.is_sparse(),
      checked_spread(data.x, data.weights, executor),
      checked_spread(MatrixView::dense(data.y.data(), rows, 1), data.weights, executor),
      {},
      {}};
  if (!classifies) return survey;
  survey.labels = distinct_labels(data.y);
  survey.totals.resize(survey.labels.size());
  for (std::size_t row = 0; row < rows; ++row) {
    const auto place = std::ranges::lower_bound(survey.labels, data.y[row]) - survey.labels.begin();
    survey.totals[place] += data.weights.empty() ? 1 : data.weights[row];
  }
  return survey;
}

SharedPlan plan_fit(std::span<const ShardSurvey> surveys, SvmParts& parts) {
  if (surveys.empty()) throw DataError("there are no samples to train on");
  parts.features = surveys[0].features;
  Spread values;
  Spread targets;
  for (const ShardSurvey& survey : surveys) {
    if (survey.features != parts.features || survey.sparse != surveys[0].sparse) {
      throw DataError("the shards must have the same features, and be all dense or all sparse");
    }
    parts.training_rows += survey.rows;
    values.join(survey.values);
    targets.join(survey.targets);
  }
  if (parts.training_rows > max_rows) {
    throw DataError(message("the limit is ", max_rows, " rows, got ", parts.training_rows));
  }
  check_weights(std::span(&targets.weight, 1), 1);

  const bool classifies = is_classifier(parts.options.type);
  if (classifies) weigh_classes(surveys, parts);
  std::optional<double>& gamma = parts.options.kernel.gamma;
  gamma = gamma.value_or(gamma_for_variance(values.variance, parts.features));
  return {parts.options,
          *gamma,
          parts.features,
          surveys[0].sparse,
          classifies ? 0 : targets.mean,
          parts.classes,
          parts.class_factors};
}

}  // namespace margent
