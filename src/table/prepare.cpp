// Fits the encoding and the scaling of a table, and tunes a model on them.
#include <algorithm>

#include "base/median.hpp"
#include "base/message.hpp"
#include "margent/table_model.hpp"
#include "table/categories.hpp"

namespace margent {
namespace {

/// The table's rows that an encoding is fitted to, none of which has weight 0.
struct FittingRows {
  std::vector<Index> rows;
  std::vector<double> weights;  ///< Empty, or one for each.

  /// As many as its weight, which acts as copies, but at least one.
  [[nodiscard]] double copies(std::size_t i) const {
    return weights.empty() ? 1 : std::max(1.0, weights[i]);
  }
};

/// What only one row has shows no pattern, and gets no feature of its own.
constexpr double fewest_copies = 2;

double weighted_median(std::vector<std::pair<double, double>> cells) {
  std::ranges::sort(cells);
  double excess = 0;  // Of the weight above a place over that below it.
  for (const auto& [value, weight] : cells) excess += weight;
  for (std::size_t i = 0; i + 1 < cells.size(); ++i) {
    excess -= 2 * cells[i].second;
    if (excess < 0) return cells[i].first;
    if (excess == 0) return std::midpoint(cells[i].first, cells[i + 1].first);
  }
  return cells.back().first;
}

double plain_median(std::vector<double> values) {
  const double upper = upper_median(values);
  if (values.size() % 2 == 1) return upper;
  return std::midpoint(std::ranges::max(std::span(values).first(values.size() / 2)), upper);
}

/// Returns whether its values need scaling, which 0 and 1 do not: a rare 1 would become huge.
bool fit_values(const PlacedColumn& source, const FittingRows& fitting, EncodedColumn& column) {
  const CellValues cells(source, column.type, column.skips_words);
  std::vector<double> values;
  std::vector<std::pair<double, double>> weighted;
  double missing = 0;
  bool is_flag = column.type == ColumnType::number;
  for (std::size_t i = 0; i < fitting.rows.size(); ++i) {
    const double value = cells[fitting.rows[i]];
    if (std::isnan(value)) {
      missing += fitting.copies(i);
      continue;
    }
    is_flag = is_flag && (value == 0 || value == 1);
    fitting.weights.empty() ? values.push_back(value)
                            : weighted.push_back({value, fitting.weights[i]});
  }
  double fill = 0;
  if (!values.empty()) fill = plain_median(std::move(values));
  if (!weighted.empty()) fill = weighted_median(std::move(weighted));
  // A rule then counts days from a date, with no time.
  if (column.type == ColumnType::date) fill = std::floor(fill / seconds_per_day) * seconds_per_day;
  column.fill = fill;
  column.marks_missing = missing >= fewest_copies;
  return !is_flag;
}

void fit_categories(const Column& source, std::span<const std::string> names,
                    const FittingRows& fitting, EncodedColumn& column) {
  constexpr std::ptrdiff_t most_unmerged = 20;  // A short list is worth reading in full.
  const NameIndex index(names);
  CategoryReader cells(source, index);
  std::vector<double> counts(names.size());
  for (std::size_t i = 0; i < fitting.rows.size(); ++i) {
    const std::int32_t place = cells[fitting.rows[i]];
    if (place >= 0) counts[place] += fitting.copies(i);
    column.marks_missing = column.marks_missing || place < 0;
  }
  const bool merges = std::ssize(counts) - std::ranges::count(counts, 0) > most_unmerged &&
                      std::ranges::max(counts) >= fewest_copies;
  for (std::size_t c = 0; c < names.size(); ++c) {
    if (counts[c] == 0) continue;
    (merges && counts[c] < fewest_copies ? column.rare : column.categories).push_back(names[c]);
  }
}

/// `scaled` gets the features that need it, rising.
Encoding fit_encoding(const Table& table, const TablePlan& plan, const FittingRows& fitting,
                      std::vector<Index>& scaled) {
  EncodingParts parts{.table_columns = table.columns.size(), .target_place = plan.target};
  if (plan.target) parts.target_name = table.columns.at(*plan.target).name;
  std::size_t features = 0;
  for (std::size_t place = 0; place < plan.columns.size(); ++place) {
    const ColumnPlan& planned = plan.columns[place];
    if (!planned.is_used()) continue;
    const Column& source = table.columns[place];
    EncodedColumn column{.name = source.name, .place = place, .skips_words = planned.skips_words};
    if (planned.role == ColumnRole::category) {
      column.type = ColumnType::text;
      fit_categories(source, planned.categories, fitting, column);
    } else {
      column.type = planned.role == ColumnRole::date ? ColumnType::date : ColumnType::number;
      if (fit_values({source, place}, fitting, column)) {
        scaled.push_back(static_cast<Index>(features));
      }
    }
    features += column.features();
    parts.columns.push_back(std::move(column));
  }
  return Encoding(std::move(parts));
}

Scaling only_for(Indices features, const Scaling& all) {
  Scaling scaling{all.type, all.columns, {}, {}, {}};
  for (std::size_t k = 0; k < all.features.size(); ++k) {
    if (!std::ranges::binary_search(features, all.features[k])) continue;
    scaling.features.push_back(all.features[k]);
    scaling.shifts.push_back(all.shifts[k]);
    scaling.divisors.push_back(all.divisors[k]);
  }
  return scaling;
}

/// One for each of the plan's rows, which is 0 unless it is a training row.
std::vector<double> fitting_weights(std::size_t rows, std::span<const double> given,
                                    Indices training_rows) {
  check_weights(given, rows);
  std::vector<double> weights(rows, training_rows.empty() ? 1 : 0);
  for (const Index row : training_rows) {
    if (row >= rows) throw DataError(message("the plan has no row ", row));
    weights[row] = 1;
  }
  for (std::size_t row = 0; row < given.size(); ++row) weights[row] *= given[row];
  check_weights(weights, rows);
  return weights;
}

}  // namespace

PreparedTable prepare_table(const Table& table, const TablePlan& plan,
                            const PreparationOptions& options, Indices training_rows) {
  table.validate();
  if (plan.columns.size() != table.columns.size() || plan.rows.empty() ||
      std::ranges::max(plan.rows) >= table.rows()) {
    throw DataError("the plan is not for this table");
  }
  const std::vector<double> weights =
      fitting_weights(plan.rows.size(), options.weights, training_rows);
  FittingRows fitting;
  for (std::size_t i = 0; i < weights.size(); ++i) {
    if (weights[i] == 0) continue;
    fitting.rows.push_back(plan.rows[i]);
    if (!options.weights.empty()) fitting.weights.push_back(weights[i]);
  }
  std::vector<Index> scaled;
  PreparedTable prepared{
      {.class_names = plan.class_names, .encoding = fit_encoding(table, plan, fitting, scaled)},
      {}};
  prepared.x = prepared.model.encoding.apply_to_rows(table, plan.rows);
  if (options.scaling && !scaled.empty()) {
    const Scaling scaling =
        only_for(scaled, fit_scaling(prepared.x.view(), *options.scaling, weights));
    prepared.x = scaling.apply(prepared.x.view());
    prepared.model.steps.emplace_back(scaling);
  }
  return prepared;
}

Preparation preparation_of(const Table& table, const TablePlan& plan,
                           const PreparationOptions& options) {
  return [&table, &plan, options](Indices training_rows) {
    return prepare_table(table, plan, options, training_rows).x;
  };
}

TuningOptions tuning_options_for(const TablePlan& plan) {
  if (!plan.task) throw OptionError("tuning needs a target");
  TuningOptions options;
  if (plan.task == TableTask::regression) {
    options.svm.type = SvmType::epsilon_svr;
    options.svm.tol *= target_unit(plan.y);
  }
  options.linear = linear_rival(options.svm);
  return options;
}

TunedModel tune_table(const Table& table, const TablePlan& plan,
                      const std::optional<TuningOptions>& options, const Execution& execution,
                      const PreparationOptions& preparation) {
  const TuningOptions usual = tuning_options_for(plan);
  if (options && is_classifier(options->svm.type) != is_classifier(usual.svm.type)) {
    throw OptionError(message("the model ", name_of(options->svm.type), " is not for ",
                              name_of(plan.task.value_or(TableTask::regression))));
  }
  TrainingData data{{}, plan.y, preparation.weights, plan.class_names};
  Tuning tuning =
      tune(data, options.value_or(usual), execution, preparation_of(table, plan, preparation));
  auto [model, x] = prepare_table(table, plan, preparation);
  data.x = x.view();
  if (tuning.linear) {
    model.linear = fit_linear(data, *tuning.linear, execution);
  } else {
    model.svm = fit_svm(data, tuning.svm, execution);
  }
  return {std::move(model), std::move(tuning)};
}

}  // namespace margent
