// Reads a column as numbers, dates or text, however it is stored.
#pragma once

#include <cmath>

#include "margent/cells.hpp"
#include "margent/matrix.hpp"
#include "margent/table.hpp"

namespace margent {

/// A column, and what messages need to name it.
struct PlacedColumn {
  const Column& column;
  /// Unset for a column that comes without its table.
  std::optional<std::size_t> place = {};

  /// Throws a `ColumnError` that names the column, and then says `rest`.
  [[noreturn]] void refuse(ColumnError::Fault fault, std::string_view rest,
                           std::optional<std::size_t> row = {}) const;
  /// Throws `DataError` unless it has that many rows, and a text for every code.
  void check(std::size_t rows) const;
};

/// The number or date in a trimmed cell, NaN if it is missing, and nothing for any other text.
std::optional<double> value_in(std::string_view cell, ColumnType type);

/// A column's cells as numbers or as dates. Each text is parsed once.
class CellValues {
 public:
  CellValues(const PlacedColumn& source, ColumnType type, bool skips_words);

  /// NaN for a missing cell. Throws `ColumnError` for one that cannot be used.
  [[nodiscard]] double operator[](std::size_t row) const {
    const Column& column = source_.column;
    const bool is_text = column.type == ColumnType::text;
    const double value = is_text ? of_texts_[column.codes[row]] : column.values[row];
    if (std::abs(value) > max_magnitude ||
        (!is_text && column.type != type_ && !std::isnan(value))) {
      refuse(row);
    }
    return value;
  }

 private:
  [[noreturn]] void refuse(std::size_t row) const;

  PlacedColumn source_;
  ColumnType type_;
  std::vector<double> of_texts_;  ///< Infinite for one that is refused.
};

/// A column's cells as text. Only numbers and dates are copied.
class CellTexts {
 public:
  explicit CellTexts(const Column& column);

  [[nodiscard]] std::uint32_t code(std::size_t row) const { return column().codes[row]; }
  [[nodiscard]] const PackedTexts& texts() const { return column().texts; }

 private:
  [[nodiscard]] const Column& column() const { return stored_ != nullptr ? *stored_ : written_; }

  const Column* stored_ = nullptr;
  Column written_;
};

}  // namespace margent
