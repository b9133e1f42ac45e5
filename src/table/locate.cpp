// Finds the columns of an encoding in another table.
#include <algorithm>

#include "base/message.hpp"
#include "margent/encoding.hpp"
#include "margent/headings.hpp"

namespace margent {
namespace {

bool goes_by_name(const EncodingParts& parts, const Table& table) {
  const auto is_named = [](const EncodedColumn& column) { return !column.name.empty(); };
  return table.has_header() &&
         (!parts.target_name.empty() || std::ranges::any_of(parts.columns, is_named));
}

/// Where a table that is laid out as the training table was has this one of the encoding's columns.
std::optional<std::size_t> position_of(const EncodingParts& parts, std::size_t column,
                                       std::size_t width) {
  const std::size_t place = parts.columns[column].place;
  if (width == parts.table_columns) return place;
  if (parts.target_place && width + 1 == parts.table_columns) {
    return place > *parts.target_place ? place - 1 : place;
  }
  return width == parts.columns.size() ? std::optional(column) : std::nullopt;
}

std::vector<std::size_t> locate_by_position(const EncodingParts& parts, const Table& table) {
  std::vector<std::size_t> places;
  for (std::size_t column = 0; column < parts.columns.size(); ++column) {
    const std::optional<std::size_t> place = position_of(parts, column, table.columns.size());
    if (!place) {
      throw ColumnError(
          ColumnError::Fault::absent, "",
          message("without names, columns go by position, so the model needs ", parts.table_columns,
                  parts.target_place ? ", or one fewer without the target" : "", "; the table has ",
                  table.columns.size()));
    }
    places.push_back(*place);
  }
  return places;
}

/// A column with no name among named ones must be where it was, or be the only one.
std::size_t locate_unnamed(const EncodingParts& parts, std::size_t column, const Table& table) {
  const auto is_unnamed = [](const Column& other) { return other.name.empty(); };
  const std::optional<std::size_t> place = position_of(parts, column, table.columns.size());
  if (place && is_unnamed(table.columns[*place])) return *place;
  if (std::ranges::count_if(table.columns, is_unnamed) == 1) {
    return std::ranges::find_if(table.columns, is_unnamed) - table.columns.begin();
  }
  const std::string number = std::to_string(parts.columns[column].place + 1);
  throw ColumnError(ColumnError::Fault::absent, number,
                    message("the model uses column ", number,
                            " of its training table, which had no name, and this table lacks it"));
}

}  // namespace

std::vector<std::size_t> Encoding::locate(const Table& table) const {
  const EncodingParts& fitted = parts();
  if (!goes_by_name(fitted, table)) return locate_by_position(fitted, table);
  const Headings headings(table);
  std::vector<std::size_t> places;
  std::vector<const EncodedColumn*> taken_by(table.columns.size());
  for (const EncodedColumn& column : fitted.columns) {
    const std::optional<std::size_t> place = column.name.empty()
                                                 ? locate_unnamed(fitted, places.size(), table)
                                                 : headings.find(column.name);
    if (!place) headings.refuse_absent(column.name);
    // Where "x" and "X" were two columns, one cannot stand in for the other.
    const std::string& found = table.columns[*place].name;
    if (const EncodedColumn* rival = std::exchange(taken_by[*place], &column)) {
      headings.refuse_absent(found == column.name ? rival->name : column.name);
    }
    if (found != column.name && found == fitted.target_name) headings.refuse_absent(column.name);
    places.push_back(*place);
  }
  return places;
}

std::optional<std::size_t> Encoding::locate_target(const Table& table) const {
  const EncodingParts& fitted = parts();
  if (!fitted.target_place) return {};
  const bool is_whole = table.columns.size() == fitted.table_columns;
  std::optional<std::size_t> place = is_whole ? fitted.target_place : std::nullopt;
  if (goes_by_name(fitted, table) && !fitted.target_name.empty()) {
    place = Headings(table).find(fitted.target_name);
  }
  return place && std::ranges::contains(locate(table), *place) ? std::nullopt : place;
}

}  // namespace margent
