// Tables, their columns, and finding those by name.
#include "margent/table.hpp"

#include <algorithm>
#include <charconv>

#include "base/message.hpp"
#include "margent/line_blocks.hpp"
#include "table/headings.hpp"
#include "table/values.hpp"
#include "table/words.hpp"

namespace margent {
namespace {

/// Without spaces and underscores, but for those that part two numbers.
std::string joined_words(std::string_view name) {
  const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
  std::string joined;
  bool after_gap = false;
  for (const char c : folded(name)) {
    const bool is_gap = c == ' ' || c == '_';
    if (after_gap && is_digit(c) && !joined.empty() && is_digit(joined.back())) joined += ' ';
    if (!is_gap) joined += c;
    after_gap = is_gap;
  }
  return joined;
}

}  // namespace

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

Headings::Headings(const Table& table) : table_(table) {
  for (std::size_t place = 0; place < table.columns.size(); ++place) {
    if (!table.columns[place].name.empty()) index_.add(table.columns[place].name, place);
  }
}

std::optional<std::size_t> Headings::find(std::string_view name) const {
  if (const std::optional<std::size_t> place = index_.find(name)) return place;
  if (!joined_) {
    NameIndex joined;
    for (std::size_t place = 0; place < table_.columns.size(); ++place) {
      const std::string words = joined_words(table_.columns[place].name);
      if (!words.empty()) joined.add(words, place);
    }
    joined_ = std::move(joined);
  }
  if (const std::optional<std::size_t> place = joined_->find(joined_words(name))) return place;
  const std::string key = case_key(form_key(name));
  std::vector<std::size_t> alike;
  for (std::size_t place = 0; place < table_.columns.size() && !key.empty(); ++place) {
    if (case_key(form_key(table_.columns[place].name)) == key) alike.push_back(place + 1);
  }
  if (alike.size() < 2) return {};
  throw ColumnError(ColumnError::Fault::absent, std::string(name),
                    message("columns ", alike[0], " and ", alike[1], " are both named ",
                            in_quotes(name), "; rename one"));
}

std::size_t Headings::place_of(std::string_view name) const {
  if (const std::optional<std::size_t> place = find(name)) return *place;
  std::size_t number = 0;
  const auto read = std::from_chars(name.data(), name.data() + name.size(), number);
  if (read.ptr != name.data() + name.size() || number == 0 || number > table_.columns.size()) {
    refuse_absent(name);
  }
  return number - 1;
}

void Headings::refuse_absent(std::string_view name) const {
  constexpr std::size_t most_listed = 20;
  const std::size_t count = table_.columns.size();
  std::string known = message("it has no header, and ", count, " columns");
  if (table_.has_header()) {
    known = "it has ";
    for (std::size_t place = 0; place < std::min(count, most_listed); ++place) {
      known += (place == 0 ? "" : ", ") + in_quotes(table_.columns[place].name);
    }
    if (count > most_listed) known += message(" and ", count - most_listed, " more");
  }
  throw ColumnError(ColumnError::Fault::absent, std::string(name),
                    message("the table has no column ", in_quotes(name), "; ", known));
}

}  // namespace margent
