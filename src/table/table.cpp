#include "margent/table.hpp"

#include <algorithm>

#include "base/message.hpp"
#include "margent/headings.hpp"
#include "margent/line_blocks.hpp"
#include "table/values.hpp"
#include "table/words.hpp"

namespace margent {

std::string_view name_of(ColumnType type) {
  constexpr std::array<std::string_view, 3> names{"number", "date", "text"};
  return names.at(static_cast<std::size_t>(type));
}

std::string column_label(std::string_view name, std::size_t place) {
  return "column " + (name.empty() ? std::to_string(place + 1) : in_quotes(name));
}

void PackedTexts::reserve(std::size_t texts, std::size_t bytes) {
  reserve_to_fill(ends_, texts);
  reserve_to_fill(bytes_, bytes);
}

Column Column::numbers(std::string name, std::vector<double> values) {
  return {std::move(name), ColumnType::number, std::move(values)};
}

Column Column::dates(std::string name, std::vector<double> seconds) {
  return {std::move(name), ColumnType::date, std::move(seconds)};
}

Column Column::text(std::string name, const std::vector<std::string>& cells) {
  Column column{std::move(name), ColumnType::text};
  std::unordered_map<std::string_view, std::uint32_t> known;
  for (const std::string& cell : cells) {
    const auto [entry, is_new] = known.try_emplace(cell, static_cast<std::uint32_t>(known.size()));
    if (is_new) column.texts.push_back(cell);
    column.codes.push_back(entry->second);
  }
  return column;
}

std::string Column::cell(std::size_t row) const {
  if (type == ColumnType::text) {
    if (codes.at(row) >= texts.size()) throw DataError(row, "the cell has a code with no text");
    return std::string(trimmed(texts[codes[row]]));
  }
  const double value = values.at(row);
  if (std::isnan(value)) return {};
  return type == ColumnType::date ? date_text(value) : shortest_text(value);
}

bool Table::has_header() const {
  return std::ranges::any_of(columns, [](const Column& column) { return !column.name.empty(); });
}

std::size_t Table::place_of(std::string_view name) const { return Headings(*this).place_of(name); }

void Table::validate() const {
  if (columns.size() > max_table_columns || rows() > max_rows) {
    throw DataError(message("a table may have ", max_table_columns, " columns and ", max_rows,
                            " rows, got ", columns.size(), " and ", rows()));
  }
  for (std::size_t place = 0; place < columns.size(); ++place) {
    PlacedColumn{columns[place], place}.check(rows());
  }
}

}  // namespace margent
