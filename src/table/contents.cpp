#include "table/contents.hpp"

#include <algorithm>
#include <cctype>
#include <set>

#include "base/message.hpp"
#include "margent/cells.hpp"
#include "table/words.hpp"

namespace margent {
namespace {

/// How a text column's cells read as one type.
struct Reading {
  std::size_t fitting = 0;
  std::size_t strays = 0;
  ValueSummary values = {};
  std::set<std::string> stray_words = {};  ///< The first few.
};

constexpr std::size_t few_words = 3;

/// True and false are words here, so that a column of them is reported by those names.
std::optional<double> plain_value_in(std::string_view cell, ColumnType type) {
  return parse_flag(cell) ? std::nullopt : value_in(cell, type);
}

Reading read_as(ColumnType type, const Column& column, std::span<const Index> counts) {
  Reading reading;
  for (std::size_t code = 0; code < counts.size(); ++code) {
    if (counts[code] == 0) continue;
    const std::string_view cell = trimmed(column.texts[code]);
    const std::optional<double> value = plain_value_in(cell, type);
    if (!value) {
      reading.strays += counts[code];
      if (reading.stray_words.size() <= few_words) reading.stray_words.insert(folded(cell));
    } else if (!std::isnan(*value)) {
      reading.fitting += counts[code];
      reading.values.add(*value);
    }
  }
  return reading;
}

/// Ticket numbers, a quarter of which have letters, are categories. So are "1", "2" and "3+".
bool has_stray_words(const Reading& reading, bool strict) {
  const std::size_t distinct = reading.values.distinct.size();
  const bool are_measurements = distinct == ValueSummary::most_distinct ||
                                (distinct > few_words && 2 * distinct > reading.fitting);
  const bool are_rare = 9 * reading.strays <= reading.fitting;
  const bool are_markers =
      reading.stray_words.size() <= few_words && reading.strays < reading.fitting;
  return are_measurements ? are_rare || are_markers : strict && are_rare;
}

/// Whether the whole column counts up in ones, in any order. A few dozen such numbers that start
/// elsewhere than at 0 or 1 may be ages, and years are years.
bool numbers_the_rows(const PlacedColumn& source) {
  const std::size_t rows = source.column.rows();
  const CellValues values(source, ColumnType::number, true);
  // Most columns repeat a value soon, which spares a pass over all the rows.
  std::set<double> firsts;
  for (std::size_t row = 0; row < std::min<std::size_t>(rows, 1000); ++row) {
    if (!std::isnan(values[row]) && !firsts.insert(values[row]).second) return false;
  }
  ValueSummary all;
  for (std::size_t row = 0; row < rows; ++row) all.add(values[row]);
  const std::size_t count = rows - all.missing;
  const bool are_years = all.lowest >= 1500 && all.highest <= 2200;
  if (!all.whole || all.highest - all.lowest + 1 != static_cast<double>(count) || are_years ||
      count < (all.lowest == 0 || all.lowest == 1 ? 10 : 100)) {
    return false;
  }
  std::vector<bool> seen(count);
  for (std::size_t row = 0; row < rows; ++row) {
    if (!std::isnan(values[row])) seen[static_cast<std::size_t>(values[row] - all.lowest)] = true;
  }
  return !std::ranges::contains(seen, false);
}

}  // namespace

ColumnType type_of_cells(const PlacedColumn& source, Indices rows, Strays strays) {
  const Column& column = source.column;
  if (column.type != ColumnType::text) return column.type;
  std::vector<Index> counts(column.texts.size());
  for (const Index row : rows) ++counts[column.codes[row]];
  for (const ColumnType type : {ColumnType::number, ColumnType::date}) {
    const Reading reading = read_as(type, column, counts);
    if (reading.fitting == 0) continue;
    if (reading.strays == 0) return type;
    if (strays == Strays::allowed || !has_stray_words(reading, strays == Strays::refused)) continue;
    const Index row = *std::ranges::find_if(
        rows, [&](Index other) { return !plain_value_in(column.cell(other), type); });
    source.refuse(ColumnError::Fault::stray_text,
                  message("has ", in_quotes(column.cell(row)), " among its ", name_of(type), 's'),
                  row);
  }
  return ColumnType::text;
}

void ValueSummary::add(double value) {
  if (std::isnan(value)) {
    ++missing;
    return;
  }
  lowest = std::min(lowest, value);
  highest = std::max(highest, value);
  whole = whole && std::abs(value) < 1e18 && value == std::trunc(value);
  if (distinct.size() < most_distinct && !std::ranges::contains(distinct, value)) {
    distinct.push_back(value);
  }
}

ValueSummary summarize_values(const CellValues& values, Indices rows) {
  ValueSummary summary;
  for (const Index row : rows) summary.add(values[row]);
  return summary;
}

bool is_identifier(const PlacedColumn& source, const CellValues& values, Indices rows,
                   const ValueSummary& summary, bool named_as_one) {
  const auto count = static_cast<double>(rows.size() - summary.missing);
  if (!summary.whole || count < 3 || summary.highest - summary.lowest + 1 < 0.9 * count) {
    return false;
  }
  if (!named_as_one) return numbers_the_rows(source);
  std::vector<double> sorted;
  for (const Index row : rows) {
    if (!std::isnan(values[row])) sorted.push_back(values[row]);
  }
  std::ranges::sort(sorted);
  return static_cast<double>(std::ranges::unique(sorted).size()) <= 0.1 * count;
}

bool is_named_as_identifier(const Table& table, std::size_t place) {
  using namespace std::string_view_literals;
  // The last are the Chinese and Japanese for a student's, a staff or a serial number.
  constexpr std::array words{"id"sv,   "no"sv,   "nr"sv,         "number"sv, "index"sv, "key"sv,
                             "code"sv, "#"sv,    "unnamed: 0"sv, "学号"sv,   "學號"sv,  "工号"sv,
                             "编号"sv, "編號"sv, "序号"sv,       "番号"sv};
  std::string_view name = trimmed(table.columns[place].name);
  if (name.empty()) return place == 0 && table.has_header();
  if (name.ends_with('.')) name.remove_suffix(1);
  const std::string lower = folded(name);
  const auto is_letter = [](unsigned char c) { return c < 0x80 && std::isalpha(c) != 0; };
  const auto ends_in = [&](std::string_view word) {
    // "Index" also ends the names of measurements, so it must be the whole name.
    if (word == "index" || !lower.ends_with(word)) return lower == word;
    return lower == word || !is_letter(lower[lower.size() - word.size() - 1]);
  };
  return name.ends_with("Id") || std::ranges::any_of(words, ends_in) ||
         (name.ends_with("ID") && name.size() > 2 && name[name.size() - 3] >= 'a');
}

}  // namespace margent
