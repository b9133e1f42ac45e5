#include "table/values.hpp"

#include <algorithm>
#include <bit>

#include "base/message.hpp"
#include "margent/cells.hpp"
#include "margent/libsvm_file.hpp"
#include "margent/line_blocks.hpp"
#include "table/words.hpp"

namespace margent {

void PlacedColumn::refuse(ColumnError::Fault fault, std::string_view rest,
                          std::optional<std::size_t> row) const {
  const bool numbered = column.name.empty() && place;
  const std::string name = numbered ? std::to_string(*place + 1) : column.name;
  const std::string cause = message(
      name.empty() ? "the column" : column_label(column.name, place.value_or(0)), ' ', rest);
  throw row ? ColumnError(fault, name, *row, cause) : ColumnError(fault, name, cause);
}

void PlacedColumn::check(std::size_t rows) const {
  if (column.rows() != rows) {
    refuse(ColumnError::Fault::bad_cell,
           message("has ", column.rows(), " rows, and an earlier one has ", rows));
  }
  std::uint32_t highest = 0;
  for (const std::uint32_t code : column.codes) {
    highest = std::max(highest, code);  // It vectorises.
  }
  if (column.type == ColumnType::text && rows > 0 && highest >= column.texts.size()) {
    refuse(ColumnError::Fault::bad_cell, "has a code with no text");
  }
}

std::optional<double> value_in(std::string_view cell, ColumnType type) {
  const std::optional<double> value =
      type == ColumnType::date ? parse_date(cell) : parse_number(cell);
  if (value) return value;
  if (is_missing_number(cell)) return NAN;
  const std::optional<bool> flag = type == ColumnType::number ? parse_flag(cell) : std::nullopt;
  return flag ? std::optional(*flag ? 1.0 : 0.0) : std::nullopt;
}

CellValues::CellValues(const PlacedColumn& source, ColumnType type, bool skips_words)
    : source_(source), type_(type) {
  if (source.column.type != ColumnType::text) return;
  of_texts_.reserve(source.column.texts.size());
  for (std::size_t code = 0; code < source.column.texts.size(); ++code) {
    const std::string_view text = source.column.texts[code];
    of_texts_.push_back(value_in(trimmed(text), type).value_or(skips_words ? NAN : HUGE_VAL));
  }
}

void CellValues::refuse(std::size_t row) const {
  const std::string cell = source_.column.cell(row);
  const bool too_large = type_ == ColumnType::number && parse_number(cell);
  source_.refuse(ColumnError::Fault::bad_cell,
                 message("must hold ", name_of(type_), too_large ? "s up to 1e100" : "s", ", got ",
                         in_quotes(cell)),
                 row);
}

CellTexts::CellTexts(const Column& column) {
  if (column.type == ColumnType::text) {
    stored_ = &column;
    return;
  }
  std::unordered_map<std::uint64_t, std::uint32_t> codes;  // By bits, as NaN equals nothing.
  reserve_to_fill(written_.codes, column.rows());
  for (std::size_t row = 0; row < column.rows(); ++row) {
    const auto [known, is_new] = codes.try_emplace(std::bit_cast<std::uint64_t>(column.values[row]),
                                                   static_cast<std::uint32_t>(codes.size()));
    if (is_new) written_.texts.push_back(column.cell(row));
    written_.codes.push_back(known->second);
  }
}

}  // namespace margent
