// Decides the task from the target column, and the role of each other column from its cells.
#include <algorithm>

#include "base/message.hpp"
#include "margent/headings.hpp"
#include "margent/table_plan.hpp"
#include "margent/training_data.hpp"
#include "table/categories.hpp"
#include "table/contents.hpp"
#include "table/words.hpp"

namespace margent {
namespace {

using Fault = ColumnError::Fault;
using Use = std::optional<ColumnUse>;

/// A column that may give features.
struct ColumnInQuestion {
  PlacedColumn source;
  Use use;
  bool named_as_id = false;
};

std::vector<Use> uses_of(const Table& table, const Headings& headings,
                         const TableOptions& options) {
  std::vector<Use> uses(table.columns.size());
  for (const auto& [name, use] : options.columns) {
    const std::size_t place = headings.place_of(name);
    // To keep a column as well as to give its type is no contradiction.
    const auto adds_nothing = [](Use one, Use other) {
      return !one || one == other || (one == ColumnUse::keep && other != ColumnUse::ignore);
    };
    if (adds_nothing(uses[place], use)) {
      uses[place] = use;
    } else if (!adds_nothing(use, uses[place])) {
      throw OptionError(column_label(table.columns[place].name, place) + " is given two uses");
    }
  }
  return uses;
}

/// Codes for classes count up from the start. Marks and counts seldom take so few values from
/// there.
TableTask task_of(const ValueSummary& summary) {
  const auto count = static_cast<double>(summary.distinct.size());
  const bool are_codes = summary.whole && count <= 10 && std::abs(summary.lowest) <= 1 &&
                         summary.highest - summary.lowest + 1 == count;
  return count <= 2 || are_codes ? TableTask::classification : TableTask::regression;
}

/// Keeps those of the plan's rows that have a value, and takes it as their target.
template <class Read>
void take_targets(TablePlan& plan, Read read) {
  std::erase_if(plan.rows, [&](Index row) { return std::isnan(read(row)); });
  for (const Index row : plan.rows) plan.y.push_back(read(row));
}

Categories gather_classes(const PlacedColumn& source, const TableOptions& options, Indices rows) {
  Categories classes = gather_categories(source.column, rows, max_classes, options.exact_case);
  if (classes.too_many) {
    source.refuse(Fault::many_classes, message("has over ", max_classes, " classes"));
  }
  if (!options.task && classes.names.size() > 20 && classes.novelty > 0.5) {
    source.refuse(Fault::many_classes,
                  message("has ", classes.names.size(), " different values in ", rows.size(),
                          " rows, so they do not look like classes"));
  }
  return classes;
}

void take_classes(const PlacedColumn& source, const TableOptions& options, TablePlan& plan) {
  Categories classes = gather_classes(source, options, plan.rows);
  const NameIndex index(classes.names);
  CategoryReader labels(source.column, index);
  plan.y.clear();
  take_targets(plan,
               [&](Index row) -> double { return labels[row] < 0 ? NAN : labels[row] + 0.0; });
  plan.task = TableTask::classification;
  plan.class_names = std::move(classes.names);
  plan.columns[*plan.target].respelled = classes.respelled;
}

void plan_target(const PlacedColumn& source, Use use, TableOptions options, TablePlan& plan) {
  if (use == ColumnUse::ignore || use == ColumnUse::date ||
      (use == ColumnUse::category && options.task == TableTask::regression)) {
    throw OptionError(column_label(source.column.name, *plan.target) +
                      " is the target, so it cannot have that use");
  }
  if (use == ColumnUse::category) options.task = TableTask::classification;
  const bool classifies = options.task == TableTask::classification;
  const ColumnType type =
      use == ColumnUse::number
          ? ColumnType::number
          : type_of_cells(source, plan.rows, classifies ? Strays::allowed : Strays::refused);
  if (type == ColumnType::number || options.task == TableTask::regression ||
      (type == ColumnType::date && !classifies)) {
    const CellValues values(source, ColumnType::number, use == ColumnUse::number);
    const ValueSummary summary = summarize_values(values, plan.rows);
    take_targets(plan, [&](Index row) { return values[row]; });
    plan.task = options.task.value_or(task_of(summary));
    if (plan.task == TableTask::classification) {
      const bool are_labels = summary.whole && std::max(-summary.lowest, summary.highest) < 1e15;
      if (are_labels) {
        gather_classes(source, options, plan.rows);  // For its limits.
      } else {
        take_classes(source, options, plan);
      }
    }
  } else {
    take_classes(source, options, plan);
  }
  if (plan.rows.empty()) source.refuse(Fault::bad_cell, "is the target, and has no values");
  if (std::ranges::min(plan.y) == std::ranges::max(plan.y)) {
    source.refuse(Fault::bad_cell,
                  message("is the target, and is ", in_quotes(source.column.cell(plan.rows[0])),
                          " in every row, so there is nothing to learn"));
  }
}

ColumnRole role_of_values(const ColumnInQuestion& question, ColumnType type, Indices rows,
                          ColumnPlan& column) {
  const auto& [source, use, named_as_id] = question;
  column.skips_words = use == ColumnUse::number || use == ColumnUse::date;
  const CellValues values(source, type, column.skips_words);
  const ValueSummary summary = summarize_values(values, rows);
  column.missing = summary.missing;
  if (summary.distinct.empty()) {
    if (use) source.refuse(Fault::bad_cell, message("has no ", name_of(type), 's'));
    return ColumnRole::empty;
  }
  // One value among blanks is a tick.
  if (!use && summary.distinct.size() == 1 && summary.missing == 0) return ColumnRole::constant;
  if (type == ColumnType::date) return ColumnRole::date;
  return !use && is_identifier(source, values, rows, summary, named_as_id) ? ColumnRole::identifier
                                                                           : ColumnRole::number;
}

ColumnRole role_of_text(const ColumnInQuestion& question, Indices rows, bool exact_case,
                        ColumnPlan& column) {
  const auto& [source, use, named_as_id] = question;
  Categories found = gather_categories(source.column, rows, max_categories, exact_case);
  column.missing = found.missing;
  if (!use && found.novelty > 0.9 && (found.too_many || found.names.size() >= 3)) {
    return named_as_id ? ColumnRole::identifier : ColumnRole::unique_text;
  }
  if (found.too_many) {
    source.refuse(Fault::many_categories, message("has over ", max_categories, " categories"));
  }
  if (found.names.empty()) {
    if (use) source.refuse(Fault::bad_cell, "has no values");
    return ColumnRole::empty;
  }
  if (!use && found.names.size() == 1 && found.missing == 0) return ColumnRole::constant;
  column.categories = std::move(found.names);
  column.respelled = found.respelled;
  return ColumnRole::category;
}

ColumnRole role_of_column(const ColumnInQuestion& question, Indices rows, bool exact_case,
                          ColumnPlan& column) {
  const auto& [source, use, named_as_id] = question;
  if (use == ColumnUse::ignore) return ColumnRole::ignored;
  ColumnType type = ColumnType::text;
  if (use == ColumnUse::number) type = ColumnType::number;
  if (use == ColumnUse::date) type = ColumnType::date;
  if (!use || use == ColumnUse::keep) {
    type = type_of_cells(source, rows,
                         named_as_id ? Strays::allowed : Strays::refused_in_measurements);
  }
  return type == ColumnType::text ? role_of_text(question, rows, exact_case, column)
                                  : role_of_values(question, type, rows, column);
}

/// With nothing else to learn from, 1, 2, 3 and so on are a measurement after all.
void require_features(const Table& table, TablePlan& plan) {
  if (std::ranges::any_of(plan.columns, &ColumnPlan::is_used)) return;
  std::string reasons;
  for (std::size_t place = 0; place < plan.columns.size(); ++place) {
    ColumnPlan& column = plan.columns[place];
    if (column.role == ColumnRole::identifier && !is_named_as_identifier(table, place)) {
      column.role = ColumnRole::number;
      return;
    }
    if (place < 10) {
      reasons += message(place == 0 ? ": " : ", ", column_label(column.name, place), " (",
                         name_of(column.role), ')');
    }
  }
  throw ColumnError(ColumnError::Fault::none_left, "",
                    "the table has no column to learn from" + reasons);
}

}  // namespace

std::string_view name_of(TableTask task) {
  return task == TableTask::classification ? "classification" : "regression";
}

std::string_view name_of(ColumnRole role) {
  constexpr std::array<std::string_view, 9> names{"number",      "date",     "category",
                                                  "target",      "ignored",  "identifier",
                                                  "unique_text", "constant", "empty"};
  return names.at(static_cast<std::size_t>(role));
}

TablePlan plan_table(const Table& table, const TableOptions& options) {
  if (options.task && !options.target) throw OptionError("a task needs a target");
  table.validate();
  if (table.rows() == 0) throw DataError("the table has no rows");
  const Headings headings(table);
  const std::vector<Use> uses = uses_of(table, headings, options);
  TablePlan plan{.rows = first_indices(table.rows())};
  for (const Column& column : table.columns) plan.columns.push_back({column.name});
  if (options.target) {
    const std::size_t place = plan.target.emplace(headings.place_of(*options.target));
    plan.columns[place].role = ColumnRole::target;
    plan_target({table.columns[place], place}, uses[place], options, plan);
  }
  for (std::size_t place = 0; place < table.columns.size(); ++place) {
    if (place == plan.target) continue;
    ColumnPlan& column = plan.columns[place];
    const ColumnInQuestion question{
        {table.columns[place], place}, uses[place], is_named_as_identifier(table, place)};
    column.role = role_of_column(question, plan.rows, options.exact_case, column);
    // Prediction must be able to find it.
    if (column.is_used() && !column.name.empty()) (void)headings.place_of(column.name);
  }
  require_features(table, plan);
  return plan;
}

}  // namespace margent
