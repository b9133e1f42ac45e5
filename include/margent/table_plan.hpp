// Decides what to learn from a table: the task, the classes, and the use of each column.
#pragma once

#include "margent/table.hpp"

namespace margent {

enum class TableTask { classification, regression };

/// "classification" or "regression".
std::string_view name_of(TableTask task);

/// What the caller can say of a column.
enum class ColumnUse {
  ignore,
  keep,    ///< Use it, as whatever it holds, even if it looks like an id or is constant.
  number,  ///< Words in it count as missing, as they do in a `date`.
  date,
  category
};

struct TableOptions {
  /// A column, as `Table::place_of` finds it. Unset, there is nothing to predict.
  std::optional<std::string> target = {};
  /// Unset, it is classification for text, for two values, and for up to 10 whole numbers that
  /// count up from -1, 0 or 1 with no gap. Other numbers, such as marks from 3 to 8, are
  /// quantities.
  std::optional<TableTask> task = {};
  std::vector<std::pair<std::string, ColumnUse>> columns = {};
  /// Keep apart categories and classes that differ only in letter case. Otherwise they are one,
  /// unless case is all that tells a column's short codes apart, as in "Aa" and "aa", or an
  /// alphabet.
  bool exact_case = false;
};

enum class ColumnRole {
  number,
  date,
  category,
  target,
  // Those below are left out.
  ignored,      ///< By the options.
  identifier,   ///< Row numbers, or whole numbers that are all different and named as an id.
  unique_text,  ///< Nearly every cell is different, as with names.
  constant,
  empty
};

/// The enumerator's own name.
std::string_view name_of(ColumnRole role);

struct ColumnPlan {
  std::string name = {};
  ColumnRole role = ColumnRole::number;
  std::size_t missing = 0;   ///< Cells, in the plan's rows.
  bool skips_words = false;  ///< As in `EncodedColumn`.
  /// Of a category: each in its commonest spelling, sorted.
  std::vector<std::string> categories = {};
  /// Of a category or the target: the first spelling that differs in letter case from the name it
  /// is taken for, and that name.
  std::optional<std::pair<std::string, std::string>> respelled = {};

  [[nodiscard]] bool is_used() const { return role < ColumnRole::target; }
};

struct TablePlan {
  /// One for each of the table's.
  std::vector<ColumnPlan> columns = {};
  std::optional<std::size_t> target = {};
  std::optional<TableTask> task = {};  ///< Unset if there is no target.

  /// The rows to learn from, rising: those that have a target.
  std::vector<std::uint32_t> rows = {};
  /// One for each of `rows`.
  std::vector<double> y = {};
  /// What the labels 0, 1, 2 and so on stand for. Empty if the classes are whole numbers, which are
  /// then their own labels.
  std::vector<std::string> class_names = {};
};

/// Throws `OptionError` if the options contradict each other, and `DataError` or `ColumnError`,
/// whose rows are the table's.
TablePlan plan_table(const Table& table, const TableOptions& options);

}  // namespace margent
