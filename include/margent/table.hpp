// Named columns of numbers, dates and text, as a spreadsheet or a data frame has them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "margent/error.hpp"
#include "margent/packed_texts.hpp"

namespace margent {

/// Tables past these limits are refused. So is a target with over `max_classes` classes.
inline constexpr std::size_t max_table_columns = 100'000;
/// In one column that a model uses.
inline constexpr std::size_t max_categories = 100'000;

enum class ColumnType { number, date, text };

/// "number", "date" or "text".
std::string_view name_of(ColumnType type);

/// `type` only says how the cells are stored. Text is trimmed when it is used, and may hold
/// missing markers, true and false, ISO dates, and numbers with a decimal point and no grouping.
/// So a reader stores a mixed column as text, with its numbers and dates in those forms.
struct Column {
  /// Empty in a table with no header.
  std::string name = {};
  ColumnType type = ColumnType::number;
  /// Numbers, or dates as seconds since 1970. NaN is a missing cell.
  std::vector<double> values = {};
  /// Row i of a text column is `texts[codes[i]]`. Texts may repeat, or be unused. A missing cell is
  /// the empty text. Leave "NA" as it is: it may be Namibia.
  std::vector<std::uint32_t> codes = {};
  PackedTexts texts = {};

  static Column numbers(std::string name, std::vector<double> values);
  static Column dates(std::string name, std::vector<double> seconds);
  static Column text(std::string name, const std::vector<std::string>& cells);

  [[nodiscard]] std::size_t rows() const {
    return type == ColumnType::text ? codes.size() : values.size();
  }
  /// The cell, written out and trimmed. It is empty for NaN.
  [[nodiscard]] std::string cell(std::size_t row) const;
};

struct Table {
  std::vector<Column> columns = {};

  [[nodiscard]] std::size_t rows() const { return columns.empty() ? 0 : columns[0].rows(); }
  /// Whether any column has a name. If none has, columns go by position.
  [[nodiscard]] bool has_header() const;

  /// The column with that name, as `NameIndex` matches them, or else with that number, from 1.
  /// Throws a `DataError` that lists the names if there is none, or if there are two.
  [[nodiscard]] std::size_t place_of(std::string_view name) const;

  /// Throws `DataError` unless the columns are equally long, within the limits, and every code has
  /// a text.
  void validate() const;
};

/// What messages call a column: "column 'age'", or "column 3" for the third if it has no name.
std::string column_label(std::string_view name, std::size_t place);

/// A fault in one column. The message names it, and a front end can add the option that settles it.
class ColumnError : public DataError {
 public:
  enum class Fault {
    stray_text,       ///< Words among numbers or dates. Give the column a type, or ignore it.
    bad_cell,         ///< Infinite, or not what the model or the task needs. Mend the cell.
    many_categories,  ///< Ignore the column.
    many_classes,     ///< Choose regression, or another target.
    absent,           ///< The table lacks it, or has it twice.
    none_left         ///< Every column is left out, so the error names none. Keep one.
  };

  ColumnError(Fault fault, std::string column, const std::string& cause)
      : DataError(cause), fault_(fault), column_(std::move(column)) {}
  ColumnError(Fault fault, std::string column, std::size_t row, const std::string& cause)
      : DataError(row, cause), fault_(fault), column_(std::move(column)) {}

  [[nodiscard]] Fault fault() const { return fault_; }
  /// Its name, or its number from 1 if it has none.
  [[nodiscard]] const std::string& column() const { return column_; }

 private:
  Fault fault_;
  std::string column_;
};

}  // namespace margent
