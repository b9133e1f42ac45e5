// From a table to a model, and from a model back to the table's own terms.
#pragma once

#include "margent/cells.hpp"
#include "margent/model.hpp"
#include "margent/table_plan.hpp"
#include "margent/tuning.hpp"

namespace margent {

struct PreparationOptions {
  /// Of numbers and dates. Features that are only ever 0 or 1 stay as they are.
  std::optional<ScalingType> scaling = ScalingType::standard;
  /// Empty, or one for each of the plan's rows.
  std::span<const double> weights = {};
};

struct PreparedTable {
  /// It has its encoding, its scaling and its class names, and lacks only a learner.
  Model model;
  /// What the learner takes, for each of the plan's rows.
  Matrix x;
};

/// Fits the encoding and the scaling to `training_rows`, which are places in `plan.rows`, or to all
/// of those if there are none.
PreparedTable prepare_table(const Table& table, const TablePlan& plan,
                            const PreparationOptions& options = {},
                            std::span<const std::uint32_t> training_rows = {});

/// `prepare_table` for `tune`, whose data is then `{.y = plan.y}`. It refers to the table, the plan
/// and the weights, which must outlive it.
Preparation preparation_of(const Table& table, const TablePlan& plan,
                           const PreparationOptions& options = {});

/// An RBF SVM and a linear model for the plan's task, with a tolerance that suits its targets.
TuningOptions tuning_options_for(const TablePlan& plan);

struct TunedModel {
  Model model;
  Tuning tuning;
};

/// Searches, and fits the choice to all the plan's rows. Unset, the options are those above.
TunedModel tune_table(const Table& table, const TablePlan& plan,
                      const std::optional<TuningOptions>& options = {},
                      const Execution& execution = {}, const PreparationOptions& preparation = {});

/// The model's own, or else one that takes each feature from a column of numbers with no missing
/// cell: by its name if the model has `feature_names`, and otherwise by position.
/// Throws `OptionError` for a model of text.
Encoding encoding_of(const Model& model);

/// A column of true answers, as the model's labels or as quantities.
struct Targets {
  /// NaN where the cell is missing, or is no class of the model.
  std::vector<double> y = {};
  /// The rows of the second kind.
  std::vector<std::uint32_t> unknown = {};
};

/// Throws `ColumnError` for a regression's target that is not a number.
Targets targets_for(const Model& model, const Column& column);

/// What one column adds to a score.
struct RuleTerm {
  std::string name = {};
  std::size_t place = 0;
  ColumnType type = ColumnType::number;

  /// For each unit of a number, or for each day after the date `origin`.
  double weight = 0;
  double origin = 0;
  /// For each category that training saw more than rarely, and for any other.
  std::vector<std::pair<std::string, double>> categories = {};
  double other = 0;
  /// For a missing cell, in all. Unset if the model refuses one.
  std::optional<double> missing = {};
};

/// A decision value is the sum of the terms plus `bias`, so with two classes the second is
/// predicted when the terms add up to more than minus `bias`.
struct TableRule {
  std::vector<RuleTerm> terms = {};
  double bias = 0;
};

/// One for each of a row's decision values, in the units of the table. Throws `OptionError` unless
/// `model.without_steps()` is possible.
std::vector<TableRule> rules_of(const Model& model);

}  // namespace margent
